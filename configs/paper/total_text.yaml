# Table 1.
_BASE_: base.yaml
DATASETS:
  TRAIN: [total_text_train]
  VAL: [total_text_val]
  TEST: [total_text_test]
SOLVER:
  # 9,000 epochs * 1,255 photos / 16 a batch; the rate falls at epoch 7,200.
  MAX_ITER: 705938
  STEPS: [564750]
OUTPUT_DIR: output/paper/total_text
