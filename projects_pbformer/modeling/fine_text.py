"""The map that tells where to zoom: a network can see that there is text long before it can
outline the words."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Output

_HIDDEN = 48
_USUAL_THICKNESS = 8.0  # pixels
_THICKNESS = 0.72  # of a usual word, over the height of its line
_THICKEST = 32  # pixels; the map says nothing of thicker text
_TEXT_WEIGHT = 2.0  # a needless zoom costs a moment, and a missing one the text


class FineTextMap(nn.Sequential):
    """From the finest level, (B, 2, h, w): the logit of text, and the log of its thickness."""

    def __init__(self, width: int) -> None:
        super().__init__(nn.Linear(width, _HIDDEN), nn.ReLU(), Output(_HIDDEN, 2))
        with torch.no_grad():
            self[2].bias.copy_(torch.tensor([-3, math.log(_USUAL_THICKNESS)]))  # type: ignore[operator]

    def forward(self, level: Tensor) -> Tensor:
        return super().forward(level.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)

    @staticmethod
    def answers(maps: Tensor) -> Tensor:
        """(B, 2, h, w): the probability of text, and its thickness in pixels."""
        return torch.stack([maps[:, 0].sigmoid(), maps[:, 1].exp()], dim=1)

    @staticmethod
    def losses(maps: Tensor, truth: Tensor) -> dict[str, Tensor]:
        """``truth`` is (B, 3, 2h, 2w), from :func:`projects_pbformer.data.maps.line_map`."""
        nearness, heights = F.max_pool2d(truth[:, :2], 2).unbind(1)
        thickness = _THICKNESS * heights * (nearness > 0.05)
        thickness = thickness.masked_fill((nearness < 0) | (thickness > _THICKEST), -1)
        logits, log_thickness = maps.unbind(1)
        text = (thickness > 0).float()
        # Each crop counts about alike, or a page's thousand cells would drown a far sign's ten.
        shares = text / (text.sum((1, 2), keepdim=True) + 20) / len(text)
        weights = (_TEXT_WEIGHT * text + (thickness == 0)) / text.numel() * 4 + 0.1 * shares
        errors = (log_thickness - thickness.clamp(min=1).log()).abs()
        return {
            "loss_fine_text": F.binary_cross_entropy_with_logits(
                logits, text, weights, reduction="sum"
            ),
            "loss_fine_thickness": 0.5 * (errors * shares).sum(),
        }
