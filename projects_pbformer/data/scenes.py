"""What training draws from: photos, worn pages and rendered pictures."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
from detectron2.config import CfgNode, configurable
from numpy.random import Generator

from ..geometry import Points, resample
from ..geometry.rails import RAIL_POINTS
from ..images.mipmap import Mipmap
from ..synth import Sample, Synthesizer, find_fonts
from .conventions import as_on_signs
from .datasets import Record
from .outlines import Outlines
from .scene import Scene
from .wear import worn

_POOL = 48  # scenes that are kept
_CROWDED = 30  # labels; a photo with more has no room for pasted words


class _Pool:
    """The latest of some scenes that are slow to make. Each is drawn so many times on average."""

    def __init__(self, uses: int) -> None:
        self._uses = uses
        self._scenes: list[Scene] = []

    def draw(self, make: Callable[[], Scene], rng: Generator) -> Scene:
        if len(self._scenes) == _POOL and rng.random() > 1 / self._uses:
            return self._scenes[rng.integers(_POOL)]
        self._scenes = [make(), *self._scenes[: _POOL - 1]]
        return self._scenes[0]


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
        self._pictures, self._pages = _Pool(uses=5), _Pool(uses=12)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        crops = cfg.INPUT.CROPS
        return {
            "synthetic": crops.SYNTHETIC,
            "pasted": crops.PASTED,
            "tight": crops.TIGHT,
            "fonts": crops.FONTS,
            "size": max(crops.SIZES) * 3 // 2,
            "cache_bytes": cfg.DATALOADER.CACHE_MB * 1e6,
        }

    def __call__(self, record: Record, rng: Generator) -> Scene:
        if rng.random() < self.synthetic:
            scene = self._pictures.draw(lambda: self._rendered(rng), rng)
        elif record.get("page"):
            scene = self._pages.draw(lambda: worn(Scene.of_record(record), rng), rng)
        else:
            scene = self._photographed(record)
            if rng.random() < self.pasted and len(scene.texts) < _CROWDED:
                scene = self._with_pasted_words(scene, rng)
        return _tightly_cropped(scene, rng) if rng.random() < self.tight else scene

    def fill_cache(self, records: list[Record]) -> None:
        """Decode the photos that fit, so that workers share them and don't each keep their own."""

        def add(record: Record) -> None:
            if self._room > 0 and not record.get("page"):
                self._photographed(record)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(add, records))

    def _photographed(self, record: Record) -> Scene:
        scene = self._cache.get(record["file_name"])
        if scene is None:
            scene = Scene.of_record(record)
            self._room -= scene.photo.rgb.nbytes * 4 / 3
            if self._room >= 0:
                self._cache[record["file_name"]] = scene
        return scene

    def _rendered(self, rng: Generator) -> Scene:
        index = int(rng.integers(2**62))
        sample = self.synthesizer.render(index)
        words, lines = _outlines(sample)
        name = f"synthetic image {index}"
        return Scene(name, Mipmap(sample.rgb), words, lines, True, _decoys(sample))

    def _with_pasted_words(self, scene: Scene, rng: Generator) -> Scene:
        index = int(rng.integers(2**62))
        sample = self.synthesizer.render(index, scene.photo.rgb, list(scene.texts.rings))
        words, lines = _outlines(sample)
        return replace(
            scene,
            photo=Mipmap(sample.rgb),
            texts=scene.texts + words,
            lines=scene.lines + lines,
            proposals=np.concatenate([scene.proposals, _decoys(sample)]),
        )


def _outlines(sample: Sample) -> tuple[Outlines, Outlines]:
    """Its words and its lines."""
    words = list(as_on_signs(sample.texts)) if sample.is_street else sample.texts
    return Outlines.of_rendered(words), Outlines.of_rendered(sample.lines)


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
