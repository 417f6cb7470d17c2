# The fast recipe, from which the others here derive: dense proposals, a grid decoder and Muon.
# As it stands it suits one GPU, with under 7M parameters. That is untrained, and untested on a GPU.
_BASE_: ../base.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone, FREEZE_AT: 0}
  TRUNK: {NAME: efficientnet_b0.ra_in1k, FROZEN_BN: false}
  FUSION: {NAME: FPN, WIDTH: 128, NORM: BN, ENLARGE: 100}
  PB_HEAD:
    ENCODER: NoEncoder
    QUERIES: DenseProposals
    NUM_QUERIES: 128
    DECODER: GridDecoder
    DECODER_LAYERS: 3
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
  MIN_SIZE_TEST: 896
  MAX_SIZE_TEST: 896
  CROPS:
    SIZES: [512, 512, 512, 512, 704, 896]
    ZOOM: [0.45, 1.4]
    TURNED: 0.75
    CLOSE_UP: 0.4
    SYNTHETIC: 0.15
    PASTED: 0.2
DATASETS:
  TRAIN: [total_text_train]
  VAL: [total_text_val]
  TEST: [total_text_test]
DATALOADER:
  NUM_WORKERS: 14
SOLVER:
  AMP: {ENABLED: true}  # bf16
  IMS_PER_BATCH: 32
  OPTIMIZER: Muon
  BASE_LR: 0.002
  TRUNK_LR_FACTOR: 0.5
  WEIGHT_DECAY: 0.05
  LR_SCHEDULER_NAME: WarmupLinearLR
  WARMUP_ITERS: 200
  MAX_ITER: 20000
  MAX_MINUTES: 55.0
  MAX_GRADIENT_NORM: 5.0
  AVERAGE_DECAY: 0.999
  CHECKPOINT_PERIOD: 1000
TEST:
  EVAL_PERIOD: 2000
OUTPUT_DIR: output/base
