"""A PP-OCR recogniser's network, and the strips that it reads.

The default is the one that RapidOCR's wheel carries. Its file is run directly, so nothing is ever
downloaded.
"""

import string
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import UserError
from ...files import digest_of
from ...geometry import Points
from ...geometry.rails import Floats, measure, widened
from ...geometry.strip import unrolled
from ...images import Pixels
from ...images.mipmap import Mipmap
from ..backends.sessions import Session
from .letters import Steps

FEATURES, COLUMN = 1152, 4
"""The default's trunk gives so many numbers for every so many pixels along a strip."""
TRUNK_OUTPUT = "p2o.pd_op.add.54.0"
"""Two blocks before its end. Heads make a sixth fewer errors from here than from there."""

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_SHA256 = "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884"
_HEIGHT, _STEP, _NARROWEST = 48, 8, 32  # of the model's input; it gives one answer for each step
_WIDEST, _CONTEXT = 2400, 96  # a longer strip is read in windows, which see this far past a seam
_END_MARGIN = 0.15  # heights; an outline needs none above or below
_FULL_WIDTH = 0xFEE0  # from an ASCII sign's code point to its twin's


class PPOCR:
    """
    Args:
        model: Its ONNX file. The default comes with the ``read`` extra.

    Attributes:
        takes_heads: Whether it is the very file on whose trunk the heads were trained.
    """

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        path = _default_model() if model is None else Path(model)
        if not path.is_file():
            raise UserError(f"{path}: no such file")
        self.path, self.digest = path, digest_of(path)
        self.takes_heads = self.digest == _SHA256
        if model is None and not self.takes_heads:
            raise UserError(
                f"{path}: not the file that our heads for other scripts were trained on; "
                "pip install --force-reinstall --no-deps rapidocr==3.10.0, or name it with "
                "--recogniser to read only its own scripts"
            )
        try:  # a strip is too small to share among threads
            self._session = Session(path, 1, TRUNK_OUTPUT if self.takes_heads else "")
            size = self._run(np.zeros((_HEIGHT, _NARROWEST, 3), np.uint8))[0].shape[-1]
        except Exception:  # ONNX Runtime's errors share no other base
            raise UserError(
                f"{path}: not the ONNX file of a PP-OCR recogniser, version 3 or later"
            ) from None
        self._alphabet = _alphabet(path, self._session.metadata.get("character"), size)
        self._twins = _twins(self._alphabet)

    def __call__(self, strip: Pixels) -> tuple[Steps, Floats]:
        """Its own answers, and the trunk's (columns, FEATURES), empty if it takes no heads."""
        steps = []
        features: list[np.ndarray] = [np.empty((0, FEATURES), np.float32)]
        for start in range(0, strip.shape[1], _WIDEST):
            before = min(start, _CONTEXT)
            answers, *trunk = self._run(strip[:, start - before : start + _WIDEST + _CONTEXT])
            answers = answers[0, before // _STEP : (before + _WIDEST) // _STEP]
            steps.append(Steps.of(_pooled(answers, self._twins), self._alphabet))
            own = slice(before // COLUMN, (before + _WIDEST) // COLUMN)
            features += [as_columns(each)[own] for each in trunk]
        return Steps.join(steps), np.concatenate(features)

    def _run(self, strip: Pixels) -> list[Floats]:
        return self._session.run(as_input(strip))


def as_input(strip: Pixels) -> dict[str, np.ndarray]:
    bgr = np.ascontiguousarray(strip.transpose(2, 0, 1)[None, ::-1], np.float32)
    return {"x": bgr / 127.5 - 1}


def as_columns(trunk_output: Floats) -> Floats:
    return trunk_output.reshape(FEATURES, -1).T


def with_margins(rails: Points) -> Points:
    """The (..., 2, 2M, 2) rails of the strips in which texts are read."""
    return widened(rails, _END_MARGIN * measure(rails)[1], 0, 2 * rails.shape[-2])


def cut_strip(photo: Mipmap, rails: Points, stretch: float = 1.0) -> Pixels:
    """A whole number of steps wide, so that it needs no padding."""
    length, height = map(float, measure(rails))
    width = max(_STEP * round(stretch * _HEIGHT * length / height / _STEP), _NARROWEST)
    return unrolled(photo, rails, width, _HEIGHT)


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


def _twins(alphabet: list[str]) -> NDArray[np.intp]:
    """The (P, 2) labels of each sign that has a full-width form too, such as "?"."""
    indices = {label: index for index, label in enumerate(alphabet)}
    pairs = ((sign, chr(ord(sign) + _FULL_WIDTH)) for sign in string.punctuation)
    both = [[indices[x] for x in pair] for pair in pairs if all(x in indices for x in pair)]
    return np.array(both, np.intp).reshape(-1, 2)


def _pooled(answers: Floats, twins: NDArray[np.intp]) -> Floats:
    """The likelier twin takes the other's probability, or a plain sign would be in doubt."""
    both = answers[:, twins]
    answers[:, twins] = np.eye(2)[both.argmax(axis=2)] * both.sum(axis=2, keepdims=True)
    return answers


def _default_model() -> Path:
    package = find_spec("rapidocr")
    if package and package.origin and (file := Path(package.origin).parent / _MODEL).is_file():
        return file
    raise UserError("reading text needs the 'read' extra: pip install 'rapidocr~=3.10.0'")
