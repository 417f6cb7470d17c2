# Table 3: Bezier control points, without refined reference points or CPA.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  SHAPE: {NAME: BezierCurves}
  FUSION: {NAME: NoFusion, ENLARGE: 100}
  PB_HEAD: {REFINE_REFERENCES: false}
OUTPUT_DIR: output/ablations/bezier_plain
