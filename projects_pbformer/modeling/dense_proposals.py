"""The fast recipe's queries: every cell proposes a text, and the local peaks go on.

Hungarian matching trains one query for each text, which is why DETR needs so many epochs. Here all
the cells near a text's centre learn it, on the levels that suit its size, from the first step.
"""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import PRIOR_LOGIT, Output
from .losses import SetCriterion
from .queries import QuerySource
from .registries import QUERIES_REGISTRY
from .shapes import area, axes
from .structures import Predictions, Pyramid, Queries, Targets, flatten, take

FAINTEST_LOGIT = -2.2
"""A proposal that scores under 0.1 is no rival of any other, and isn't decoded at test time."""

FEWEST_QUERIES = 12

_FIRST_SIDE = 36  # pixels; where a shape starts on the finest level
_CELLS_ACROSS = 4.5  # a text suits the level where the root of its area is this many cells
_LEVEL_SPREAD = 0.6  # in octaves
_CENTRE_SPREAD = 0.17  # in widths and heights of the text
_LEAST_SPREAD = 0.35  # in cells
_CELLS_PER_TEXT = 10  # that learn its shape


@QUERIES_REGISTRY.register()
class DenseProposals(QuerySource):
    """At test time there are as many queries as peaks, so a dense page loses no words to a cap."""

    def build(self, width: int) -> None:
        self.tower = nn.Sequential(nn.Conv2d(width, width, 3, padding=1), nn.ReLU())
        self.score = Output(width, 1, PRIOR_LOGIT)
        self.deltas = Output(width, 2 + self.shape.size)

    def forward(self, pyramid: Pyramid) -> Queries:
        maps = [self.tower(level).permute(0, 2, 3, 1) for level in pyramid.maps]  # (B, h, w, C)
        scores = [self.score(level).permute(0, 3, 1, 2) for level in maps]
        tokens = torch.cat([level.flatten(1, 2) for level in maps], dim=1)  # (B, N, C)
        logits = flatten(scores)[..., 0]  # (B, N)

        # Cells that aren't peaks sort last. They fill up a batch's count, and are nobody's rivals.
        tops = flatten([F.max_pool2d(level.detach(), 3, 1, padding=1) for level in scores])[..., 0]
        peaks = torch.where(logits >= tops, logits, logits.clamp(max=FAINTEST_LOGIT) - 5).detach()
        best_logits, best = peaks.topk(self._query_count(peaks, pyramid))  # (B, Q)

        centres = pyramid.unit_centres() * pyramid.canvas  # (N, 2)
        sides = _FIRST_SIDE * 2.0 ** pyramid.levels()  # (N,)
        content = take(tokens, best)
        guess = Predictions(best_logits, self._shapes(content, centres[best], sides[best]).detach())
        if not self.training:
            return Queries(content, guess)
        proposals = Predictions(logits, self._shapes(tokens, centres, sides))
        return Queries(content, guess, proposals=proposals)

    def _shapes(self, tokens: Tensor, centres: Tensor, sides: Tensor) -> Tensor:
        """A shape is predicted relative to its cell, and in units of its own width and height."""
        log_size, deltas = self.deltas(tokens).split([2, self.shape.size], dim=-1)
        sizes = sides[..., None] * log_size.clamp(-4, 4).exp()
        return self.shape.place(centres, sizes, deltas)

    def _query_count(self, peaks: Tensor, pyramid: Pyramid) -> int:
        if self.training:
            count = self.count * pyramid.pixels // 640**2
            return min(max(count, FEWEST_QUERIES), peaks.shape[1])
        count = cast(int, (peaks > FAINTEST_LOGIT).sum(1).max().clamp(min=FEWEST_QUERIES).item())
        torch._check(count >= FEWEST_QUERIES)  # for torch.export and torch.compile
        torch._check(count <= peaks.shape[1])
        return count

    def losses(
        self, proposals: Predictions, pyramid: Pyramid, targets: Targets, criterion: SetCriterion
    ) -> dict[str, Tensor]:
        centres = pyramid.unit_centres() * pyramid.canvas
        # One row for each true text of the batch: padding to a page's count would cost a lot.
        images, slots = targets.real.nonzero_static(size=sum(targets.counts)).T
        sides = targets.sides[images, slots]
        heat = self._heat(sides[:, 0], centres, _strides(pyramid))  # (T, N)
        hottest = heat.new_zeros(len(targets.counts), len(centres))
        hottest.scatter_reduce_(0, images[:, None].expand_as(heat), heat, "amax")
        counted = ~targets.is_ignored(centres.expand(len(hottest), -1, -1)) | (hottest > 0.1)

        # A cell learns the shape of the one text that is hottest there.
        shares, cells = (heat * (heat == hottest[images])).topk(_CELLS_PER_TEXT)
        shares = F.normalize(shares, p=1, dim=-1, eps=0.1) * targets.weights[images]
        params = proposals.params[images[:, None], cells]  # (T, _CELLS_PER_TEXT, P)
        misfit, _ = criterion.misfit(params, sides[:, None], pyramid.canvas)
        scores = criterion.focal_loss(proposals.logits, hottest) * counted * targets.weights
        return {"score": scores.sum(), "shape": (misfit * shares).sum()}

    @torch.no_grad()
    def _heat(self, sides: Tensor, centres: Tensor, strides: Tensor) -> Tensor:
        """(T, N): a Gaussian over position and level around each text. Its best cell has 1."""
        # Its covariance follows the text's axes, and is never too narrow to reach a cell.
        across, down = (_CENTRE_SPREAD * axes(sides)).unbind(-2)  # (T, 2)
        xx, yy = (across**2 + down**2)[..., None].unbind(-2)  # (T, 1)
        xy = (across.prod(-1) + down.prod(-1))[..., None]
        xx, yy = xx + (_LEAST_SPREAD * strides) ** 2, yy + (_LEAST_SPREAD * strides) ** 2  # (T, N)
        x, y = (centres.T - self.shape.middle(sides)[..., None]).unbind(-2)
        distance = (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy)  # Mahalanobis

        best_stride = (area(sides).sqrt() / _CELLS_ACROSS).clamp(strides[0], strides[-1])
        octaves = best_stride.log2()[..., None] - strides.log2()
        energy = (distance + (octaves / _LEVEL_SPREAD) ** 2) / 2
        return (energy.amin(-1, keepdim=True) - energy).clamp(min=-30).exp()


def _strides(pyramid: Pyramid) -> Tensor:
    """(N,): the side of each cell in pixels. A fusion that enlarges its levels makes it less."""
    return pyramid.canvas[0] / pyramid.sizes()[0][1] * 2.0 ** pyramid.levels()
