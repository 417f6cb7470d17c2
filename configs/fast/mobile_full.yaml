# The shipped `mobile`: all of both networks, on one GPU. Train mobile_pretrain.yaml first.
_BASE_: mobile_pretrain.yaml
MODEL:
  WEIGHTS: output/mobile_pretrain/model_final.pth
  BACKBONE: {FREEZE_AT: 0}
INPUT:
  CROPS: {SYNTHETIC: 0.33, PASTED: 0.25}
DATALOADER:
  NUM_WORKERS: 11
  CACHE_MB: 10000
  REPLAY_MB: 20000
SOLVER:
  IMS_PER_BATCH: 48
  STRIPS_PER_BATCH: 1024
  PROPOSAL_ROUNDS: 1
  DECAY_SHARE: 0.7
  MAX_ITER: 100000
  MAX_MINUTES: 22.0
  CHECKPOINT_PERIOD: 1000
TEST:
  EVAL_PERIOD: 0
OUTPUT_DIR: output/mobile_full
