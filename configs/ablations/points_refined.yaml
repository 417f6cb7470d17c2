# Table 3: 16 polygon points with refined reference points.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  SHAPE: {NAME: PolygonPoints}
  FUSION: {NAME: NoFusion, ENLARGE: 100}
OUTPUT_DIR: output/ablations/points_refined
