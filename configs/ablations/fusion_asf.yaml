# Table 4: DB++'s adaptive scale fusion.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  FUSION: {NAME: AdaptiveScaleFusion, ENLARGE: 100}
OUTPUT_DIR: output/ablations/fusion_asf
