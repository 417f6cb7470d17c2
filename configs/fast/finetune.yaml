# What `pbformer finetune` lays over the config of the model that it starts from.
VERSION: 2
INPUT:
  PAGE_SIZE_TEST: 0  # a model that doesn't zoom gets a size for the user's own images
  CROPS:
    SIZES: [384, 384, 512]
    ZOOM: [0.6, 1.4]
    TURNED: 0.45
    CLOSE_UP: 0.0
    # Rendered words would contradict a user's labels of whole lines.
    SYNTHETIC: 0.0
    PASTED: 0.0
    FONTS: []
DATALOADER:
  CACHE_MB: 1000
  REPLAY_MB: 0
DATASETS:
  WEIGHTS: []
  LINES: []
  VAL: []
  TEST: []
  HOLD_OUT: 0.15
SOLVER:
  IMS_PER_BATCH: 6
  STRIPS_PER_BATCH: 72
  PROPOSAL_ROUNDS: 3
  BASE_LR: 0.0007  # for Muon; a model that AdamW trains keeps its own
  LR_SCHEDULER_NAME: WarmupLinearLR
  DECAY_SHARE: 1.0
  WARMUP_ITERS: 20
  MAX_ITER: 1000000000  # the clock ends the run
  AVERAGE_DECAY: 0.99
  CHECKPOINT_PERIOD: 100
TEST:
  EVAL_PERIOD: 0
  PROTOCOL: iou
