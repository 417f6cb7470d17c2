"""A segmentation loss on the encoder. It helps a network to learn, and plays no part in predicting.

Bands teach only the few cells at each text's centre. A mask teaches every cell, and its rims teach
the gaps between words.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import PRIOR_LOGIT, Output

_HIDDEN = 64
_UPSCALE = 2


class TextMask(nn.Sequential):
    """From the finest level, (B, 2, 2h, 2w): the logits of being in a text, and in its core."""

    def __init__(self, width: int, weight: float) -> None:
        outputs = 2 * _UPSCALE**2
        super().__init__(
            nn.Linear(width, _HIDDEN), nn.ReLU(), Output(_HIDDEN, outputs, PRIOR_LOGIT)
        )
        self.weight = weight

    def forward(self, level: Tensor) -> Tensor:
        logits = super().forward(level.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        return F.pixel_shuffle(logits, _UPSCALE)

    def losses(self, logits: Tensor, mask: Tensor) -> dict[str, Tensor]:
        """Cross-entropy and Dice. ``mask`` is (B, H, W): 1 in a rim, 2 in a core, -1 if unknown."""
        mask = F.interpolate(mask[:, None].float(), logits.shape[2:], mode="nearest-exact")
        truth, known = torch.cat([mask > 0, mask > 1], dim=1).float(), (mask >= 0).float()
        entropy = F.binary_cross_entropy_with_logits(logits, truth, known)
        found = logits.sigmoid() * known
        dice = (2 * (found * truth).sum((2, 3)) + 10) / ((found + truth).sum((2, 3)) + 10)
        return {"loss_mask": self.weight * (entropy + 1 - dice.mean())}
