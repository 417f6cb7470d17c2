# Table 3: 16 polygon points with refined reference points and CPA.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {NAME: PolygonPoints}
OUTPUT_DIR: output/ablations/points_cpa
