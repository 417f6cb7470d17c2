"""Models and datasets small enough to train in a test."""

import json
import zlib

import numpy as np
from PIL import Image, ImageDraw

from projects_pbformer.engine.configs import load_config

SIZE = 96
FULL = "fast/mobile_pretrain.yaml"
"""The config with every stage."""
TINY = {
    "MODEL.DEVICE": "cpu",
    "MODEL.TRUNK.NAME": "test_resnet",
    "MODEL.TRUNK.PRETRAINED": False,
    "MODEL.TRUNK.FROZEN_BN": False,
    "MODEL.BACKBONE.FREEZE_AT": 0,
    "MODEL.FUSION.WIDTH": 32,
    "MODEL.PB_HEAD.HEADS": 2,
    "MODEL.PB_HEAD.FEEDFORWARD": 64,
    "MODEL.PB_HEAD.NUM_QUERIES": 12,
    "MODEL.PB_HEAD.DROPOUT": 0.0,
    "MODEL.SECOND_LOOK.WIDTH": 32,
    "MODEL.WEIGHTS": "",
    "INPUT.CROPS.FONTS": (),
    "INPUT.MIN_SIZE_TEST": SIZE,
    "INPUT.MAX_SIZE_TEST": SIZE,
    "INPUT.CROPS.SIZES": (SIZE,),
    "INPUT.CROPS.SYNTHETIC": 0.0,
    "INPUT.CROPS.PASTED": 0.0,
    "INPUT.CROPS.TIGHT": 0.0,
    "DATASETS.WEIGHTS": (),
    "DATASETS.LINES": (),
    "DATASETS.VAL": (),
    "DATASETS.TEST": (),
    "DATASETS.HOLD_OUT": 0.25,
    "DATALOADER.NUM_WORKERS": 0,
    "SOLVER.IMS_PER_BATCH": 2,
    "SOLVER.STRIPS_PER_BATCH": 6,
    "SOLVER.AMP.ENABLED": False,
    "SOLVER.MAX_ITER": 4,
    "SOLVER.WARMUP_ITERS": 0,
    "SEED": 0,
}


def tiny_options(**changes):
    """``KEY VALUE`` pairs. In ``changes``, two underscores stand for a dot."""
    options = TINY | {key.replace("__", "."): value for key, value in changes.items()}
    return [str(part) for pair in options.items() for part in pair]


def tiny_config(name="fast/mobile.yaml", **changes):
    return load_config(name, tiny_options(**changes))


def arches(seed):
    """A picture of two bright arches that stand in for words, and their outlines."""
    rng = np.random.default_rng(seed)
    image, polygons = Image.new("RGB", (SIZE, SIZE), (40, 40, 40)), []
    for top in (14, 58):
        t = np.linspace(0, 1, 7)
        x = rng.uniform(4, 30) + t * rng.uniform(40, 60)
        y = top + rng.uniform(0, 8) + rng.uniform(-9, 9) * 4 * t * (1 - t)
        polygon = np.concatenate([np.c_[x, y], np.c_[x, y + rng.uniform(14, 20)][::-1]])
        colour = tuple(rng.integers(120, 256, 3))
        ImageDraw.Draw(image).polygon(polygon.ravel().tolist(), fill=colour)
        polygons.append(polygon)
    return image, polygons


def write_photo(folder, name, image, polygons, label="word"):
    """Save a picture and its LabelMe file."""
    folder.mkdir(parents=True, exist_ok=True)
    image.save(folder / f"{name}.png")
    shapes = [{"label": label, "shape_type": "polygon", "points": p.tolist()} for p in polygons]
    (folder / f"{name}.json").write_text(json.dumps({"imagePath": f"{name}.png", "shapes": shapes}))


def write_dataset(folder, count=4):
    """Folders of different names get different photos: two splits may not share one."""
    for index in range(count):
        write_photo(folder, f"photo{index}", *arches([zlib.crc32(folder.name.encode()), index]))
    return folder
