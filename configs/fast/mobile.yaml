# The shipped model's first stage, for a laptop's CPU: MobileNetV3, dense proposals, a grid decoder.
_BASE_: ../base.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone, FREEZE_AT: 2}
  TRUNK: {NAME: mobilenetv3_large_100.ra_in1k, FROZEN_BN: false}
  FUSION: {NAME: FPN, WIDTH: 80, NORM: BN, ENLARGE: 100}
  PB_HEAD:
    ENCODER: NoEncoder
    QUERIES: DenseProposals
    NUM_QUERIES: 128
    DECODER: GridDecoder
    HEADS: 4
    FEEDFORWARD: 192
    DROPOUT: 0.0
  PB_LOSS:
    FOCAL_ALPHA: 0.5
    FIT_UNIT: text
    FIT_WEIGHT: 0.02
    EITHER_NAMING: true
    OVERLAP_WEIGHT: 1.0
    SCORE_BY_OVERLAP: true
    DUPLICATE_WEIGHT: 0.3
  PBFORMER: {SQUARE: false, SCORE_THRESHOLD: 0.425}
INPUT:
  MIN_SIZE_TEST: 640
  MAX_SIZE_TEST: 640
  PAGE_SIZE_TEST: 2048
  CROPS: {SIZES: [320, 320, 448], TURNED: 0.45, SYNTHETIC: 0.06, PASTED: 0.1}
DATASETS:
  TRAIN: [total_text_train]
  VAL: [total_text_val]
  TEST: [total_text_test]
DATALOADER:
  NUM_WORKERS: 0
SOLVER:
  IMS_PER_BATCH: 16
  OPTIMIZER: Muon
  BASE_LR: 0.002
  TRUNK_LR_FACTOR: 0.5
  WEIGHT_DECAY: 0.05
  LR_SCHEDULER_NAME: WarmupLinearLR
  WARMUP_ITERS: 50
  MAX_ITER: 3250
  MAX_GRADIENT_NORM: 5.0
  AVERAGE_DECAY: 0.995
  CHECKPOINT_PERIOD: 200
TEST:
  EVAL_PERIOD: 500
OUTPUT_DIR: output/mobile
