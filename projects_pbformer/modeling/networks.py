"""A torch model as the pipeline's :class:`~projects_pbformer.runtime.backends.network.Network`."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from ..images import Pixels
from ..runtime.backends.network import Answers

if TYPE_CHECKING:
    from .meta_arch import PBFormer


class TorchNetwork:
    def __init__(self, model: "PBFormer") -> None:
        self.model = model
        self.settings = model.settings

    @torch.inference_mode()
    def __call__(self, rgb: Pixels) -> Answers:
        images = self.model.preprocess([{"image": torch.tensor(rgb).permute(2, 0, 1)}])
        answers = self.model.answers(self.model.run_network(images))
        return Answers(*(values[0].cpu().numpy() for values in answers))

    @torch.inference_mode()
    def look(self, *strips: np.ndarray) -> NDArray[np.float32]:
        look = self.model.second_look
        assert look
        inputs = (torch.from_numpy(values).to(self.model.device) for values in strips)
        return look.answers(look(*inputs)).cpu().numpy()

    trace = look
