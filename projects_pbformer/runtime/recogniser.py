"""Reading a text along its rails, with a PP-OCR recogniser.

The default is the one that RapidOCR's wheel carries. Its file is run directly, so nothing is ever
downloaded.
"""

from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..geometry import Points, four_sides
from ..geometry.rails import (
    RAIL_POINTS,
    Floats,
    along,
    long_sides,
    measure,
    widened,
)
from ..images import Pixels
from ..images.mipmap import Mipmap
from ..layout import Lines, upright
from ..layout.lines import turned
from .backends.sessions import Session, default_threads
from .recognition.letters import Letters, confidence_of

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _STEP, _NARROWEST = 48, 8, 32  # of the model's input; it gives one answer for each step
_WIDEST, _CONTEXT = 2400, 96  # a longer strip is read in windows, which see this far past a seam
_END_MARGIN = 0.15  # heights; an outline needs none above or below
_LEAST_DOUBT = 0.02  # added to each reading's, since any two that sure are as good as each other
_LEAST_CHANCE = 0.01  # of a text's being upside down, whatever its words' directions say


@dataclass(frozen=True, eq=False)
class Reading:
    """
    Attributes:
        rails: (2, M, 2), those of the strip that was read, margins and all.
        turns: Quarter turns clockwise, from the rails that were given to these.
    """

    letters: Letters
    rails: Points
    turns: int

    @property
    def text(self) -> str:
        return self.letters.text

    @property
    def confidence(self) -> float:
        return self.letters.confidence


class Recogniser:
    """Reads texts in any direction, on the CPU. It can be pickled, and survives a fork.

    Args:
        threads: How many lines of a page it reads at once. By default, ``OMP_NUM_THREADS``, or else
            one for each core.
        model: A PP-OCR recogniser's ONNX file. The default comes with the ``read`` extra.
    """

    def __init__(self, threads: int = 0, model: str | PathLike[str] | None = None) -> None:
        path = _default_model() if model is None else Path(model)
        if not path.is_file():
            raise UserError(f"{path}: no such file")
        self.threads = threads or default_threads()
        try:
            self._session = Session(path, threads=1)  # a strip is too small to share out
            size = self._run(np.zeros((_HEIGHT, _NARROWEST, 3), np.uint8)).shape[1]
        except Exception:  # ONNX Runtime's errors share no other base
            raise UserError(
                f"{path}: not the ONNX file of a PP-OCR recogniser, version 3 or later"
            ) from None
        self._alphabet = _alphabet(path, self._session.metadata.get("character"), size)

    def __call__(self, rgb: Pixels, polygon: Points) -> Reading:
        """Read the text in any one polygon, whichever way up it is."""
        rails = long_sides(four_sides(np.asarray(polygon, np.float64)), 4 * RAIL_POINTS)
        line = upright(Lines.by_geometry(rails[None], np.ones(1)))
        return self.read(Mipmap(rgb), line.word_rails, line.ways[0])[0]

    def read(self, photo: Mipmap, rails: Points, ways: Floats) -> list[Reading]:
        """Read the likeliest way, and then each other that could still turn out the best.

        Stacked letters need no case of their own: the model reads them lying on their sides.

        Args:
            rails: (K, 2, M, 2). Several texts are put side by side, and read as one.
            ways: (4,) probabilities that they read along their rails, or so many quarter turns
                clockwise from them.
        """
        ways = np.maximum(ways, (_LEAST_CHANCE, 0, _LEAST_CHANCE, 0))

        def odds(readings: list[Reading]) -> float:
            return ways[readings[0].turns] * merit(readings)

        likeliest, *others = np.argsort(-ways, kind="stable").tolist()
        best = self.read_one_way(photo, rails, likeliest)
        for turns in others:
            if ways[turns] / _LEAST_DOUBT**2 > odds(best):
                best = max(best, self.read_one_way(photo, rails, turns), key=odds)
        return best

    def read_one_way(self, photo: Mipmap, rails: Points, turns: int = 0) -> list[Reading]:
        """As :meth:`read`, so many quarter turns clockwise from the rails."""
        rails = turned(rails, turns)
        rails = widened(rails, _END_MARGIN * measure(rails)[1], 0, 2 * rails.shape[2])
        strips = [_strip(photo, pair) for pair in rails]
        letters = self._letters(np.hstack(strips))
        edges = np.cumsum([0, *(strip.shape[1] for strip in strips)])
        parts = (letters.between(start, end) for start, end in pairwise(edges / edges[-1]))
        return [Reading(part, pair, turns) for part, pair in zip(parts, rails, strict=True)]

    def _letters(self, strip: Pixels) -> Letters:
        best, sure, spaces = [], [], []
        for start in range(0, strip.shape[1], _WIDEST):
            before = min(start, _CONTEXT)
            steps = self._run(strip[:, start - before : start + _WIDEST + _CONTEXT])
            steps = steps[before // _STEP : (before + _WIDEST) // _STEP]
            best.append(steps.argmax(axis=1))
            sure.append(steps[np.arange(len(steps)), best[-1]])
            spaces.append(steps[:, -1] * (self._alphabet[-1] == " "))
        return Letters.decode(self._alphabet, np.hstack(best), np.hstack(sure), np.hstack(spaces))

    def _run(self, strip: Pixels) -> Floats:
        """(steps, alphabet) probabilities."""
        bgr = np.ascontiguousarray(strip.transpose(2, 0, 1)[None, ::-1], np.float32)
        return self._session.run({"x": bgr / 127.5 - 1})[0][0]


def merit(readings: list[Reading]) -> float:
    """How much likelier a way of reading is for having given these."""
    return (1 - confidence_of([reading.letters for reading in readings]) + _LEAST_DOUBT) ** -2


def _strip(photo: Mipmap, rails: Points) -> Pixels:
    """A whole number of steps wide, so that it needs no padding."""
    length, height = map(float, measure(rails))
    width = max(_STEP * round(_HEIGHT * length / height / _STEP), _NARROWEST)
    columns = along(rails, (np.arange(width) + 0.5) / width)[None]  # (1, 2, width, 2)
    pieces = np.array_split(columns, width // _WIDEST + 1, axis=2)  # OpenCV indexes with 16 bits
    return np.hstack([photo.unroll(piece, _HEIGHT)[0] for piece in pieces])


def _alphabet(model: Path, listed: str | None, size: int) -> list[str]:
    """What each of a model's ``size`` answers stands for. The first is CTC's blank."""
    beside = model.with_suffix(".txt")
    if listed is None and not beside.is_file():
        raise UserError(f"{model}: doesn't list its characters; save its dictionary as {beside}")
    lines = (listed or beside.read_text("utf-8-sig", "replace")).replace("\r\n", "\n")
    letters = lines.removesuffix("\n").split("\n")
    if size - len(letters) not in (1, 2):  # not all have a space
        raise UserError(f"{model}: has {size - 2:,} characters, but {len(letters):,} are listed")
    return ["", *letters, " "][:size]


def _default_model() -> Path:
    package = find_spec("rapidocr")
    if package and package.origin and (file := Path(package.origin).parent / _MODEL).is_file():
        return file
    raise UserError("reading text needs the 'read' extra: pip install 'rapidocr~=3.10.0'")
