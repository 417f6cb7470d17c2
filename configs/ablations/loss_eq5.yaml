# Section 4.2: Eq. 5 in place of the shape-constrained loss.
_BASE_: ../paper/total_text.yaml
MODEL:
  SHAPE: {NAME: UnconstrainedBand}
OUTPUT_DIR: output/ablations/loss_eq5
