# The paper's recipe as written, shrunk until a CPU shows it learning in half an hour.
_BASE_: total_text.yaml
MODEL:
  TRUNK: {NAME: resnet18.tv_in1k}
  FUSION: {WIDTH: 128}
  PB_HEAD: {CANVAS: 256, NUM_QUERIES: 50, HEADS: 4, SAMPLING_POINTS: 2, FEEDFORWARD: 256}
INPUT:
  MIN_SIZE_TEST: 256
  MAX_SIZE_TEST: 256
  CROPS: {SIZES: [256]}
DATALOADER:
  CACHE_MB: 4000
  NUM_WORKERS: 0
SOLVER:
  AMP: {ENABLED: true}
  IMS_PER_BATCH: 4
  MAX_ITER: 3500
  STEPS: [2800]
TEST:
  EVAL_PERIOD: 500
OUTPUT_DIR: output/paper/total_text_small
