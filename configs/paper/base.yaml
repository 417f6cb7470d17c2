# The paper's model. Its architecture and losses are the defaults in projects_pbformer/config.py.
_BASE_: ../base.yaml
MODEL:
  BACKBONE: {NAME: build_cpa_resnet_backbone, FREEZE_AT: 1}
INPUT:
  MIN_SIZE_TEST: 800
  MAX_SIZE_TEST: 800
SOLVER:
  IMS_PER_BATCH: 16  # the paper's 14 doesn't divide among its 4 GPUs
  BASE_LR: 0.0001
  WEIGHT_DECAY: 0.0001
  LR_SCHEDULER_NAME: WarmupMultiStepLR
  WARMUP_ITERS: 0
  CHECKPOINT_PERIOD: 1000
TEST:
  EVAL_PERIOD: 5000
