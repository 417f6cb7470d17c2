"""The second look: a small transformer reads a candidate's straightened strip, column by column.

Every column says where the text that it lies on starts and ends, so one strip can give two words.
See :mod:`projects_pbformer.legacy.strips` for the strip and the columns' numbers.

Shapes:
    S: strips    C: columns    D: channels
"""

from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from ..legacy.strips import CENTRES, COLUMNS, HEIGHT, MARGIN, Column
from .layers import AddNorm, FeedForward, Output, interval_iou
from .registries import SECOND_LOOK_REGISTRY

_HEADS = 4
_OVERHANG = 2 / COLUMNS  # a column may lie this far outside the text that it describes
_UNIT = 0.1  # of the strip, in which sides and slants are predicted
_FLATTEST = 6.0  # grey levels; a strip's contrast is raised as if it had at least this spread


def _convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
    )


class _Stage(nn.Module):
    """A strided convolution, and so many residual ones."""

    def __init__(
        self, inputs: int, outputs: int, stride: int | tuple[int, int], depth: int
    ) -> None:
        super().__init__()
        self.shrink = _convolution(inputs, outputs, stride)
        self.blocks = nn.ModuleList(_convolution(outputs, outputs) for _ in range(depth))

    def forward(self, level: Tensor) -> Tensor:
        level = self.shrink(level).relu_()
        for block in self.blocks:
            level = (block(level) + level).relu_()
        return level


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.add = AddNorm(width, 0.0)
        self.feedforward = FeedForward(width, 2 * width, 0.0)

    def forward(self, columns: Tensor) -> Tensor:
        heads = self.project(columns).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = heads.unbind()  # (S, heads, C, D / heads)
        attention = (queries @ keys.transpose(-1, -2) * keys.shape[-1] ** -0.5).softmax(-1)
        heard = (attention @ values).transpose(1, 2).flatten(2)
        return self.feedforward(self.add(columns, self.output(heard)))


@SECOND_LOOK_REGISTRY.register()
class StripTransformer(nn.Module):
    """Convolutions bring a strip to a row of columns, which then attend to each other."""

    inputs = "strips", "aspects"
    centres: Tensor

    @configurable
    def __init__(self, *, width: int, layers: int) -> None:
        super().__init__()
        self.stages = nn.Sequential(
            nn.Sequential(nn.Conv2d(3, 32, 4, 2, 1, bias=False), nn.BatchNorm2d(32), nn.ReLU(True)),
            _Stage(32, 64, 2, depth=2),
            _Stage(64, 96, (2, 1), depth=1),
        )
        self.embed = nn.Conv2d(96, width, (HEIGHT // 8, 1))
        self.position = nn.Parameter(0.2 * torch.randn(COLUMNS, width))
        self.aspect = nn.Linear(1, width)
        self.layers = nn.Sequential(*(_Layer(width) for _ in range(layers)))
        self.output = Output(width, Column.DIRECTION + 4)
        self.register_buffer("centres", torch.tensor(CENTRES).float(), persistent=False)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {"width": cfg.MODEL.SECOND_LOOK.WIDTH, "layers": cfg.MODEL.SECOND_LOOK.LAYERS}

    def forward(self, strips: Tensor, aspects: Tensor) -> Tensor:
        """From (S, H, W, 3) pixels and (S,) aspects to (S, C, 12), with logits for the shares."""
        pixels = strips.permute(0, 3, 1, 2).float()
        pixels = pixels - pixels.mean(dim=(2, 3), keepdim=True)
        pixels = pixels / (pixels.abs().mean(dim=(1, 2, 3), keepdim=True) + _FLATTEST)
        columns = self.embed(self.stages(pixels)).permute(0, 2, 3, 1).flatten(1, 2)  # (S, C, D)
        columns = columns + self.position + self.aspect(aspects.log()[:, None, None] - 1)
        score, before, after, top, bottom, *rest = self.output(self.layers(columns)).unbind(-1)
        places = [
            self.centres + _OVERHANG - 0.25 * before.clamp(-5, 3).exp(),
            self.centres - _OVERHANG + 0.25 * after.clamp(-5, 3).exp(),
            MARGIN + _UNIT * top,
            1 - MARGIN + _UNIT * bottom,
            *(_UNIT / 4 * slant for slant in rest[:2]),
        ]
        return torch.stack([score, *places, *rest[2:]], dim=-1)

    @staticmethod
    def answers(columns: Tensor) -> Tensor:
        score, places, in_line, direction = columns.split([1, 6, 1, 4], dim=-1)
        return torch.cat([score.sigmoid(), places, in_line.sigmoid(), direction.softmax(-1)], -1)

    def losses(self, columns: Tensor, truth: Tensor) -> dict[str, Tensor]:
        """``truth`` is (S, C, 9). Its score, line and direction are classes, or -1 if unknown."""
        on_text, known = truth[..., Column.SCORE] > 0, truth[..., Column.SCORE] >= 0
        found, true = columns[on_text], truth[on_text]  # (columns on a text, numbers)
        ends, sides = slice(Column.START, Column.TOP), slice(Column.TOP, Column.START_SLANT)
        slants = slice(Column.START_SLANT, Column.IN_LINE)
        iou = interval_iou(found[:, ends], true[:, ends]) * interval_iou(
            found[:, sides], true[:, sides]
        )

        # A column is asked to be exact about an end as far as it is near to it.
        centres = self.centres.expand_as(on_text)[on_text, None]
        reach = (true[:, ends] - centres).abs() + 2 * _OVERHANG
        misfit = (
            0.5 * ((found[:, ends] - true[:, ends]).abs() / reach).sum(-1)
            + 2 * (found[:, sides] - true[:, sides]).abs().sum(-1)
            + 0.25 * ((found[:, slants] - true[:, slants]).abs() / reach).sum(-1)
            + (1 - iou)
        )
        # A short word has few columns, and shouldn't count for much less than a long one.
        shares = true[:, ends].diff()[:, 0].clamp(0.1, 1).rsqrt()
        quality = torch.zeros_like(on_text, dtype=iou.dtype)
        quality[on_text] = (2 * iou.detach() - 0.6).clamp(0, 1)
        weights = known.float().masked_scatter(on_text, 0.75 * shares)

        def entropy(index: int, labels: Tensor, weights: Tensor) -> Tensor:
            return F.binary_cross_entropy_with_logits(columns[..., index], labels, weights)

        in_line, direction = truth[..., Column.IN_LINE], truth[..., Column.DIRECTION].long()
        turned = F.cross_entropy(
            columns[..., Column.DIRECTION :].transpose(1, 2),
            direction,
            ignore_index=-1,
            reduction="sum",
        )
        return {
            "loss_look_score": 3 * entropy(Column.SCORE, quality, weights),
            "loss_look_shape": 1.5 * (misfit * shares).sum() / on_text.numel(),
            "loss_look_line": entropy(Column.IN_LINE, in_line.clamp(min=0), (in_line >= 0).float()),
            "loss_look_direction": 0.3 * turned / on_text.numel(),
        }
