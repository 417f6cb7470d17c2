"""Strips for the tracer to learn on: around words, along lines, astray, and on no text at all."""

from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.random import Generator

from ..geometry import Points
from ..geometry.rails import along, measure
from ..images import Pixels
from ..layout.orientation import TRAINING_TURNS
from ..runtime.detection.arcs import Arcs
from ..runtime.detection.strips import HEIGHT, LENGTH, WIDTH, cut
from .augmentation import random_colours
from .columns import true_columns
from .datasets import Record
from .outlines import Outlines
from .scene import Scene

_SHARES = {"words": 0.27, "lines": 0.33, "proposals": 0.28, "clutter": 0.12}


def tracer_inputs(scene: Scene, count: int, rng: Generator) -> Record:
    """Up to ``count`` strips of one scene, with their ``gt_columns``."""
    arcs = _draw_arcs(scene, count, rng)
    pairs = zip(cut(scene.photo, arcs), arcs.heights, strict=True)
    strips = np.stack(
        [random_colours(rng, _blurred(strip, height, rng)) for strip, height in pairs]
    )
    return {
        "file_name": scene.name,
        "strips": torch.from_numpy(strips),
        "gt_columns": torch.from_numpy(true_columns(arcs, scene)).float(),
    }


def _draw_arcs(scene: Scene, count: int, rng: Generator) -> Arcs:
    """So many, but fewer of a scene that has little in it."""
    words = scene.texts[~scene.texts.ignored]
    have = np.array([len(words), len(scene.lines), len(scene.proposals), 1])
    shares = np.array(list(_SHARES.values())) * (have > 0)
    # A page's few decoys aren't a third of it.
    shares[2] *= min(have[2] / max(have[0], 1), 1) ** 0.5
    counts = rng.multinomial(min(count, have[:3].sum() + 2), shares / shares.sum())
    proposals = scene.proposals[rng.integers(max(have[2], 1), size=counts[2])]
    arcs = Arcs.join(
        [
            _jittered(Arcs.of_rails(_short_first(words, counts[0], rng)), 1.0, rng),
            _jittered(_along_lines(scene.lines, counts[1], rng), 1.0, rng),
            _jittered(Arcs.of_rails(proposals), 0.4, rng),
            _clutter(scene, counts[3], rng),
        ]
    )
    turns = 1j ** rng.choice(4, len(arcs), p=TRAINING_TURNS)
    return Arcs(arcs.centres, arcs.axes * turns, arcs.bends * turns.real)


def _short_first(words: Outlines, count: int, rng: Generator) -> Points:
    """Some words' rails. Signs and lone characters are easy to miss, so they come up more."""
    if not count:
        return words[:0].rails()
    odds = np.where(np.ptp(words.boxes, axis=1).max(axis=1) < 3 * words.thicknesses, 3.0, 1.0)
    return words[rng.choice(len(words), count, p=odds / odds.sum())].rails()


def _along_lines(lines: Outlines, count: int, rng: Generator) -> Arcs:
    """As a walk makes them, by going on from a stretch, or as the line map does, straight."""
    rails = lines.draw(count, rng).rails(23)
    lengths, heights = measure(rails)
    reach = np.minimum(rng.uniform(1, 3, count) * heights / lengths, 0.5)
    u = rng.uniform(reach, 1 - reach)[:, None] + reach[:, None] * np.linspace(-1, 1, 3)
    arcs, walking = Arcs.of_rails(along(rails, u)), rng.random(count) < 0.6
    arcs = replace(arcs, bends=arcs.bends * (walking | (rng.random(count) < 0.4)))
    return arcs.moved(walking * rng.uniform(-0.55, 0.55, count) * LENGTH)


def _jittered(arcs: Arcs, strength: float, rng: Generator) -> Arcs:
    """Most by a little, and a few by a lot."""
    size = strength * rng.choice([0.4, 1, 2.2], len(arcs), p=[0.45, 0.42, 0.13])
    along_it, down, scale, turn, bend = size * rng.normal(size=(5, len(arcs)))
    arcs = arcs.moved(along_it)
    axes = arcs.axes * np.exp(0.15 * scale + 0.045j * turn)
    return Arcs(
        arcs.centres + 0.1j * down * arcs.axes, axes, arcs.bends * (1 + 0.2 * bend) + 0.012 * bend
    )


def _clutter(scene: Scene, count: int, rng: Generator) -> Arcs:
    """Of any size, where the picture has an edge: on icons, rules, specks, railings and leaves."""
    centres = scene.draw_edges(count, rng)
    heights = np.exp(rng.uniform(np.log(6), np.log(80), count))
    axes = heights * np.exp(1j * rng.normal(0, 1, count) * (rng.random(count) < 0.3))
    return Arcs(centres, axes, np.zeros(count))


def _blurred(strip: Pixels, height: float, rng: Generator) -> Pixels:
    """Now and then, a strip as a photo of fewer pixels would give it."""
    if height < HEIGHT / 2 or rng.random() > 0.25:
        return strip
    scale = rng.uniform(0.4, 0.85)
    small = cv2.resize(strip, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, (WIDTH, HEIGHT)))
