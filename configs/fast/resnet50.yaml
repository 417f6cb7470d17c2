# The paper's trunk with the fast recipe, in under an hour on one GPU. Untrained, and untested there.
_BASE_: base.yaml
MODEL:
  BACKBONE: {FREEZE_AT: 1}
  TRUNK: {NAME: resnet50.a1_in1k}
  FUSION: {WIDTH: 192}
SOLVER:
  TRUNK_LR_FACTOR: 0.2
OUTPUT_DIR: output/resnet50
