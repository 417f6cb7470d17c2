# Table 4: attention only.
_BASE_: ../paper/total_text.yaml
MODEL:
  FUSION: {ENLARGE: 100}
OUTPUT_DIR: output/ablations/fusion_attention
