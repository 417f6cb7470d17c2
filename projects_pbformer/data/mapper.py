"""From a dataset dict to the model's input."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import shapely
import torch
from detectron2.config import CfgNode, configurable
from detectron2.structures import Instances
from numpy.random import Generator

from ..geometry import region, side_namings, thickness
from ..images import Pixels, read_photo
from ..labels import Label
from ..runtime.network_io import fitting_scale, resize
from ..synth import Synthesizer
from .augmentation import WarpTransform, random_colours, random_view
from .datasets import Record, to_labels

_THINNEST = 2.5  # pixels; a text that a crop shows thinner than this is ignored
_CLOSEST = 4.0  # crop pixels for each photo pixel, in a close-up whose text still fits


def _tensor(rgb: Pixels) -> torch.Tensor:
    return torch.tensor(rgb).permute(2, 0, 1)


class EvaluationMapper:
    """Resizes a photo as ``DefaultPredictor`` does."""

    def __init__(self, cfg: CfgNode) -> None:
        self.limits = cfg.INPUT.MIN_SIZE_TEST, cfg.INPUT.MAX_SIZE_TEST

    def __call__(self, record: Record) -> Record:
        photo = read_photo(record["file_name"])
        height, width = photo.rgb.shape[:2]
        image = _tensor(resize(photo.rgb, *self.limits))
        return record | {
            "image": image,
            "height": height,
            "width": width,
            "orientation": photo.orientation,
        }


class TrainingMapper:
    """Augments a photo, and then finds its texts' four sides. See ``INPUT.CROPS``."""

    @configurable
    def __init__(
        self,
        *,
        sizes: tuple[int, ...],
        zoom: tuple[float, float],
        turned: float,
        close_up: float,
        most_cut: float,
        synthetic: float,
        pasted: float,
        test_limits: tuple[int, int],
        points: int,
    ) -> None:
        self.sizes = sizes
        self.zoom = zoom
        self.turned = turned
        self.close_up = close_up
        self.most_cut = most_cut
        self.synthetic = synthetic
        self.pasted = pasted
        self.test_limits = test_limits
        self.points = points
        self.synthesizers = {
            size: Synthesizer(size=(size, size), max_words=size**2 // 2500)
            for size in (sizes if synthetic or pasted else ())
        }

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {key.lower(): value for key, value in cfg.INPUT.CROPS.items()} | {
            "test_limits": (cfg.INPUT.MIN_SIZE_TEST, cfg.INPUT.MAX_SIZE_TEST),
            "points": cfg.MODEL.SHAPE.POINTS,
        }

    def __call__(
        self, record: Record, size: int | None = None, rng: Generator | None = None
    ) -> Record:
        """The defaults let this serve Detectron2's own loaders, whose workers seed NumPy."""
        size = size or self.sizes[0]
        rng = rng or np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002
        name, rgb, labels = self.augment(record, size, rng)
        sides = [side_namings(label.polygon, self.points) for label in labels if label.usable]
        gt_sides = torch.tensor(np.reshape(sides, (-1, 2, 4, self.points, 2)), dtype=torch.float32)
        ignored = np.zeros((size, size), np.uint8)
        for label in labels:
            if not label.usable:
                points = [(label.polygon - 0.5).round().astype(np.int32)]
                cv2.fillPoly(ignored, points, 1)
                cv2.polylines(ignored, points, isClosed=True, color=1, thickness=3)
        return {
            "file_name": name,
            "image": _tensor(rgb),
            "instances": Instances((size, size), gt_sides=gt_sides),
            "ignored": torch.from_numpy(ignored).bool(),
        }

    def augment(self, record: Record, size: int, rng: Generator) -> tuple[str, Pixels, list[Label]]:
        """A crop's source, its pixels and its labels."""
        index = int(rng.integers(2**62))
        if rng.random() < self.synthetic:
            sample = self.synthesizers[size].render(index)
            return f"synthetic image {index}", sample.rgb, sample.labels

        rgb = read_photo(record["file_name"]).rgb
        height, width = rgb.shape[:2]
        labels = _within(to_labels(record), width, height, most_cut=0.5)
        zoom = np.exp(rng.uniform(*np.log(self.zoom)))
        scale = zoom * fitting_scale(height, width, *self.test_limits)
        texts = [label.polygon for label in labels if label.usable]
        if texts and self.close_up and size == max(self.sizes) and rng.random() < self.close_up:
            texts, scale = [max(texts, key=lambda text: np.ptp(text, axis=0).max())], _CLOSEST
        view = random_view(rng, (width, height), texts, size, scale, rng.random() < self.turned)
        rgb = view.apply_image(rgb)
        labels = _within([_warped(label, view) for label in labels], size, size, self.most_cut)
        if rng.random() < self.pasted:
            sample = self.synthesizers[size].render(index, rgb, [x.polygon for x in labels])
            rgb, labels = sample.rgb, labels + sample.labels
        return record["file_name"], random_colours(rng, rgb), labels


def _within(labels: list[Label], width: int, height: int, most_cut: float) -> list[Label]:
    """The labels that show in a frame. Those that it cuts by more than a share become ignored."""
    frame, kept = shapely.box(0, 0, width, height), []
    for label in labels:
        low, high = label.polygon.min(axis=0), label.polygon.max(axis=0)
        if (low >= 0).all() and (high <= (width, height)).all():
            kept.append(label)
        elif (high > 0).all() and (low < (width, height)).all():
            shape = region(label.polygon)
            cut = shape.intersection(frame).area < (1 - most_cut) * shape.area
            kept.append(replace(label, ignored=True) if cut else label)
    return kept


def _warped(label: Label, view: WarpTransform) -> Label:
    polygon = view.apply_coords(label.polygon)
    return replace(label, polygon=polygon, ignored=label.ignored or thickness(polygon) < _THINNEST)
