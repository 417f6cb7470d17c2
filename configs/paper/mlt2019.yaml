# Table 6: the official training set, split 1:1. Train total_text_pretrained.yaml first.
_BASE_: base.yaml
MODEL:
  WEIGHTS: output/paper/total_text_pretrained/model_best.pth
DATASETS:
  TRAIN: [mlt2019_train]
  TEST: [mlt2019_test]
SOLVER:
  # 1,000 epochs * 5,000 photos / 16 a batch; the rate falls at epoch 800.
  MAX_ITER: 312500
  STEPS: [250000]
OUTPUT_DIR: output/paper/mlt2019
