"""The tracer: a small network that says, for each column of a strip, where its line and word are.

It has only convolutions, so it answers alike wherever a strip starts, and runs well in int8. See
:mod:`projects_pbformer.runtime.detection.strips` for the strip and the columns' numbers.

Shapes:
    S: strips    C: columns
"""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.detection.strips import HEIGHT, PITCH, Column
from .layers import Output, interval_iou
from .registries import SECOND_LOOK_REGISTRY

_NUMBERS = Column.DIRECTION + 4
_FLATTEST = 6.0  # grey levels; a strip's contrast is raised as if it had at least this spread
_START = {Column.LINE_TOP: -0.5, Column.LINE_BOTTOM: 0.5, Column.TOP: -0.5, Column.BOTTOM: 0.5}
_START |= {Column.BEFORE: 0.5, Column.AFTER: 0.5}
_UNIT = 0.25  # heights, in which lengths are predicted
_SHARES = Column.IN_LINE, Column.IN_WORD, Column.SCORE


def _convolution(
    inputs: int, outputs: int, size: Any = 3, padding: Any = 1, **options: Any
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, padding=padding, bias=False, **options)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class _Residual(nn.Sequential):
    def forward(self, level: Tensor) -> Tensor:
        return (super().forward(level) + level).relu_()


@SECOND_LOOK_REGISTRY.register()
class LineTracer(nn.Module):
    """Convolutions bring a strip to one row, and dilated ones then compare its letters and gaps."""

    inputs = ("strips",)
    units: Tensor
    start: Tensor

    @configurable
    def __init__(self, *, width: int, layers: int) -> None:
        super().__init__()
        dilations = [2 ** (index % 4) for index in range(layers)]
        self.layers = nn.Sequential(
            nn.PixelUnshuffle(2),
            *(_convolution(12, 32), nn.ReLU(True)),
            *(_convolution(32, 64, stride=2), nn.ReLU(True)),
            *(_Residual(*_convolution(64, 64)) for _ in range(2)),
            *(_convolution(64, 96, stride=(2, 1)), nn.ReLU(True)),
            *(_Residual(*_convolution(96, 96)) for _ in range(2)),
            *(_convolution(96, width, (HEIGHT // 8, 1), padding=0), nn.ReLU(True)),
            *(
                _Residual(*_convolution(width, width, (1, 3), padding=(0, d), dilation=(1, d)))
                for d in dilations
            ),
        )
        self.output = Output(width, 2 * _NUMBERS)  # each cell of the row answers for two columns
        logits = [i in _SHARES or i >= Column.DIRECTION for i in range(_NUMBERS)]
        start = [_START.get(Column(min(i, Column.DIRECTION)), 0.0) for i in range(_NUMBERS)]
        self.register_buffer("units", torch.where(torch.tensor(logits), 1, _UNIT), persistent=False)
        self.register_buffer("start", torch.tensor(start), persistent=False)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {"width": cfg.MODEL.SECOND_LOOK.WIDTH, "layers": cfg.MODEL.SECOND_LOOK.LAYERS}

    def forward(self, strips: Tensor) -> Tensor:
        """From (S, H, W, 3) pixels to (S, C, 14), with logits for the probabilities."""
        pixels = strips.permute(0, 3, 1, 2).float()
        pixels = pixels - pixels.mean(dim=(2, 3), keepdim=True)
        pixels = pixels / (pixels.abs().mean(dim=(1, 2, 3), keepdim=True) + _FLATTEST)
        row = self.layers(pixels.clamp(-4, 4)).permute(0, 2, 3, 1)  # (S, 1, C / 2, width)
        return self.start + self.units * self.output(row).view(row.shape[0], -1, _NUMBERS)

    def answers(self, columns: Tensor) -> Tensor:
        numbers, direction = columns.split([Column.DIRECTION, 4], dim=-1)
        numbers = torch.where(self.units[: Column.DIRECTION] == 1, numbers.sigmoid(), numbers)
        return torch.cat([numbers, direction.softmax(-1)], dim=-1)

    def losses(self, columns: Tensor, truth: Tensor) -> dict[str, Tensor]:
        """``truth`` is (S, C, 11), from :mod:`projects_pbformer.data.columns`. NaN is unknown."""
        known, truth = truth.isfinite(), truth.nan_to_num()
        errors = (columns[..., : Column.DIRECTION] - truth[..., : Column.DIRECTION]).abs()
        errors = errors * known[..., : Column.DIRECTION]
        in_line, in_word = truth[..., Column.IN_LINE], truth[..., Column.IN_WORD]
        # Ends and gaps are few columns, and all the difficulty.
        line_weights, word_weights = 1 + 2 * _near_edges(in_line), 1 + 2 * _near_edges(in_word)

        def entropy(index: Column, labels: Tensor, weights: Tensor) -> Tensor:
            weights = weights * known[..., index]
            return F.binary_cross_entropy_with_logits(columns[..., index], labels, weights)

        sides = slice(Column.TOP, Column.BEFORE)
        found = columns.detach()
        iou = interval_iou(found[..., sides], truth[..., sides])
        iou = iou * _iou_of_runs(found[..., Column.IN_WORD] > 0, in_word > 0)
        # A detection counts from an IoU of 0.5, so that is where its score should be undecided.
        quality = (2.5 * iou - 0.75).clamp(0, 1) * truth[..., Column.SCORE]
        # Between words it isn't asked for, unless it is wrongly taken for one there.
        asked = (in_word > 0) | (in_line == 0) | (found[..., Column.IN_WORD] > 0)
        turned = F.cross_entropy(
            columns[..., Column.DIRECTION :].transpose(1, 2),
            truth[..., Column.DIRECTION].long(),
            reduction="none",
        )
        return {
            "loss_trace_line": 2 * entropy(Column.IN_LINE, in_line, line_weights),
            "loss_trace_word": 2 * entropy(Column.IN_WORD, in_word, word_weights),
            "loss_trace_score": 3 * entropy(Column.SCORE, quality, asked.float()),
            "loss_trace_sides": 6 * errors[..., Column.LINE_TOP : Column.IN_WORD].mean()
            + 8 * (errors[..., sides].mean(-1) * word_weights).mean(),
            "loss_trace_ends": 3 * (errors[..., Column.BEFORE :].mean(-1) * word_weights).mean(),
            "loss_trace_direction": 0.5 * (turned * known[..., Column.DIRECTION]).mean(),
        }


def _near_edges(labels: Tensor) -> Tensor:
    """(S, C): 1 within a few columns of a change of label."""
    highest, lowest = (F.max_pool1d(x[:, None], 5, 1, 2)[:, 0] for x in (labels, -labels))
    return highest + lowest


def _iou_of_runs(found: Tensor, true: Tensor) -> Tensor:
    """(S, C): for each column, the IoU of the found and the true run of columns that it is in."""
    places = torch.arange(found.shape[1], device=found.device)

    def extent(inside: Tensor) -> Tensor:
        starts = torch.where(inside, -1, places).cummax(1).values
        ends = torch.where(inside, len(places), places).flip(1).cummin(1).values.flip(1)
        return torch.stack([starts - 0.15 / PITCH, ends + 0.15 / PITCH], dim=-1)  # with the rims

    # A column that is truly in a word, and not found so, is judged by its sides alone.
    return torch.where(found & true, interval_iou(extent(found), extent(true)), true.float())
