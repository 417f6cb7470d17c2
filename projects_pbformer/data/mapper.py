"""From a dataset dict to the first stage's input."""

from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode, configurable
from detectron2.structures import Instances
from numpy.random import Generator

from ..geometry.sides import name_chains
from ..images import Pixels
from ..images.mipmap import Mipmap
from ..runtime.backends.network import fitting_scale
from . import maps
from .augmentation import random_colours, random_view
from .datasets import Record, read_record
from .outlines import Outlines
from .scene import Scene
from .scenes import Scenes

_MEAN_COLOUR = (124, 116, 104)  # ImageNet's, which a model that doesn't zoom pads with
_THINNEST = 3.0  # pixels; a text that a crop shows thinner than this is ignored
_CLOSEST = 4.0  # crop pixels for each photo pixel, in a close-up whose text still fits
_FAINTEST, _LEAST_SCALE = 1.8, 0.2  # of the focus of a distant crop, and of its photo
_FINE, _ZOOMED = 10.0, 13.0  # the thickness under which a text is zoomed in on, and that after


def _tensor(rgb: Pixels) -> torch.Tensor:
    return torch.from_numpy(np.require(rgb, requirements="W")).permute(2, 0, 1)


def whole_photo(record: Record) -> Record:
    """The input for evaluation. The model resizes the photo itself, as in ``pbformer detect``."""
    photo = read_record(record)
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
        ignored = maps.ignored_mask(texts[unclear], size)
        inputs = {
            "file_name": crop.name,
            "image": _tensor(crop.photo.rgb),
            "instances": Instances((size, size), gt_sides=sides),
            "ignored": torch.from_numpy(ignored).bool(),
        }
        if self.masks:
            inputs["mask"] = torch.from_numpy(maps.text_mask(texts[~unclear], ignored))
        if self.zooms:
            line_map = maps.line_map(crop.lines, texts[texts.ignored], size)
            inputs["line_map"] = torch.from_numpy(line_map)
        return inputs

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
        return Scene(scene.name, Mipmap(random_colours(rng, rgb)), texts, lines, scene.exact_lines)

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
