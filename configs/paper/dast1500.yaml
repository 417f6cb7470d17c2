# Table 5. The paper gives no schedule for this dataset, so this is that of Table 1.
_BASE_: base.yaml
DATASETS:
  TRAIN: [dast1500_train]
  TEST: [dast1500_test]
SOLVER:
  # 9,000 epochs * 1,038 photos / 16 a batch; the rate falls at epoch 7,200.
  MAX_ITER: 583875
  STEPS: [467100]
OUTPUT_DIR: output/paper/dast1500
