# Table 3: bands with refined reference points. Also Table 4's row without a fusion.
_BASE_: ../paper/total_text.yaml
MODEL:
  BACKBONE: {NAME: build_fused_backbone}
  FUSION: {NAME: NoFusion, ENLARGE: 100}
OUTPUT_DIR: output/ablations/band_refined
