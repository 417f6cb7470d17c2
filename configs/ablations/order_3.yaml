# Table 8: cubic curves.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {ORDER: 3}
OUTPUT_DIR: output/ablations/order_3
