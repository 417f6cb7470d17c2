"""The public benchmarks, in their official layouts under ``$DETECTRON2_DATASETS``."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from detectron2.data import DatasetCatalog, MetadataCatalog

from ..errors import UserError
from .datasets import Record, hold_out, read_records

Layouts = list[tuple[str, str]]
"""Pairs of labels and images. The first whose labels exist is read."""


def _total_text(split: str) -> Layouts:
    folders = ("txt_format", "Groundtruth/Polygon")
    return [(f"total_text/{folder}/{split}", f"total_text/Images/{split}") for folder in folders]


# A folder for each split, with the photos beside their labels.
_SIDE_BY_SIDE: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("icdar2015", "docbank", "sroie"), ("train", "val")
)
_SIDE_BY_SIDE |= dict.fromkeys(("born_digital", "au_mstr", "korean_streets", "funsd"), ("val",))
_SIDE_BY_SIDE |= {"mlt2017_latin": ("train",)}

LAYOUTS: dict[str, Layouts] = {
    "total_text_train": _total_text("Train"),
    "total_text_val": _total_text("Val"),
    "total_text_test": _total_text("Test"),
    "ctw1500_train": [("ctw1500/train/text_label_curve", "ctw1500/train/text_image")],
    "ctw1500_test": [("ctw1500/test/text_label_curve", "ctw1500/test/text_image")],
    "ctw1500_2020_train": [("ctw1500/ctw1500_train_labels", "ctw1500/train_images")],
    "ctw1500_2020_test": [
        (f"ctw1500/{labels}", "ctw1500/test_images") for labels in ("gt_ctw1500", "gt_ctw1500.zip")
    ],
    "curved_synth_text_1": [("syntext1/train.json", "syntext1/images")],
    "curved_synth_text_2": [("syntext2/train.json", "syntext2/images")],
    "dast1500_train": [("dast1500/train_image_and_gt/gt", "dast1500/train_image_and_gt/image")],
    "dast1500_test": [("dast1500/test_image_and_gt/gt", "dast1500/test_image_and_gt/image")],
    "mlt2019": [("mlt2019/train_gt_t13", "mlt2019/train_images")],
    "art2019": [("art2019/train_labels.json", "art2019/train_images")],
} | {
    f"{name}_{split}": [(f"{name}/{split}", f"{name}/{split}")]
    for name, splits in _SIDE_BY_SIDE.items()
    for split in splits
}
_HALVED = ("mlt2019", "art2019")  # Section 6.5 splits their training sets 1:1
_TOTAL_TEXT_HOLD_OUT = 0.064  # 80 of the official 1,255 photos


def register_benchmarks() -> None:
    loaders: dict[str, Callable[[], list[Record]]] = {n: partial(_read, n) for n in LAYOUTS}
    for part, split in enumerate(("train", "val")):
        loaders[f"total_text_{split}"] = partial(_total_text_part, part)
    for name in _HALVED:
        loaders |= {f"{name}_{s}": partial(_half, name, i) for i, s in enumerate(("train", "test"))}
    for name, loader in loaders.items():
        DatasetCatalog.register(name, loader)
        MetadataCatalog.get(name).set(thing_classes=["text"])


def _root() -> Path:
    return Path(os.getenv("DETECTRON2_DATASETS", "datasets")).expanduser()


def _present(name: str) -> Layouts:
    return [layout for layout in LAYOUTS[name] if (_root() / layout[0]).exists()]


def _read(name: str) -> list[Record]:
    for labels, images in _present(name):
        return read_records(_root() / labels, _root() / images)
    raise UserError(
        f"{_root() / LAYOUTS[name][0][0]}: the dataset {name} isn't there; lay it out as in "
        "datasets/README.md, or set DETECTRON2_DATASETS"
    )


def _half(name: str, part: int) -> list[Record]:
    return hold_out(_read(name), 0.5)[part]


def _total_text_part(part: int) -> list[Record]:
    """The official download has no Val, so there it is taken out of Train."""
    if _present("total_text_val"):
        return _read(("total_text_train", "total_text_val")[part])
    return hold_out(_read("total_text_train"), _TOTAL_TEXT_HOLD_OUT)[part]
