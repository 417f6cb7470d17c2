# The shipped model's third stage: a few minutes with more rendered text, for pages of print.
_BASE_: mobile_stage2.yaml
MODEL:
  WEIGHTS: output/mobile_stage2/model_final.pth
INPUT:
  CROPS: {SYNTHETIC: 0.25}
SOLVER:
  BASE_LR: 0.0003
  MAX_ITER: 350
OUTPUT_DIR: output/mobile_stage3
