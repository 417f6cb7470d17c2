# The paper's architecture, with the fast recipe's proposals and losses. It ships as `resnet18`.
_BASE_: mobile.yaml
MODEL:
  BACKBONE: {NAME: build_cpa_resnet_backbone}
  TRUNK: {NAME: resnet18.tv_in1k}
  FUSION: {NAME: CPA, WIDTH: 128}
  PB_HEAD:
    ENCODER: DeformableEncoder
    ENCODE_POSITIONS: false
    DECODER: IterativeDeformableDecoder
    SAMPLING_POINTS: 2
    FEEDFORWARD: 256
  PB_LOSS: {CROWD: 10}
  PBFORMER: {SCORE_THRESHOLD: 0.4}
INPUT:
  MIN_SIZE_TEST: 800
  MAX_SIZE_TEST: 800
  CROPS: {SIZES: [320, 320, 320, 448, 576], ZOOM: [0.484, 1.188], TURNED: 0.35, CLOSE_UP: 0.15}
DATALOADER:
  CACHE_MB: 4000  # all of Total-Text
SOLVER:
  AMP: {ENABLED: true}
  TRUNK_LR_FACTOR: 0.3
  MAX_ITER: 2720
OUTPUT_DIR: output/resnet18
