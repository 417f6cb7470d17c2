# Table 4: enlarging only.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  FUSION: {NAME: NoFusion}
OUTPUT_DIR: output/ablations/fusion_enlarge
