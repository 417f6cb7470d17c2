# The long first phase of `resnet50`: a level rate, on scenes from every source.
_BASE_: base.yaml
SEED: 1
MODEL:
  BACKBONE: {NAME: build_cpa_resnet_backbone, FREEZE_AT: 2}
  TRUNK: {NAME: resnet50.tv_in1k}
  FUSION: {NAME: CPA, WIDTH: 160, ENLARGE: 128}
  PB_HEAD:
    ENCODER: DeformableEncoder
    ENCODE_POSITIONS: false
    ENCODER_HEADS: 4
    ENCODER_POINTS: 2
    ENCODER_FEEDFORWARD: 320
    NUM_QUERIES: 192  # the paper's 300 at 800 x 800
    DECODER: TwoStageDecoder
    DECODER_LAYERS: 2
    HEADS: 8
    FEEDFORWARD: 512
  PB_LOSS: {FOCAL_WEIGHT: 3.0, CROWD: 20, MASK_WEIGHT: 1.0}
INPUT:
  MIN_SIZE_TEST: 800
  MAX_SIZE_TEST: 800
  CROPS:
    SIZES: [320, 256, 256, 320, 320, 448, 448, 672]
    ZOOM: [0.55, 1.45]
    TURNED: 0.25
    CLOSE_UP: 0.2
    SYNTHETIC: 0.05
    PASTED: 0.15
DATASETS:
  TRAIN: [total_text_train, mlt2017_latin_train, icdar2015_train]
  WEIGHTS: [0.58, 0.3, 0.12]
DATALOADER:
  NUM_WORKERS: 0
  CACHE_MB: 4000
SOLVER:
  IMS_PER_BATCH: 24
  BASE_LR: 0.0012
  TRUNK_LR_FACTOR: 0.2
  LR_SCHEDULER_NAME: WarmupConstantLR
  WARMUP_ITERS: 100
  MAX_ITER: 15000
  MAX_MINUTES: 0.0
  AVERAGE_DECAY: 0.998
  CHECKPOINT_PERIOD: 25
TEST:
  EVAL_PERIOD: 500
OUTPUT_DIR: output/resnet50_pretrain
