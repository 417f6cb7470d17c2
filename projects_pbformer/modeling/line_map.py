"""The map of where lines of text run, however long, large or fine they are.

It tells where to zoom, and gives the tracer a start on a line in which no word was found.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Output

_HIDDEN = 64
_UPSCALE = 2
_USUAL_HEIGHT = 14.0  # pixels


class LineMap(nn.Module):
    """From the finest level, (B, 4, 2h, 2w).

    Each cell has the logit of being on a line's middle, the log of that line's height, and the
    cosine and sine of twice its angle, which are the same whichever way it reads.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tower = nn.Sequential(nn.Conv2d(width, _HIDDEN, 3, padding=1), nn.ReLU())
        self.output = Output(_HIDDEN, 4 * _UPSCALE**2)
        start = torch.tensor([-3, math.log(_USUAL_HEIGHT), 0, 0])
        self.output.bias.data = start.repeat_interleave(_UPSCALE**2)

    def forward(self, level: Tensor) -> Tensor:
        cells = self.output(self.tower(level).permute(0, 2, 3, 1))
        return F.pixel_shuffle(cells.permute(0, 3, 1, 2), _UPSCALE)

    @staticmethod
    def answers(maps: Tensor) -> Tensor:
        """The same, with a probability and a height in pixels."""
        return torch.cat([maps[:, :1].sigmoid(), maps[:, 1:2].exp(), maps[:, 2:]], dim=1)

    @staticmethod
    def losses(maps: Tensor, truth: Tensor) -> dict[str, Tensor]:
        """``truth`` is (B, 3, 2h, 2w), from :func:`projects_pbformer.data.maps.line_map`."""
        nearness, heights, angles = truth.unbind(1)
        known, nearness, heights = nearness >= 0, nearness.clamp(min=0), heights.clamp(min=1)
        # A large line has more cells than a small one, and a page more than a photo.
        shares = nearness**2 * (_USUAL_HEIGHT / heights).clamp(max=1)
        shares = shares / (shares.sum((1, 2), keepdim=True) + 20) / len(truth)
        weights = 8 * known / known.numel() + 0.5 * shares
        axes = torch.stack([(2 * angles).cos(), (2 * angles).sin()], dim=1)
        errors = (maps[:, 1] - heights.log()).abs() + (maps[:, 2:] - axes).norm(dim=1) / 2
        entropy = F.binary_cross_entropy_with_logits(maps[:, 0], nearness, weights, reduction="sum")
        return {"loss_line_middle": entropy, "loss_line_shape": 2 * (errors * shares).sum()}
