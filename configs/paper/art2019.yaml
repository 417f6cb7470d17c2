# Table 6: the official training set, split 1:1. Train pretrain.yaml first: ArT contains the photos
# of Total-Text and CTW1500, so weights trained on those have seen a part of its test half.
_BASE_: base.yaml
MODEL:
  WEIGHTS: output/paper/pretrain/model_final.pth
DATASETS:
  TRAIN: [art2019_train]
  TEST: [art2019_test]
SOLVER:
  # 1,000 epochs * 2,801 photos / 16 a batch; the rate falls at epoch 800.
  MAX_ITER: 175063
  STEPS: [140050]
OUTPUT_DIR: output/paper/art2019
