# Pre-training on CurvedSynthText, for Table 2.
_BASE_: base.yaml
DATASETS:
  TRAIN: [curved_synth_text_1, curved_synth_text_2]
  HOLD_OUT: 0.002
SOLVER:
  # 50 epochs * 150,000 images / 16 a batch; the rate falls at epoch 40.
  MAX_ITER: 468750
  STEPS: [375000]
OUTPUT_DIR: output/paper/pretrain
