# The shipped `mobile`: its tracer goes on learning, alone. Train mobile_pretrain.yaml first.
_BASE_: mobile_pretrain.yaml
MODEL:
  WEIGHTS: output/mobile_pretrain/model_final.pth
  PBFORMER: {SCORE_THRESHOLD: 0.5}
SOLVER:
  IMS_PER_BATCH: 0
  STRIPS_PER_BATCH: 128
  BASE_LR: 0.001
  DECAY_SHARE: 0.7
  WARMUP_ITERS: 50
  MAX_ITER: 100000
  MAX_MINUTES: 85.0
TEST:
  EVAL_PERIOD: 0
OUTPUT_DIR: output/mobile_full
