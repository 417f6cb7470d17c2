"""The network of a head, and of the router.

Shapes:
    T: columns of the trunk's features    C: channels
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...runtime.recognition.ppocr import FEATURES


class ColumnClassifier(nn.Module):
    """Dilated convolutions along a strip, written as matrix products, which a CPU runs best."""

    def __init__(self, classes: int, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.dilations = tuple(dilations)
        self.project = nn.Linear(FEATURES, width)
        self.project_norm = nn.LayerNorm(width)
        self.blocks = nn.ModuleList(_Block(width, dilation) for dilation in dilations)
        self.norm = nn.LayerNorm(width)
        self.classify = nn.Linear(width, classes)

    def forward(self, features: Tensor, inside: Tensor | None = None) -> Tensor:
        """(T, classes) logits.

        Args:
            features: (T, FEATURES).
            inside: (T, 1), which is 0 in the gaps between strips, if several are laid end to end.
        """
        columns = self.project_norm(self.project(features))  # (T, C)
        for block in self.blocks:
            columns = columns + block(columns, inside)
        return self.classify(self.norm(columns))


class _Block(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(3 * width, width)
        self.out = nn.Linear(width, width)

    def forward(self, columns: Tensor, inside: Tensor | None) -> Tensor:
        normed = self.norm(columns) if inside is None else self.norm(columns) * inside
        padded, span = F.pad(normed, (0, 0, self.dilation, self.dilation)), 2 * self.dilation
        taps = torch.cat([padded[:-span], normed, padded[span:]], dim=1)  # (T, 3C)
        return self.out(F.gelu(self.mix(taps)))
