# From the shipped `resnet50` to CTW1500's whole lines. Its accuracy is unmeasured.
# For the labels of 2020, use ctw1500_2020_train and ctw1500_2020_test.
_BASE_: resnet50.yaml
MODEL:
  WEIGHTS: resnet50
  SECOND_LOOK: {NAME: "", WEIGHTS: ""}  # it cuts lines into words
INPUT:
  CROPS: {SIZES: [448, 448, 576, 800], PASTED: 0.0}  # a line is longer than a word
DATASETS:
  TRAIN: [ctw1500_train]
  VAL: []
  HOLD_OUT: 0.05
  TEST: [ctw1500_test]
SOLVER:
  IMS_PER_BATCH: 12
  DECAY_SHARE: 0.5
  MAX_ITER: 4000
OUTPUT_DIR: output/resnet50_ctw1500
