"""What training draws from: photos and rendered pictures, with their labels as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from detectron2.config import CfgNode, configurable
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points, resample
from ..geometry.sides import chain_areas, find_chains
from ..images import read_photo
from ..labels import Label
from ..runtime.mipmap import Mipmap
from ..runtime.words import RAIL_POINTS
from ..synth import Inscription, Sample, Synthesizer, find_fonts
from .datasets import Record, to_labels

_LEVEL = np.radians(35)  # a long word of a photo that is this near to level is taken as upright
_POOL, _USES = 48, 5  # rendered pictures that are kept, and how often each is drawn on average
_LONG = 8  # a text's length over its thickness, from which it counts as long
_CROWDED = 30  # labels; a photo with more has no room for pasted words


@dataclass(frozen=True, eq=False)
class Outlines:
    """T labelled texts.

    Attributes:
        chains: (T, 4, M, 2), as from :func:`~projects_pbformer.geometry.sides.find_chains`.
        ignored: (T,) whether each is a don't-care region.
        directions: (T, 2) from each text's left to its right, as it is read. Zero if unknown.
    """

    chains: Points
    ignored: NDArray[np.bool_]
    directions: Points

    @classmethod
    def of_labels(cls, labels: Sequence[Label]) -> Self:
        polygons = [_box(x.polygon) if x.degenerate else x.polygon for x in labels]
        chains = _stack([find_chains(polygon)[None] for polygon in polygons])
        runs = chains[:, :, -1] - chains[:, :, 0]
        first, second = (np.abs(runs[:, i] - runs[:, i + 2]) for i in (0, 1))
        lengths = np.linalg.norm([first, second], axis=-1)
        x, y = np.where((lengths[0] > lengths[1])[:, None], first, second).T
        level = (np.arctan2(y, x) < _LEVEL) & (lengths.max(axis=0) > 1.3 * lengths.min(axis=0))
        return cls(chains, np.array([not x.usable for x in labels], bool), np.outer(level, (1, 0)))

    @classmethod
    def of_rendered(cls, texts: Sequence[Inscription]) -> Self:
        chains, directions = [], []
        for text in texts:
            top, bottom = np.split(text.polygon, 2)
            ends = [0] + [1] * (len(top) - 1)
            right, left = np.array([top[-1], bottom[0]]), np.array([bottom[-1], top[0]])
            chains.append(np.array([[top, right[ends], bottom, left[ends]]]))
            directions.append(top[-1] - top[0])
        return cls(_stack(chains), np.zeros(len(texts), bool), np.reshape(directions, (-1, 2)))

    def __len__(self) -> int:
        return len(self.chains)

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(self.chains[kept], self.ignored[kept], self.directions[kept])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            _stack([self.chains, other.chains]),
            np.concatenate([self.ignored, other.ignored]),
            np.concatenate([self.directions, other.directions]),
        )

    @property
    def rings(self) -> Points:
        """(T, 4M, 2) polygons, in which some points are repeated."""
        return self.chains.reshape(len(self), 4 * self.chains.shape[2], 2)

    @cached_property
    def boxes(self) -> Points:
        """(T, 2, 2): the least and the greatest x and y."""
        return np.stack([self.rings.min(axis=1), self.rings.max(axis=1)], axis=1)

    @cached_property
    def thicknesses(self) -> NDArray[np.float64]:
        """As :func:`~projects_pbformer.geometry.thickness`."""
        perimeters = np.linalg.norm(np.diff(self.chains, axis=2), axis=-1).sum(axis=(1, 2))
        return 2 * chain_areas(self.chains) / perimeters

    def draw(self, count: int, rng: Generator) -> Self:
        """Some at random. Long ones are rare and hard, so they come up more often."""
        if not count:
            return self[:0]
        odds = (chain_areas(self.chains) / self.thicknesses**2 / _LONG).clip(1, 4)
        return self[rng.choice(len(self), count, p=odds / odds.sum())]

    def labels(self) -> list[Label]:
        pairs = zip(self.rings, self.ignored.tolist(), strict=True)
        return [Label(r[(r != np.roll(r, 1, axis=0)).any(axis=1)], ignored=i) for r, i in pairs]

    def moved(self, matrix: NDArray[np.float64]) -> Self:
        """After a (2, 3) affine map that doesn't mirror."""
        linear = matrix[:, :2].T
        return type(self)(
            self.chains @ linear + matrix[:, 2], self.ignored, self.directions @ linear
        )

    def within(self, size: tuple[int, int], most_cut: float) -> Self:
        """Those that show in a frame. One that it cuts by more than a share becomes ignored."""
        low, high = self.boxes.swapaxes(0, 1)
        shown = (high > 0).all(axis=1) & (low < size).all(axis=1)
        crossing = shown & ((low < 0) | (high > size)).any(axis=1)
        shapes, ignored = shapely.polygons(self.rings[crossing]), self.ignored.copy()
        inside = shapely.area(shapely.clip_by_rect(shapes, 0, 0, *size))
        ignored[crossing] |= inside < (1 - most_cut) * shapely.area(shapes)
        return replace(self, ignored=ignored)[shown]


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture, in whose pixels all else is.

    Attributes:
        texts: What the model should outline, and the don't-care regions.
        lines: The lines of text that are known, which may be none.
        proposals: (N, 2, M, 2) rails of what the first stage takes for text here, if known.
    """

    name: str
    photo: Mipmap
    texts: Outlines
    lines: Outlines
    proposals: Points = field(default_factory=lambda: np.empty((0, 2, RAIL_POINTS, 2)))

    @classmethod
    def of_record(cls, record: Record) -> Self:
        photo = Mipmap(read_photo(record["file_name"]).rgb)
        labels = to_labels(record)
        texts = Outlines.of_labels(labels)
        lines = texts[:0]
        if record.get("labels_lines"):  # only a line without a space is known to be a word
            several = np.array([len(label.text.split()) != 1 for label in labels], bool)
            texts, lines = replace(texts, ignored=texts.ignored | several), texts[~texts.ignored]
        scene = cls(record["file_name"], photo, texts.within(photo.size, 0.5), lines)
        return replace(scene, proposals=record.get("proposals", scene.proposals))

    def cropped(self, box: NDArray[np.intp]) -> Self:
        """The part within (2, 2) corners."""
        (left, top), (right, bottom) = box
        photo = Mipmap(self.photo.rgb[top:bottom, left:right])
        shift = np.column_stack([np.eye(2), -box[0]])
        texts, lines = (x.moved(shift).within(photo.size, 0.4) for x in (self.texts, self.lines))
        return type(self)(self.name, photo, texts, lines)


class Scenes:
    """Turns a dataset dict into a scene, or by chance gives a rendered one. See ``INPUT.CROPS``."""

    @configurable
    def __init__(
        self,
        *,
        synthetic: float,
        pasted: float,
        tight: float,
        fonts: Sequence[str],
        size: int,
        cache_bytes: float,
    ) -> None:
        self.synthetic = synthetic
        self.pasted = pasted
        self.tight = tight
        if synthetic or pasted:
            files = find_fonts(fonts) if fonts else None
            self.synthesizer = Synthesizer(files, size=(size, size), max_words=size**2 // 2000)
        self._room = cache_bytes
        self._cache: dict[str, Scene] = {}
        self._pool: list[Scene] = []

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        crops = cfg.INPUT.CROPS
        return {
            "synthetic": crops.SYNTHETIC,
            "pasted": crops.PASTED,
            "tight": crops.TIGHT,
            "fonts": crops.FONTS,
            "size": max(crops.SIZES) * 3 // 2,
            "cache_bytes": cfg.DATALOADER.CACHE_MB * 1e6 / max(cfg.DATALOADER.NUM_WORKERS, 1),
        }

    def __call__(self, record: Record, rng: Generator) -> Scene:
        if rng.random() < self.synthetic:
            scene = self._rendered(rng)
        else:
            scene = self._photographed(record)
            if rng.random() < self.pasted and len(scene.texts) < _CROWDED:
                scene = self._with_pasted_words(scene, rng)
        return _tightly_cropped(scene, rng) if rng.random() < self.tight else scene

    def _photographed(self, record: Record) -> Scene:
        scene = self._cache.get(record["file_name"])
        if scene is None:
            scene = Scene.of_record(record)
            self._room -= scene.photo.rgb.nbytes * 4 / 3
            if self._room >= 0:
                self._cache[record["file_name"]] = scene
        return scene

    def _rendered(self, rng: Generator) -> Scene:
        if len(self._pool) == _POOL and rng.random() > 1 / _USES:
            return self._pool[rng.integers(_POOL)]
        index = int(rng.integers(2**62))
        sample = self.synthesizer.render(index)
        words, lines = Outlines.of_rendered(sample.texts), Outlines.of_rendered(sample.lines)
        scene = Scene(f"synthetic image {index}", Mipmap(sample.rgb), words, lines, _decoys(sample))
        self._pool = [scene, *self._pool[: _POOL - 1]]
        return scene

    def _with_pasted_words(self, scene: Scene, rng: Generator) -> Scene:
        index = int(rng.integers(2**62))
        sample = self.synthesizer.render(index, scene.photo.rgb, list(scene.texts.rings))
        words, lines = Outlines.of_rendered(sample.texts), Outlines.of_rendered(sample.lines)
        proposals = np.concatenate([scene.proposals, _decoys(sample)])
        return Scene(
            scene.name, Mipmap(sample.rgb), scene.texts + words, scene.lines + lines, proposals
        )


def _decoys(sample: Sample) -> Points:
    """Rails around what a first stage would wrongly take for text."""
    return resample(np.reshape(sample.decoys, (-1, 4, 2))[:, [[0, 1], [3, 2]]], RAIL_POINTS)


def _tightly_cropped(scene: Scene, rng: Generator) -> Scene:
    """One text with next to nothing around it, as another program would cut it out."""
    texts = scene.texts[~scene.texts.ignored]
    if not len(texts):
        return scene
    index = rng.integers(len(texts))
    margins = texts.thicknesses[index] * rng.uniform(-0.08, 0.3, (2, 2))
    low = np.clip(texts.boxes[index, 0] - margins[0], 0, np.subtract(scene.photo.size, 1))
    high = np.clip(texts.boxes[index, 1] + margins[1], low + 1, scene.photo.size)
    return scene.cropped(np.array([low, high], np.intp))


def _box(polygon: Points) -> Points:
    (left, top), (right, bottom) = polygon.min(axis=0) - 0.5, polygon.max(axis=0) + 0.5
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _stack(groups: list[Points]) -> Points:
    """Join (T, 4, M, 2) chains of several M, by repeating the last points of the shorter."""
    points = np.arange(max((group.shape[2] for group in groups), default=2))
    padded = [group[:, :, np.minimum(points, group.shape[2] - 1)] for group in groups]
    return np.concatenate([np.empty((0, 4, len(points), 2)), *padded])
