"""Between our labels and Detectron2's dataset dicts, whose polygons are in viewed pixels."""

import hashlib
import logging
import os
import zlib
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from detectron2.config import CfgNode
from detectron2.data import DatasetCatalog, MetadataCatalog
from detectron2.structures import BoxMode
from detectron2.utils import comm

from ..errors import UserError
from ..images import Photo, photo_header, read_photo
from ..labels import DefectKind, Frame, Label, LabelledImage, read_labels

Record = dict[str, Any]

logger = logging.getLogger(__name__)


def register_labels(
    name: str, labels: Path | str, images: Path | str | None = None, format: str | None = None
) -> None:
    """Register labels in any format that we read. They are opened on first use."""
    DatasetCatalog.register(name, lambda: read_records(labels, images, format))
    MetadataCatalog.get(name).set(thing_classes=["text"])


def load_dataset(name: str | list[str] | tuple[str, ...]) -> list[Record]:
    """A registered name, the path of some labels, or ``(labels, images[, format])``."""
    if not isinstance(name, str):
        return read_records(*name)
    if name in DatasetCatalog:
        return DatasetCatalog.get(name)
    if not Path(name).exists():
        raise UserError(f"{name}: neither a registered dataset nor a path")
    return read_records(name)


def read_records(
    labels: Path | str, images: Path | str | None = None, format: str | None = None
) -> list[Record]:
    """Read a label set, and refuse it if a label was lost or has no photo."""
    found = read_labels(Path(labels), Path(images) if images else None, format).require_intact()
    if lost := [defect for defect in found.defects if defect.kind is DefectKind.NO_PHOTO]:
        raise UserError(str(lost[0]))
    if not found.images or any(image.path is None for image in found.images):
        raise UserError(f"{labels}: the photos of these labels weren't found")
    if unlabelled := [defect for defect in found.defects if defect.kind is DefectKind.NO_LABELS]:
        logger.warning("Left out %d photos without labels. %s", len(unlabelled), unlabelled[0])
    return [to_record(image) for image in found.images]


def to_record(image: LabelledImage) -> Record:
    assert image.path is not None
    if image.page and image.size:
        (width, height), orientation = image.size, 1
    else:
        width, height, orientation = photo_header(image.path)
    from_pdf = str(image.path) == image.source  # its lines are boxes, from the text's top left
    image, annotations = replace(image, size=(width, height), orientation=orientation), []
    for label in image.labels_in(Frame.VIEWED):
        polygon = label.polygon
        annotations.append(
            {
                "bbox": [*polygon.min(axis=0).tolist(), *polygon.max(axis=0).tolist()],
                "bbox_mode": BoxMode.XYXY_ABS,
                "segmentation": [polygon.ravel().tolist()],
                "category_id": 0,
                "iscrowd": int(label.ignored),
                "text": label.text,
                "line": label.group,
            }
        )
    return {
        "file_name": str(image.path),
        "page": image.page,
        "image_id": image.name,
        "width": width,
        "height": height,
        "annotations": annotations,
        "lines": [x.polygon.tolist() for x in image.lines or () if from_pdf and not x.ignored],
    }


def read_record(record: Record) -> Photo:
    """Its photo, which may be a page of a PDF."""
    return read_photo(record["file_name"], record.get("page"))


def to_labels(record: Record) -> list[Label]:
    """The labels of any Detectron2 dataset dict that has polygons."""
    labels = []
    for annotation in record.get("annotations", ()):
        polygons = annotation.get("segmentation")
        if not isinstance(polygons, list) or len(polygons) != 1:
            raise UserError(f"{record['file_name']}: a text's segmentation must be one polygon")
        polygon = np.asarray(polygons[0], dtype=np.float64).reshape(-1, 2)
        text, ignored = annotation.get("text", ""), bool(annotation.get("iscrowd"))
        labels.append(Label(polygon, text, ignored, group=annotation.get("line")))
    return labels


def hold_out(records: list[Record], share: float) -> tuple[list[Record], list[Record]]:
    """The rest and the held-out photos: the same ones wherever the dataset's folder is."""
    count = min(max(1, round(share * len(records))), len(records) - 1) if share else 0
    order = sorted(records, key=_hash_of_name)
    with_text = [i for i, record in enumerate(order) if any(x.usable for x in to_labels(record))]
    if count and len(with_text) > 1 and with_text[0] >= count:  # there would be nothing to score
        order.insert(0, order.pop(with_text[0]))
    return order[count:], order[:count]


def _hash_of_name(record: Record) -> int:
    return zlib.crc32(os.fsencode(f"{Path(record['file_name']).name}{record.get('page') or ''}"))


def training_splits(cfg: CfgNode) -> tuple[list[Record], list[Record]]:
    """The photos to train on, and those to choose the checkpoint and the threshold on.

    Each gains its ``source``, the index of its dataset, and whether that ``labels_lines``.
    """
    names = cfg.DATASETS
    if names.WEIGHTS and (len(names.WEIGHTS) != len(names.TRAIN) or min(names.WEIGHTS) <= 0):
        raise UserError("DATASETS.WEIGHTS needs one positive number for each of DATASETS.TRAIN")
    if unknown := [name for name in names.LINES if name not in names.TRAIN]:
        raise UserError(f"DATASETS.LINES has {unknown[0]}, which isn't in DATASETS.TRAIN")
    train, val, test = (_load_all(n, names.LINES) for n in (names.TRAIN, names.VAL, names.TEST))
    _, val, train = _without_copies({"TEST": test, "VAL": val, "TRAIN": train})
    if not train and cfg.INPUT.CROPS.SYNTHETIC < 1:
        raise UserError("DATASETS.TRAIN has no photos")
    return (train, val) if val or not train else hold_out(train, names.HOLD_OUT)


def _load_all(names: Iterable[str], of_lines: Container[str]) -> list[Record]:
    """Every photo is decoded once, so that a damaged one fails now and not hours into the run."""
    records = [
        record | {"source": index, "labels_lines": name in of_lines}
        for index, name in enumerate(names)
        for record in load_dataset(name)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(_check, records[comm.get_rank() :: comm.get_world_size()]))
    return records


def _check(record: Record) -> None:
    to_labels(record)
    read_record(record)


def _without_copies(splits: dict[str, list[Record]]) -> Iterator[list[Record]]:
    """Each split, less the photos that an earlier one has under any name.

    Their scores would be false ones. Total-Text's official training set has two of its test photos.
    """
    digest = cache(lambda name: hashlib.sha1(Path(name).read_bytes()).digest())
    seen: dict[tuple[bytes, int | None], tuple[str, str]] = {}
    for split, records in splits.items():
        kept, copies = [], []
        for record in records:
            name = record["file_name"]
            other_split, other = seen.setdefault((digest(name), record.get("page")), (split, name))
            if other_split == split:
                kept.append(record)
            else:
                copies.append(f"{name} is in DATASETS.{other_split} as {other}")
        if copies and not kept:
            raise UserError(f"DATASETS.{split} has no photos of its own: {copies[0]}")
        if copies:
            logger.warning("%d of DATASETS.%s's photos left out: %s", len(copies), split, copies[0])
        yield kept
