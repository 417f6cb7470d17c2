"""Running an exported model on ONNX Runtime."""

import base64
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import UserError
from ...images import Pixels
from .network import Answers, Settings, canvas_size
from .sessions import Session

FORMAT = 4
METADATA_KEY = "pbformer"
"""Its value is JSON: the ``format`` version, the ``padding`` colour, and :class:`Settings`."""
SECOND_LOOK_KEY = "pbformer.second_look"
"""Its value is the second look's own ONNX model, in base64, so that one file holds it all."""


class OnnxNetwork:
    """The graph takes a padded (H, W, 3) RGB ``image``, and gives the :class:`Answers`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.session = self._open(path)
        metadata = self.session.metadata
        if METADATA_KEY not in metadata:
            raise UserError(f"{path}: wasn't written by `pbformer export`")
        fields = json.loads(metadata[METADATA_KEY])
        if fields.pop("format") > FORMAT:
            raise UserError(f"{path}: was written by a newer PBFormer")
        self.padding = fields.pop("padding")
        self.settings = Settings(**fields)
        if self.settings.looks_again:
            self._second_look = self._open(base64.b64decode(metadata[SECOND_LOOK_KEY]))

    def __call__(self, rgb: Pixels) -> Answers:
        height, width = rgb.shape[:2]
        canvas = rgb
        if (size := canvas_size(height, width, self.settings.square)) != (height, width):
            canvas = np.empty((*size, 3), np.uint8)
            canvas[:height, :width] = rgb
            canvas[height:] = canvas[:, width:] = self.padding
        return Answers(*self.session.run({"image": canvas}))

    def trace(self, strips: Pixels) -> NDArray[np.float32]:
        return self._second_look.run({"strips": strips})[0]

    def look(self, strips: Pixels, aspects: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._second_look.run({"strips": strips, "aspects": aspects})[0]

    def _open(self, model: Path | bytes) -> Session:
        try:
            return Session(model)
        except Exception:  # ONNX Runtime's errors share no other base
            raise UserError(f"{self.path}: not an ONNX file, or a damaged one") from None
