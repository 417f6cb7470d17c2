#!/usr/bin/env python
"""Train or evaluate PBFormer, with Detectron2's usual flags. See projects_pbformer/engine/."""

import sys

from projects_pbformer.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
