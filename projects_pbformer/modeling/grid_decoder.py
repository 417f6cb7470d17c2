"""The fast recipe's decoder: each query reads a grid laid over its outline, and corrects it.

Shapes, beside the package's:
    G: points in the grid
"""

from typing import Any

from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import AddNorm, FeedForward, Output, full_precision
from .refining import Outlook, RefiningLayer, refine
from .registries import DECODER_REGISTRY
from .rivals import RivalAttention
from .shapes import Shape, patch_matrix
from .structures import Predictions, Pyramid, Queries

_WIDTH = 128
_SAMPLED_WIDTH = 40
# In 0..1 of the text. The outer points look past its edges.
_COLUMNS = (-0.15, 0.0, 0.15, 0.38, 0.62, 0.85, 1.0, 1.15)
_ROWS = (-0.25, 0.1, 0.5, 0.9, 1.25)


class GridLayer(RefiningLayer):
    def __init__(self, shape: Shape, heads: int, hidden: int, dropout: float) -> None:
        super().__init__(shape, patch_matrix(_COLUMNS, _ROWS, shape.points))
        self.read = nn.Linear(len(self.grid) * _SAMPLED_WIDTH, _WIDTH)
        self.describe = nn.Linear(2 * len(self.grid) + 2, _WIDTH)
        self.add_image = AddNorm(_WIDTH, dropout)
        self.digest = FeedForward(_WIDTH, hidden, dropout)
        self.attention = RivalAttention(_WIDTH, heads)
        self.add_others = AddNorm(_WIDTH, dropout)
        self.feedforward = FeedForward(_WIDTH, hidden, dropout)
        self.score = Output(_WIDTH, 1)
        self.deltas = Output(_WIDTH, shape.size)

    def attend(self, content: Tensor, outlook: Outlook, values: Tensor, pyramid: Pyramid) -> Tensor:
        with full_precision(values):
            grid = 2 * outlook.points / pyramid.canvas - 1
            samples = F.grid_sample(values.float(), grid, align_corners=False)  # (B, C, Q, G)
        seen = self.read(samples.permute(0, 2, 3, 1).flatten(2))
        content = self.digest(self.add_image(content, seen + self.describe(outlook.description)))
        return self.feedforward(self.add_others(content, self.attention(content, outlook.rivals)))


@DECODER_REGISTRY.register()
class GridDecoder(nn.Module):
    """Refines the queries' first guesses, reading the finest level."""

    needs_proposals = True

    @configurable
    def __init__(self, *, shape: Shape, layers: int, width: int, **layer: Any) -> None:
        super().__init__()
        self.embed = nn.Linear(width, _WIDTH)
        self.value = nn.Conv2d(width, _SAMPLED_WIDTH, 1)
        self.layers = nn.ModuleList(GridLayer(shape, **layer) for _ in range(layers))

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        head = cfg.MODEL.PB_HEAD
        return {
            "shape": shape,
            "layers": head.DECODER_LAYERS,
            "width": cfg.MODEL.FUSION.WIDTH,
            "heads": head.HEADS,
            "hidden": head.FEEDFORWARD,
            "dropout": head.DROPOUT,
        }

    def forward(self, queries: Queries, pyramid: Pyramid) -> list[Predictions]:
        content, values = self.embed(queries.content), self.value(pyramid.maps[0])
        return refine(self.layers, content, queries.first_guess, values, pyramid)
