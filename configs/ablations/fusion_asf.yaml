# Table 4: DB++'s adaptive scale fusion.
_BASE_: ../paper/total_text.yaml
MODEL:
  FUSION: {NAME: AdaptiveScaleFusion, ENLARGE: 100}
OUTPUT_DIR: output/ablations/fusion_asf
