# Table 8: quartic curves.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {ORDER: 4}
OUTPUT_DIR: output/ablations/order_4
