"""Texts as Detectron2's ``Instances``, which its stock ``Visualizer`` can draw."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
import torch
from detectron2.structures import Boxes, Instances, polygons_to_bitmask
from numpy.typing import NDArray
from torch import Tensor

from ..geometry import Points
from ..runtime.results import Text


class Polygons:
    """One (N, 2) array for each instance, in a container that ``Instances`` can filter and join."""

    def __init__(self, polygons: Iterable[Points], image_size: tuple[int, int]) -> None:
        self.polygons = list(polygons)
        self.image_size = image_size

    def __len__(self) -> int:
        return len(self.polygons)

    def __iter__(self) -> Iterator[Points]:
        return iter(self.polygons)

    def __getitem__(self, index: Any) -> Any:
        """An integer gives one polygon. A slice, a mask or a list of indices gives a container."""
        kept = np.arange(len(self))[index.cpu().numpy() if isinstance(index, Tensor) else index]
        if kept.ndim == 0:
            return self.polygons[kept]
        return type(self)((self.polygons[i] for i in kept), self.image_size)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(num_instances={len(self)})"

    def to(self, *_: Any, **__: Any) -> Self:
        return self

    @classmethod
    def cat(cls, parts: list[Self]) -> Self:
        return cls((polygon for part in parts for polygon in part.polygons), parts[0].image_size)


class OutlineMasks(Polygons):
    """Polygons that stand in for ``pred_masks``: a bitmap for each word would cost gigabytes."""

    def __iter__(self) -> Iterator[Any]:
        """Each as Detectron2 writes a mask of polygons: a list of flat arrays."""
        return ([polygon.ravel()] for polygon in self.polygons)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[np.object_]:
        masks = np.empty(len(self), dtype=object)
        for index, mask in enumerate(self):
            masks[index] = mask
        return masks

    def any(self, dim: int = 0) -> Tensor:
        """(H, W) bool: the union of the masks, which ``ColorMode.IMAGE_BW`` asks for."""
        return torch.from_numpy(polygons_to_bitmask([p for (p,) in self], *self.image_size))


class _TextClass(int):
    def __str__(self) -> str:
        return "text"


class Classes(Tensor):
    """``pred_classes``, all 0. Given no metadata, ``Visualizer`` labels each with its ``str``."""

    def tolist(self) -> Any:
        values = super().tolist()
        if self.dtype == torch.long and self.ndim == 1 and not any(values):
            return [_TextClass(value) for value in values]
        return values


def to_instances(
    texts: list[Text], image_size: tuple[int, int], band_order: int | None
) -> Instances:
    """``image_size`` is the photo's height and width."""
    texts = sorted(texts, key=lambda text: -text.score)
    polygons = [text.polygon for text in texts]
    boxes = np.reshape([[*p.min(axis=0), *p.max(axis=0)] for p in polygons], (-1, 4))
    instances = Instances(
        image_size,
        scores=torch.tensor([text.score for text in texts]),
        pred_classes=torch.zeros(len(texts), dtype=torch.long).as_subclass(Classes),
        pred_boxes=Boxes(torch.from_numpy(boxes)),
        pred_masks=OutlineMasks(polygons, image_size),
        pred_polygons=Polygons(polygons, image_size),
    )
    if band_order:
        bands = np.array([text.band for text in texts]).reshape(-1, 4 * (band_order + 3))
        instances.pred_bands = torch.from_numpy(bands)  # fp64: Eq. 3's terms nearly cancel
    return instances


def from_instances(instances: Instances) -> list[Text]:
    bands = instances.pred_bands.cpu().numpy() if instances.has("pred_bands") else None
    return [
        Text(score, instances.pred_polygons[index], None if bands is None else bands[index])
        for index, score in enumerate(instances.scores.tolist())
    ]
