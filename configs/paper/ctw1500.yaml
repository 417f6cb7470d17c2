# Table 1. For the labels of 2020, use ctw1500_2020_train and ctw1500_2020_test.
_BASE_: base.yaml
DATASETS:
  TRAIN: [ctw1500_train]
  TEST: [ctw1500_test]
SOLVER:
  # 9,000 epochs * 1,000 photos / 16 a batch; the rate falls at epoch 7,200.
  MAX_ITER: 562500
  STEPS: [450000]
OUTPUT_DIR: output/paper/ctw1500
