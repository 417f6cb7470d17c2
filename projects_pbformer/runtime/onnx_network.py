"""Running an exported model on ONNX Runtime."""

import json
import os
from pathlib import Path

import numpy as np
import onnxruntime

from ..errors import UserError
from ..images import Pixels
from .network_io import Answers, Settings, canvas_size

FORMAT = 2
METADATA_KEY = "pbformer"
"""Its value is JSON: the ``format`` version, the ``padding`` colour, and :class:`Settings`."""


class OnnxNetwork:
    """The graph takes a padded (H, W, 3) RGB ``image``, and gives ``scores`` and ``sides``."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.getenv("OMP_NUM_THREADS") or 0)
        options.enable_mem_pattern = False  # it would keep a plan for each size of photo
        options.log_severity_level = 3
        try:
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's errors share no other base
            raise UserError(f"{path}: not an ONNX file, or a damaged one") from None
        metadata = self.session.get_modelmeta().custom_metadata_map
        if METADATA_KEY not in metadata:
            raise UserError(f"{path}: wasn't written by `pbformer export`")
        fields = json.loads(metadata[METADATA_KEY])
        if fields.pop("format") > FORMAT:
            raise UserError(f"{path}: was written by a newer PBFormer")
        self.padding = fields.pop("padding")
        self.settings = Settings(**fields)

    def __call__(self, rgb: Pixels) -> Answers:
        height, width = rgb.shape[:2]
        canvas = np.empty((*canvas_size(height, width, self.settings.square), 3), np.uint8)
        canvas[:height, :width] = rgb
        canvas[height:] = canvas[:, width:] = self.padding
        scores, sides = self.session.run(None, {"image": canvas})
        return scores, sides
