# Table 2. Train pretrain.yaml first.
_BASE_: total_text.yaml
MODEL:
  WEIGHTS: output/paper/pretrain/model_final.pth
OUTPUT_DIR: output/paper/total_text_pretrained
