# Table 7: 12 points a side.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {POINTS: 12}
OUTPUT_DIR: output/ablations/samples_12
