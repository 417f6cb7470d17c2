# The paper's network, in its last phase: Total-Text alone, while the rate falls to 0.
# Train resnet50_pretrain.yaml first. The tracer is `mobile`'s, unchanged, for the best effort.
_BASE_: resnet50_pretrain.yaml
MODEL:
  WEIGHTS: output/resnet50_pretrain/model_final.pth
  PBFORMER: {SCORE_THRESHOLD: 0.475}  # the best on Val, for the shipped weights
  SECOND_LOOK: {NAME: LineTracer, WEIGHTS: mobile, WIDTH: 192, LAYERS: 6}
INPUT:
  CROPS: {SYNTHETIC: 0.0, PASTED: 0.1}
DATASETS:
  TRAIN: [total_text_train]
  WEIGHTS: []
SOLVER:
  STRIPS_PER_BATCH: 0
  DECAY_SHARE: 1.0
  WARMUP_ITERS: 20
  MAX_ITER: 200
OUTPUT_DIR: output/resnet50
