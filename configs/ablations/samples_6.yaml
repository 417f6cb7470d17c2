# Table 7: 6 points a side.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {POINTS: 6}
OUTPUT_DIR: output/ablations/samples_6
