"""Section 3.3's losses, and the fast recipe's additions to them."""

import math
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import UserError
from .matcher import focal_cost, hungarian_match
from .shapes import Shape, area, outward_normals
from .structures import Predictions, Targets, take

_LEAST_OVERLAP = 0.1  # a query that overlaps its text less than this can't see how to reach it
_FAR_COST = 1e4


def focal_loss(logits: Tensor, labels: Tensor, alpha: float, gamma: float) -> Tensor:
    """Eq. 12 without lambda. Labels between 0 and 1 are allowed."""
    entropy = F.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    balance = alpha * labels + (1 - alpha) * (1 - labels)
    return balance * (labels - logits.sigmoid()).abs() ** gamma * entropy


def estimate_iou(predicted: Tensor, true: Tensor) -> Tensor:
    """A differentiable IoU of (..., 4, K, 2) sides, from the area that each gains or loses.

    It is exact for one box inside another, and close wherever the sides roughly correspond.
    """
    errors = predicted - true
    swept = ((errors[..., 1:, :] + errors[..., :-1, :]) * outward_normals(true)).sum(-1) / 2
    swept = (swept / area(true)[..., None, None]).unflatten(-2, (2, 2)).flatten(-2)
    gained, lost = swept.relu().sum(-1), (-swept).relu().sum(-1)  # for each pair of opposite sides
    in_height, in_width = ((1 - lost).relu() / (1 + gained)).unbind(-1)
    return in_height * in_width


class SetCriterion(nn.Module):
    """Eq. 11: match predictions to texts, then score the matches' shapes and everything's class.

    See ``MODEL.PB_LOSS`` for the arguments.
    """

    @configurable
    def __init__(
        self,
        *,
        shape: Shape,
        focal_weight: float,
        focal_alpha: float,
        focal_gamma: float,
        fit_weight: float,
        fit_unit: str,
        either_naming: bool,
        overlap_weight: float,
        score_by_overlap: bool,
        duplicate_weight: float,
        crowd: int,
    ) -> None:
        super().__init__()
        if fit_unit not in ("image", "text"):
            raise UserError(f"MODEL.PB_LOSS.FIT_UNIT is {fit_unit!r}, not 'image' or 'text'")
        self.shape = shape
        self.focal_weight = focal_weight
        self.focal = focal_alpha, focal_gamma
        self.fit_weight = fit_weight
        self.fit_unit = fit_unit
        self.namings = 2 if either_naming else 1
        self.overlap_weight = overlap_weight
        self.score_by_overlap = score_by_overlap
        self.duplicate_weight = duplicate_weight
        self.crowd = crowd

    @classmethod
    def from_config(cls, cfg: CfgNode, shape: Shape) -> dict[str, Any]:
        own = {key: value for key, value in cfg.MODEL.PB_LOSS.items() if key != "MASK_WEIGHT"}
        return {"shape": shape} | {key.lower(): value for key, value in own.items()}

    def focal_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return self.focal_weight * focal_loss(logits, labels, *self.focal)

    def fit_losses(self, params: Tensor, sides: Tensor, canvas: Tensor) -> Tensor:
        """Eq. 9 between (..., P) predictions and each naming of (..., 2, 4, K, 2) true sides."""
        sides = sides[..., : self.namings, :, :, :]
        unit = canvas if self.fit_unit == "image" else area(sides).sqrt()[..., None]
        return self.fit_weight * (self.shape.errors(params[..., None, :], sides) / unit).sum(-1)

    def misfit(self, params: Tensor, sides: Tensor, canvas: Tensor) -> tuple[Tensor, Tensor]:
        """The whole loss of a shape, and its estimated IoU, under the naming that suits it."""
        fit, naming = self.fit_losses(params, sides, canvas).min(dim=-1)
        first, second = sides.unbind(-4)
        sides = torch.where(naming[..., None, None, None] == 0, first, second)
        iou = estimate_iou(self.shape.sample(params), sides)
        return fit + self.overlap_weight * (1 - iou), iou

    @torch.no_grad()
    def match(
        self, predictions: Predictions, targets: Targets, canvas: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Eq. 8. For each query, (B, Q): whether it is matched, and its text or the nearest."""
        fits = self._fit_costs(predictions.params, targets, canvas)
        class_costs = self.focal_weight * focal_cost(predictions.logits, *self.focal)
        texts = hungarian_match(fits + class_costs[..., None], targets.counts)
        return texts >= 0, torch.where(texts >= 0, texts, fits.argmin(-1))

    def _fit_costs(self, params: Tensor, targets: Targets, canvas: Tensor) -> Tensor:
        """(B, Q, T). In a crowd, a query is compared only with the texts near to it."""
        compared = targets.real[:, None].expand(-1, params.shape[1], -1)
        costs = torch.where(compared, _FAR_COST, math.inf)
        if 0 < self.crowd < targets.slots:
            found, true = map(
                self.shape.middle, (self.shape.sample(params), targets.sides[:, :, 0])
            )
            distances = torch.cdist(found, true).masked_fill(~compared, math.inf)
            near = distances.topk(self.crowd, largest=False).indices
            compared = compared & torch.zeros_like(compared).scatter(2, near, True)
        pairs = params.shape[1] * sum(min(count, self.crowd or count) for count in targets.counts)
        image, query, text = compared.nonzero_static(size=pairs).T
        fits = self.fit_losses(params[image, query], targets.sides[image, text], canvas)
        costs[image, query, text] = fits.amin(-1)
        return costs

    def forward(
        self, predictions: Predictions, targets: Targets, canvas: Tensor
    ) -> dict[str, Tensor]:
        """Sums over the batch, not yet divided by its number of texts."""
        matched, texts = self.match(predictions, targets, canvas)
        misfit, iou = self.misfit(predictions.params, take(targets.sides, texts), canvas)
        learners = matched.float()
        if self.duplicate_weight:
            near = (iou > _LEAST_OVERLAP) & take(targets.real, texts)
            duplicates = (near & ~matched) * self.duplicate_weight
            if self.crowd:  # together, a text's duplicates count no more than its match
                totals = duplicates.new_zeros(len(texts), targets.slots)
                duplicates /= take(totals.scatter_add(1, texts, duplicates), texts).clamp(min=1)
            learners = near * matched + duplicates

        # A detection counts from an IoU of 0.5, so that is where its score should be undecided.
        quality = (2 * iou.detach() - 0.5).clamp(0, 1) if self.score_by_overlap else 1.0
        middles = self.shape.middle(self.shape.sample(predictions.params.detach()))
        counted = (matched | ~targets.is_ignored(middles)) * targets.weights
        return {
            "score": (self.focal_loss(predictions.logits, matched * quality) * counted).sum(),
            "shape": (misfit * learners * targets.weights).sum(),
        }
