# Table 4: FPN.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  FUSION: {NAME: FPN, ENLARGE: 100}
OUTPUT_DIR: output/ablations/fusion_fpn
