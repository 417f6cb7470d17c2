# Table 3: Bezier control points with refined reference points.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  SHAPE: {NAME: BezierCurves}
  FUSION: {NAME: NoFusion, ENLARGE: 100}
OUTPUT_DIR: output/ablations/bezier_refined
