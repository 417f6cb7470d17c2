# The second of the shipped model's two runs: the tracer, on the proposals of a first stage that stays.
_BASE_: mobile_proposals.yaml
MODEL:
  WEIGHTS: output/mobile_proposals/model_final.pth
  PBFORMER: {INT8: true}
  SECOND_LOOK: {NAME: LineTracer, WIDTH: 192, LAYERS: 6}
INPUT:
  CROPS: {SYNTHETIC: 0.3, PASTED: 0.15}
DATASETS:
  WEIGHTS: [0.56, 0.18, 0.2, 0.025, 0.035]
SOLVER:
  IMS_PER_BATCH: 0
  STRIPS_PER_BATCH: 160
  BASE_LR: 0.002
  MAX_ITER: 30000
TEST:
  EVAL_PERIOD: 4000
OUTPUT_DIR: output/mobile_tracer
