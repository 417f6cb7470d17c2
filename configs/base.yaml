# What every config changes in Detectron2's defaults. Our own keys are in projects_pbformer/config.py.
VERSION: 2
MODEL:
  META_ARCHITECTURE: PBFormer
  PIXEL_MEAN: [123.675, 116.28, 103.53]
  PIXEL_STD: [58.395, 57.12, 57.375]
INPUT:
  FORMAT: RGB
