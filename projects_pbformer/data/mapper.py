"""From a dataset dict to the first stage's input."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import shapely
import torch
from detectron2.config import CfgNode, configurable
from detectron2.structures import Instances
from numpy.random import Generator

from ..geometry import Points
from ..geometry.sides import name_chains
from ..images import Pixels, read_photo
from ..runtime.mipmap import Mipmap
from ..runtime.network_io import FINE_TEXT_STRIDE, fitting_scale
from .augmentation import random_colours, random_view
from .datasets import Record
from .scenes import Outlines, Scene, Scenes

_MEAN_COLOUR = (124, 116, 104)  # ImageNet's, which a model that doesn't zoom pads with
_THINNEST = 3.0  # pixels; a text that a crop shows thinner than this is ignored
_CLOSEST = 4.0  # crop pixels for each photo pixel, in a close-up whose text still fits
_FAINTEST, _LEAST_SCALE = 1.8, 0.2  # of the focus of a distant crop, and of its photo
_FINE, _ZOOMED = 10.0, 17.0  # the thickness under which a text is zoomed in on, and that after
_RIM = 0.3  # of a text's thickness, around its core in the mask
_THICKEST = 32  # pixels; the map of fine text says nothing of thicker ones


def _tensor(rgb: Pixels) -> torch.Tensor:
    return torch.from_numpy(np.require(rgb, requirements="W")).permute(2, 0, 1)


def whole_photo(record: Record) -> Record:
    """The input for evaluation. The model resizes the photo itself, as in ``pbformer detect``."""
    photo = read_photo(record["file_name"])
    height, width = photo.rgb.shape[:2]
    return record | {
        "image": _tensor(photo.rgb),
        "height": height,
        "width": width,
        "orientation": photo.orientation,
    }


class TrainingMapper:
    """Cuts a random crop out of a scene, and names its texts' four sides. See ``INPUT.CROPS``."""

    @configurable
    def __init__(
        self,
        *,
        scenes: Scenes,
        crops: CfgNode,
        limits: tuple[int, int],
        zooms: bool,
        masks: bool,
        points: int,
    ) -> None:
        self.scenes = scenes
        self.crops = crops
        self.sizes = crops.SIZES
        self.limits = limits
        self.zooms = zooms
        self.masks = masks
        self.points = points

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {
            "scenes": Scenes(cfg),
            "crops": cfg.INPUT.CROPS,
            "limits": (cfg.INPUT.MIN_SIZE_TEST, cfg.INPUT.MAX_SIZE_TEST),
            "zooms": cfg.MODEL.PBFORMER.ZOOM,
            "masks": bool(cfg.MODEL.PB_LOSS.MASK_WEIGHT),
            "points": cfg.MODEL.SHAPE.POINTS,
        }

    def __call__(
        self, record: Record, size: int | None = None, rng: Generator | None = None
    ) -> Record:
        """The defaults let this serve Detectron2's own loaders, whose workers seed NumPy."""
        size = size or self.sizes[0]
        rng = rng or np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002
        crop = self.augment(record, size, rng)
        texts = crop.texts
        unclear = texts.ignored | (texts.thicknesses < _THINNEST)
        sides = torch.tensor(name_chains(texts.chains[~unclear], self.points), dtype=torch.float32)
        ignored = np.zeros((size, size), np.uint8)
        for ring in texts.rings[unclear]:
            _paint(ignored, ring, 1, rim=3)
        inputs = {
            "file_name": crop.name,
            "image": _tensor(crop.photo.rgb),
            "instances": Instances((size, size), gt_sides=sides),
            "ignored": torch.from_numpy(ignored).bool(),
        }
        if self.masks:
            inputs["mask"] = _text_mask(texts[~unclear], ignored)
        return inputs | {"thickness": _thickness_map(crop, size)} if self.zooms else inputs

    def augment(self, record: Record, size: int, rng: Generator) -> Scene:
        """A square crop of this size, with the texts that show in it."""
        scene = self.scenes(record, rng)
        focus, scale = self._aim(scene, size, rng)
        turned = rng.random() < self.crops.TURNED
        matrix = random_view(rng, scene.photo.size, list(focus.rings), size, scale, turned)
        rgb = scene.photo.warp(matrix, (size, size), None if self.zooms else _MEAN_COLOUR)
        texts, lines = (
            outlines.moved(matrix).within((size, size), self.crops.MOST_CUT)
            for outlines in (scene.texts, scene.lines)
        )
        return Scene(scene.name, Mipmap(random_colours(rng, rgb)), texts, lines)

    def _aim(self, scene: Scene, size: int, rng: Generator) -> tuple[Outlines, float]:
        """The text to show, if there is one, and the scale: about that at which a test sees it."""
        texts = scene.texts[~scene.texts.ignored]
        zoom = np.exp(rng.uniform(*np.log(self.crops.ZOOM)))
        usual = fitting_scale(*scene.photo.size, *self.limits)
        usual = min(usual, 1) if self.zooms else usual
        if not len(texts):
            return texts, zoom * usual
        if size == max(self.sizes) and rng.random() < self.crops.CLOSE_UP:
            return texts[[np.ptp(texts.boxes, axis=1).max(axis=1).argmax()]], _CLOSEST

        focus = texts.draw(1, rng)
        thickness = focus.thicknesses[0]
        if self.zooms and rng.random() < self.crops.DISTANT:
            shown = np.exp(rng.uniform(*np.log([_FAINTEST, _FINE])))
            return focus, float(np.clip(shown / thickness, _LEAST_SCALE, 1))
        if self.zooms and zoom * usual * thickness < 0.7 * _FINE:
            return focus, zoom * min(_ZOOMED / thickness, _CLOSEST)
        return focus, zoom * usual


def _text_mask(texts: Outlines, ignored: np.ndarray) -> torch.Tensor:
    """Each pixel's class: 0 for background, 1 in a text's rim, 2 in its core, and -1 if unknown."""
    mask = -ignored.astype(np.int8)
    cores = shapely.buffer(shapely.polygons(texts.rings), -_RIM * texts.thicknesses)
    for ring in texts.rings:
        _paint(mask, ring, 1, rim=0)
    for core in shapely.get_parts(cores[~shapely.is_empty(cores)]):
        _paint(mask, shapely.get_coordinates(core.exterior), 2, rim=0)
    return torch.from_numpy(mask)


def _thickness_map(crop: Scene, size: int) -> torch.Tensor:
    """The thickness of the text in each cell. It is 0 where there is none, and -1 if unknown."""
    cells = np.zeros((2 * size // FINE_TEXT_STRIDE,) * 2, np.float32)  # at twice the resolution
    lines = replace(crop.lines, ignored=np.zeros(len(crop.lines), bool))
    # A word tells the thickness better than its line does, and a line better than nothing.
    texts = crop.texts[crop.texts.ignored] + lines + crop.texts[~crop.texts.ignored]
    values = np.where(texts.ignored | (texts.thicknesses > _THICKEST), -1, texts.thicknesses)
    for ring, value in zip(texts.rings * len(cells) / size, values.tolist(), strict=True):
        _paint(cells, ring, value, rim=1)
    quarters = torch.from_numpy(cells).unfold(0, 2, 2).unfold(1, 2, 2).flatten(2)
    return torch.where(quarters.amax(2) > 0, quarters.amax(2), quarters.amin(2))


def _paint(image: np.ndarray, ring: Points, value: float, rim: int) -> None:
    points = [np.floor(ring).astype(np.int32)]
    cv2.fillPoly(image, points, value)
    if rim > 1:
        cv2.polylines(image, points, isClosed=True, color=value, thickness=rim)
