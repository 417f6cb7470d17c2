"""The recogniser's trunk by itself, which takes half the time of all of it."""

import onnx
import torch
from torch import Tensor

from ...geometry import Points
from ...images.mipmap import Mipmap
from ...runtime.backends.sessions import Session
from ...runtime.recognition.ppocr import PPOCR, TRUNK_OUTPUT, as_columns, as_input, cut_strip


class Trunk:
    def __init__(self) -> None:
        model = onnx.load(PPOCR().path)
        last = next(i for i, node in enumerate(model.graph.node) if TRUNK_OUTPUT in node.output)
        del model.graph.node[last + 1 :], model.graph.output[:]
        model.graph.output.add(name=TRUNK_OUTPUT)
        self._session = Session(model.SerializeToString(), threads=1)

    def __call__(self, photo: Mipmap, rails: Points) -> Tensor:
        """(columns, FEATURES) of the strip between these rails, in bf16."""
        (features,) = self._session.run(as_input(cut_strip(photo, rails)))
        return torch.from_numpy(as_columns(features)).bfloat16().contiguous()
