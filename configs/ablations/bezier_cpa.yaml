# Table 3: Bezier control points with refined reference points and CPA.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {NAME: BezierCurves}
OUTPUT_DIR: output/ablations/bezier_cpa
