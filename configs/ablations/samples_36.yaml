# Table 7: 36 points a side.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {POINTS: 36}
OUTPUT_DIR: output/ablations/samples_36
