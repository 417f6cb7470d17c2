"""Torch modules as the pipeline's :class:`~projects_pbformer.runtime.backends.network.Network`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..images import Pixels
from ..runtime.backends.network import Answers, Settings
from .strip_transformer import StripTransformer
from .tracer import LineTracer


@dataclass
class TorchNetwork:
    """
    Attributes:
        first_stage: From a (3, H, W) image to the fields of ``Answers``, for a batch of one.
    """

    settings: Settings
    first_stage: Callable[[Tensor], list[Tensor]]
    second_look: LineTracer | StripTransformer | None
    device: torch.device

    @torch.inference_mode()
    def __call__(self, rgb: Pixels) -> Answers:
        answers = self.first_stage(torch.tensor(rgb).permute(2, 0, 1))
        return Answers(*(values[0].cpu().numpy() for values in answers))

    @torch.inference_mode()
    def look(self, *strips: np.ndarray) -> NDArray[np.float32]:
        assert self.second_look
        inputs = (torch.from_numpy(values).to(self.device) for values in strips)
        return self.second_look.answers(self.second_look(*inputs)).cpu().numpy()

    trace = look
