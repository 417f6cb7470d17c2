# The shipped model's fourth stage: streets, scans, screens and other scripts, and learning to zoom.
_BASE_: mobile.yaml
MODEL:
  WEIGHTS: output/mobile_stage3/model_final.pth
  PBFORMER: {ZOOM: true}
  PB_HEAD: {NUM_QUERIES: 160}
  PB_LOSS: {CROWD: 10}
INPUT:
  MIN_SIZE_TEST: 0
  MAX_SIZE_TEST: 512
  CROPS:
    SIZES: [320, 320, 320, 320, 448, 512]
    ZOOM: [0.6, 1.5]
    TURNED: 0.4
    CLOSE_UP: 0.25
    TIGHT: 0.03
    SYNTHETIC: 0.27
    PASTED: 0.12
    FONTS: [datasets/fonts]  # from tools/collect_fonts.py
DATASETS:
  TRAIN: [total_text_train, icdar2015_train, docbank_train, sroie_train]
  WEIGHTS: [0.62, 0.28, 0.06, 0.04]
  LINES: [sroie_train]
  VAL: [total_text_val, icdar2015_val, docbank_val, born_digital_val, au_mstr_val]
DATALOADER:
  CACHE_MB: 7000  # all of them
SOLVER:
  AMP: {ENABLED: true}
  BASE_LR: 0.0012
  MAX_ITER: 6900
  AVERAGE_DECAY: 0.997
TEST:
  EVAL_PERIOD: 2000
OUTPUT_DIR: output/mobile_stage4
