# Table 2. Train pretrain.yaml first.
_BASE_: ctw1500.yaml
MODEL:
  WEIGHTS: output/paper/pretrain/model_final.pth
OUTPUT_DIR: output/paper/ctw1500_pretrained
