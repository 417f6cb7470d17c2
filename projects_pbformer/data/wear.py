"""A PDF's clean page as a screen, a scanner or a phone would give it."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ..geometry import resample
from ..images.mipmap import Mipmap
from ..synth.street.painting import blur_limit
from ..synth.wear.camera import photograph
from ..synth.wear.scanner import scan
from .outlines import Outlines
from .scene import Scene

_THINNEST = 8.0  # pixels, to which a page's usual word may shrink
_CLEAN, _SCANNED = 0.2, 0.5  # the shares of pages; the rest are photographed
_BENT_POINTS = 9  # along each side of an outline


def worn(page: Scene, rng: Generator) -> Scene:
    if not len(words := page.texts[~page.texts.ignored]):
        return page
    thickness = float(np.median(words.thicknesses))
    scale = np.exp(rng.uniform(np.log(min(_THINNEST / thickness, 1)), 0))
    rgb: np.ndarray = cv2.resize(
        page.photo.rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    matrix = scale * np.eye(2, 3)
    texts, lines, em = page.texts.moved(matrix), page.lines.moved(matrix), 1.4 * scale * thickness

    chance = rng.random()
    if _CLEAN < chance < _CLEAN + _SCANNED:
        rgb = scan(rng, rgb, em)
    elif chance > _CLEAN:
        rgb, texts, lines = _curled(rgb, texts, lines, rng)
        rgb = photograph(rng, rgb, blur_limit(em))
    return replace(
        page, photo=Mipmap(rgb), texts=texts, lines=lines, proposals=scale * page.proposals
    )


def _curled(
    rgb: np.ndarray, texts: Outlines, lines: Outlines, rng: Generator
) -> tuple[np.ndarray, Outlines, Outlines]:
    """Each column of pixels moves up or down, as on a page that doesn't lie flat."""
    height, width = rgb.shape[:2]
    depth, phase, waves = width * rng.uniform(0, 0.025), rng.uniform(0, 7), rng.uniform(2, 7)

    def drop(x: np.ndarray) -> np.ndarray:
        return depth * np.sin(phase + waves * x / width)

    def moved(outlines: Outlines) -> Outlines:
        chains = resample(outlines.chains, _BENT_POINTS)
        chains[..., 1] += drop(chains[..., 0])
        return replace(outlines, chains=chains)

    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in (width, height)))
    y -= drop(x[0] + 0.5)
    rgb = cv2.remap(rgb, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return rgb, moved(texts), moved(lines)
