# Table 4: enlarging only.
_BASE_: ../paper/total_text.yaml
MODEL:
  FUSION: {NAME: NoFusion}
OUTPUT_DIR: output/ablations/fusion_enlarge
