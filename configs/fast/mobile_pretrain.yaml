# The first phase of the shipped `mobile`, on a CPU. The tracer and the line map start afresh.
_BASE_: base.yaml
SEED: 1
MODEL:
  WEIGHTS: output/mobile_0.4.pth  # version 0.4.0's; the model card says how to get them
  BACKBONE: {FREEZE_AT: 2}
  TRUNK: {NAME: mobilenetv3_large_100.ra_in1k}
  FUSION: {WIDTH: 80}
  PBFORMER: {ZOOM: true, LINE_MAP: true, INT8: true, SCORE_THRESHOLD: 0.525}
  PB_HEAD: {DECODER_LAYERS: 2, NUM_QUERIES: 160}
  PB_LOSS: {CROWD: 10}
  SECOND_LOOK: {NAME: LineTracer, WIDTH: 192, LAYERS: 6}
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
    SYNTHETIC: 0.3
    PASTED: 0.2
    FONTS: [datasets/fonts]  # from tools/collect_fonts.py
DATASETS:
  TRAIN: [total_text_train, icdar2015_train, datasets/manuals, docbank_train, sroie_train]
  WEIGHTS: [0.57, 0.17, 0.19, 0.035, 0.035]
  LINES: [sroie_train]
  VAL: [total_text_val, icdar2015_val, born_digital_val, au_mstr_val, korean_streets_val]
DATALOADER:
  NUM_WORKERS: 0
  CACHE_MB: 3500
SOLVER:
  IMS_PER_BATCH: 12
  STRIPS_PER_BATCH: 192
  BASE_LR: 0.0014
  TRUNK_LR_FACTOR: 0.4
  DECAY_SHARE: 0.33
  WARMUP_ITERS: 100
  MAX_ITER: 3900
  MAX_MINUTES: 0.0
  AVERAGE_DECAY: 0.998
  CHECKPOINT_PERIOD: 100
TEST:
  EVAL_PERIOD: 2000
OUTPUT_DIR: output/mobile_pretrain
