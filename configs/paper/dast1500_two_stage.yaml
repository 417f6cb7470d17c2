# Table 5's two-stage model.
_BASE_: dast1500.yaml
MODEL:
  PB_HEAD: {QUERIES: TwoStageQueries}
OUTPUT_DIR: output/paper/dast1500_two_stage
