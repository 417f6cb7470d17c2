# What a stored config means by a key that it lacks. Releases up to 0.3 stored only the keys that
# differed from their defaults, and no release stores a key that came after it. Add each new key with
# the value that changes nothing, and never edit one.
DATALOADER: {CACHE_MB: 1000, REPLAY_MB: 0}
DATASETS:
  HOLD_OUT: 0.05
  LINES: []
  VAL: []
  WEIGHTS: []
INPUT:
  CROPS:
    CLOSE_UP: 0.0
    DISTANT: 0.15
    FONTS: []
    MOST_CUT: 0.15
    PASTED: 0.0
    SIZES: [800]
    SYNTHETIC: 0.0
    TIGHT: 0.0
    TURNED: 0.1
    ZOOM: [0.6, 1.6]
  PAGE_SIZE_TEST: 0
MODEL:
  FUSION: {ENLARGE: 128, NAME: CPA, NORM: GN, WIDTH: 256}
  PBFORMER: {COMPILE: false, EFFORT: normal, SCORE_THRESHOLD: 0.4, SQUARE: true, ZOOM: false, LINE_MAP: false,
    INT8: false}
  PB_HEAD: {CANVAS: 0, ENCODE_POSITIONS: true,
    DECODER: DeformableDecoder, DECODER_LAYERS: 2, DROPOUT: 0.1, ENCODER: DeformableEncoder, ENCODER_LAYERS: 2,
    FEEDFORWARD: 1024, HEADS: 8, NAME: PBTransformerHead, NUM_QUERIES: 300, QUERIES: LearnedQueries, REFINE_REFERENCES: true,
    SAMPLING_POINTS: 4, ENCODER_HEADS: 0, ENCODER_POINTS: 0, ENCODER_FEEDFORWARD: 0}
  PB_LOSS: {CROWD: 0, DUPLICATE_WEIGHT: 0.0, EITHER_NAMING: false, FIT_UNIT: image, FIT_WEIGHT: 1.0, FOCAL_ALPHA: 0.25,
    FOCAL_GAMMA: 2.0, FOCAL_WEIGHT: 2.0, OVERLAP_WEIGHT: 0.0, SCORE_BY_OVERLAP: false, MASK_WEIGHT: 0.0}
  SECOND_LOOK: {LAYERS: 2, NAME: '', WIDTH: 128, WEIGHTS: ''}
  SHAPE: {NAME: PolynomialBand, ORDER: 2, POINTS: 24}
  TRUNK: {FROZEN_BN: true, NAME: resnet50.a1_in1k, PRETRAINED: true}
SOLVER: {AVERAGE_DECAY: 0.0, DECAY_SHARE: 1.0, MAX_GRADIENT_NORM: 0.1, MAX_MINUTES: 0.0, OPTIMIZER: AdamW,
  PROPOSAL_ROUNDS: 3, STRIPS_PER_BATCH: 192, TRUNK_LR_FACTOR: 0.1}
TEST: {PROTOCOL: iou}
VERSION: 2
