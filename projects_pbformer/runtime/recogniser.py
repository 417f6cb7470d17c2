"""Reading a straightened text with the PP-OCR recogniser that RapidOCR's wheel carries.

The model's file is run directly, so nothing is ever downloaded.
"""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from ..errors import UserError
from ..geometry import Points
from ..geometry.strip import Strip, straighten
from ..images import Pixels

CROP_MARGIN = 0.05
"""Round a crop, as a share of its text's height."""

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _NARROWEST, _WIDEST = 48, 96, 4800  # of the model's input
# Chosen on Total-Text's Val and on the vertical words of its Train, with true outlines.
_SURE = 0.98  # no other direction is tried after a reading this confident
_UPRIGHT_PRIOR = 2  # another reading must be this many times less doubtful than an upright one


@dataclass(frozen=True, eq=False)
class Reading:
    """A transcription, its characters' mean probability, and the strip turned as it was read."""

    text: str
    confidence: float
    strip: Strip


class Recogniser:
    """Reads texts in any direction. It needs the ``read`` extra, and runs on the CPU.

    Args:
        threads: How many to use. By default, one for each core.
    """

    def __init__(self, threads: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # It takes turns with the detector, whose cores a spinning thread would hold.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            _model_file(), options, providers=["CPUExecutionProvider"]
        )
        letters = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *letters, " "]  # the first is CTC's blank

    def __call__(self, rgb: Pixels, polygon: Points) -> Reading:
        """Read the text in a polygon, whichever way up it is.

        Stacked letters need no case of their own: the model reads them lying on their sides.
        """
        strip = straighten(rgb, polygon, margin=CROP_MARGIN)
        run_x, run_y = (strip.rails[:, -1] - strip.rails[:, 0]).sum(axis=0)
        vertical = abs(run_y) > 2 * abs(run_x)

        best = self.read(strip)
        if best.confidence < _SURE:
            opposite = self.read(strip.turned(2))
            if _beats(opposite, best, 1 if vertical else _UPRIGHT_PRIOR):
                best = opposite
        if vertical and len(best.text) <= 1:  # perhaps no vertical word, but a tall "I" or "1"
            upright = self.read(strip.turned(-1 if run_y > 0 else 1))
            if upright.confidence >= _SURE or not _beats(best, upright, _UPRIGHT_PRIOR):
                best = upright
        return best

    def read(self, strip: Strip) -> Reading:
        """Read a strip as it lies, from left to right."""
        height, width = strip.image.shape[:2]
        size = (min(max(round(_HEIGHT * width / height), 1), _WIDEST), _HEIGHT)
        interpolation = cv2.INTER_AREA if height > _HEIGHT else cv2.INTER_LINEAR
        bgr = cv2.resize(strip.image, size, interpolation=interpolation).transpose(2, 0, 1)[::-1]
        batch = np.zeros((1, 3, _HEIGHT, max(size[0], _NARROWEST)), np.float32)
        batch[0, ..., : size[0]] = bgr / 127.5 - 1

        steps = self._session.run(None, {"x": batch})[0][0]  # (steps, alphabet) probabilities
        best = steps.argmax(axis=1)
        starts = (best != 0) & (np.diff(best, prepend=0) != 0)  # greedy CTC decoding
        text = "".join(self._alphabet[index] for index in best[starts]).strip()
        return Reading(text, float(steps[starts].max(axis=1).mean()) if text else 0.0, strip)


def _beats(first: Reading, second: Reading, odds: float) -> bool:
    return odds * (1 - first.confidence) < 1 - second.confidence


def _model_file() -> Path:
    package = find_spec("rapidocr")
    if package and package.origin and (file := Path(package.origin).parent / _MODEL).is_file():
        return file
    raise UserError("reading text needs the 'read' extra: pip install 'rapidocr~=3.10.0'")
