# The first of the shipped model's two runs: the first stage, which finds words and where lines run.
_BASE_: base.yaml
SEED: 1
MODEL:
  BACKBONE: {FREEZE_AT: 2}
  TRUNK: {NAME: resnet18.tv_in1k, WIDTHS: [64, 128, 256, 192]}
  FUSION: {WIDTH: 96}
  PBFORMER: {ZOOM: true, LINE_MAP: true}
  PB_HEAD: {DECODER_LAYERS: 2, NUM_QUERIES: 160}
  PB_LOSS: {CROWD: 10}
INPUT:
  MIN_SIZE_TEST: 0
  MAX_SIZE_TEST: 512
  CROPS:
    SIZES: [320, 256, 256, 320, 320, 448, 512]
    ZOOM: [0.6, 1.6]
    TURNED: 0.3
    CLOSE_UP: 0.35
    DISTANT: 0.12
    TIGHT: 0.02
    SYNTHETIC: 0.26
    PASTED: 0.25
    FONTS: [datasets/fonts]  # from tools/collect_fonts.py
DATASETS:
  TRAIN: [total_text_train, icdar2015_train, datasets/manuals, docbank_train, sroie_train]
  WEIGHTS: [0.59, 0.19, 0.16, 0.025, 0.035]
  LINES: [sroie_train]
  VAL: [total_text_val, icdar2015_val, born_digital_val, au_mstr_val, korean_streets_val]
DATALOADER:
  NUM_WORKERS: 0
  CACHE_MB: 7000  # all of the photos
SOLVER:
  IMS_PER_BATCH: 20
  BASE_LR: 0.0016
  TRUNK_LR_FACTOR: 0.4
  WARMUP_ITERS: 100
  MAX_ITER: 32000
  MAX_MINUTES: 0.0
  AVERAGE_DECAY: 0.998
  CHECKPOINT_PERIOD: 100
TEST:
  EVAL_PERIOD: 2000
OUTPUT_DIR: output/mobile_proposals
