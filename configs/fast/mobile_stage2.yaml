# The shipped model's second stage: more turned photos, smaller words, and close-ups.
_BASE_: mobile.yaml
MODEL:
  WEIGHTS: output/mobile/model_final.pth
INPUT:
  CROPS: {SIZES: [320, 320, 320, 320, 448, 640], ZOOM: [0.45, 1.4], TURNED: 0.75, CLOSE_UP: 0.4}
SOLVER:
  BASE_LR: 0.0014
  MAX_ITER: 5250
OUTPUT_DIR: output/mobile_stage2
