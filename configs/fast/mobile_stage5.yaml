# The shipped model's last stage: the second look, on the candidates of a first stage that stays.
_BASE_: mobile_stage4.yaml
MODEL:
  WEIGHTS: output/mobile_stage4/model_final.pth
  PBFORMER: {SCORE_THRESHOLD: 0.55}
  SECOND_LOOK: {NAME: StripTransformer}
INPUT:
  CROPS: {SYNTHETIC: 0.34}
DATASETS:
  WEIGHTS: [0.55, 0.25, 0.12, 0.08]
SOLVER:
  IMS_PER_BATCH: 0
  BASE_LR: 0.002
  MAX_ITER: 17800
  AVERAGE_DECAY: 0.998
TEST:
  EVAL_PERIOD: 4000
OUTPUT_DIR: output/mobile_stage5
