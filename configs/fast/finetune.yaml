# What `pbformer finetune` lays over the config of the model that it starts from.
VERSION: 2
INPUT:
  PAGE_SIZE_TEST: 0  # the size is chosen for the user's own images
  CROPS:
    SIZES: [448, 448, 640]
    ZOOM: [0.6, 1.4]
    TURNED: 0.45
    CLOSE_UP: 0.0
    # Rendered words would contradict a user's labels of whole lines.
    SYNTHETIC: 0.0
    PASTED: 0.0
DATASETS:
  VAL: []
  TEST: []
  HOLD_OUT: 0.15
SOLVER:
  IMS_PER_BATCH: 4
  BASE_LR: 0.0007
  LR_SCHEDULER_NAME: WarmupLinearLR
  WARMUP_ITERS: 20
  MAX_ITER: 1000000000  # the clock ends the run
  AVERAGE_DECAY: 0.99
  CHECKPOINT_PERIOD: 100
TEST:
  EVAL_PERIOD: 0
  PROTOCOL: iou
