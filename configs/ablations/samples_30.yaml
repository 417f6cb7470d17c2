# Table 7: 30 points a side.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {POINTS: 30}
OUTPUT_DIR: output/ablations/samples_30
