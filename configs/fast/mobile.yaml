# A first stage like `mobile`'s, alone: the fast recipe at a size for a laptop's CPU.
_BASE_: base.yaml
MODEL:
  BACKBONE: {FREEZE_AT: 2}
  TRUNK: {NAME: mobilenetv3_large_100.ra_in1k}
  FUSION: {WIDTH: 80}
  PB_HEAD: {DECODER_LAYERS: 2}
INPUT:
  MIN_SIZE_TEST: 640
  MAX_SIZE_TEST: 640
  CROPS:
    SIZES: [320, 320, 448]
    ZOOM: [0.6, 1.6]
    TURNED: 0.45
    CLOSE_UP: 0.0
    SYNTHETIC: 0.06
    PASTED: 0.1
DATALOADER:
  NUM_WORKERS: 0
SOLVER:
  AMP: {ENABLED: false}
  IMS_PER_BATCH: 16
  WARMUP_ITERS: 50
  MAX_ITER: 3250
  MAX_MINUTES: 0.0
  AVERAGE_DECAY: 0.995
  CHECKPOINT_PERIOD: 200
TEST:
  EVAL_PERIOD: 500
OUTPUT_DIR: output/mobile
