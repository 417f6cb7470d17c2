# Table 3: 16 polygon points, without refined reference points or CPA.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  SHAPE: {NAME: PolygonPoints}
  FUSION: {NAME: NoFusion, ENLARGE: 100}
  PB_HEAD: {REFINE_REFERENCES: false}
OUTPUT_DIR: output/ablations/points_plain
