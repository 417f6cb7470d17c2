"""How a few numbers describe a text's outline: the band, and its rivals in Table 3.

In all of them the points of the four sides are a linear function of the numbers. So a shape is
little more than that matrix, and placing, fitting and correcting one are the same code for all.
Sides are (..., 4, K, 2): top, bottom, left and right, as in :mod:`projects_pbformer.geometry`.
"""

from collections.abc import Sequence
from math import comb
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from ..geometry.band import sampling_matrix
from .layers import full_precision
from .registries import SHAPE_REGISTRY


def axes(sides: Tensor) -> Tensor:
    """(..., 2, 2): the vectors from a text's left to its right, and from its top to its bottom."""
    top, bottom, left, right = sides.mean(dim=-2).unbind(-2)
    return torch.stack([right - left, bottom - top], dim=-2)


def outward_normals(sides: Tensor) -> Tensor:
    """(..., 4, K - 1, 2): for each step along a side, a normal as long as the step."""
    top, bottom, left, right = sides.diff(dim=-2).unbind(-3)
    x, y = torch.stack([top, -bottom, -left, right], dim=-3).unbind(-1)
    return torch.stack([y, -x], dim=-1)


def area(sides: Tensor) -> Tensor:
    """The area within sides that meet at their corners, and at least one pixel."""
    offsets = sides[..., 1:, :] - sides[..., :1, :1, :]
    return ((offsets * outward_normals(sides)).sum((-3, -2, -1)) / 2).clamp(min=1)


def polyline_matrix(positions: Tensor, points: int) -> Tensor:
    """(len(positions), points): places in 0..1 along a polyline, or straight on past its ends."""
    steps = positions * (points - 1)
    before = steps.floor().clamp(0, points - 2).long()
    identity = torch.eye(points)
    return identity[before].lerp(identity[before + 1], (steps - before)[:, None])


def patch_matrix(columns: Sequence[float], rows: Sequence[float], points: int) -> Tensor:
    """(rows * columns, 4 * points): a grid that bends with all four sides, by Coons' formula."""
    u, v = (
        p.flatten()
        for p in torch.meshgrid(torch.tensor(columns), torch.tensor(rows), indexing="xy")
    )
    along, down = polyline_matrix(u, points), polyline_matrix(v, points)
    chord = polyline_matrix(u, 2) @ torch.eye(points)[[0, -1]]
    u, v = u[:, None], v[:, None]
    return torch.cat([(1 - v) * (along - chord), v * (along - chord), (1 - u) * down, u * down], 1)


class Shape(nn.Module):
    """A subclass gives :meth:`matrix`. By default its loss compares the numbers themselves.

    Args:
        points: K, the points a side.
        order: The order of a band's polynomials. Other shapes may ignore it.
    """

    sampler: Tensor  # (P, 4 * K * 2)
    fitter: Tensor  # (4 * K * 2, P)
    unit_box: Tensor  # (P,) a square of side 1 around the origin
    shift: Tensor  # (2, P) how the numbers change when the outline moves along x or y
    axis: Tensor  # (2, P) whether each number is measured along x or along y
    centre: Tensor  # (4 * K,)

    @configurable
    def __init__(self, *, points: int, order: int) -> None:
        super().__init__()
        self.points = points
        self.order = order
        matrix = self.matrix().double()
        self.size = matrix.shape[-1]
        fitter = torch.linalg.pinv(matrix.flatten(0, 2)).T.float()
        t, edge = torch.linspace(-0.5, 0.5, points), torch.full((points,), 0.5)
        box = torch.stack(
            [torch.stack(s, 1) for s in ((t, -edge), (t, edge), (-edge, t), (edge, t))]
        )
        for name, value in {
            "sampler": matrix.flatten(0, 2).T.float(),
            "fitter": fitter,
            "unit_box": box.flatten() @ fitter,
            "shift": torch.eye(2).repeat(1, 4 * points) @ fitter,
            "axis": (matrix.abs().sum((0, 1)) > 0).float(),
            "centre": patch_matrix([0.5], [0.5], points)[0],
        }.items():
            self.register_buffer(name, value.contiguous(), persistent=False)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {"points": cfg.MODEL.SHAPE.POINTS, "order": cfg.MODEL.SHAPE.ORDER}

    def matrix(self) -> Tensor:
        """(4, K, 2, P): the sides' points as a linear function of the P numbers."""
        raise NotImplementedError

    @property
    def band_order(self) -> int | None:
        """The order of the polynomials, if this shape can be written as Eq. 3."""
        return None

    def orient(self, sides: Tensor) -> Tensor:
        """Rename true sides into those that this shape should predict."""
        return sides

    def errors(self, params: Tensor, sides: Tensor) -> Tensor:
        """(..., 2): the L1 loss along x and along y, scaled as if it summed over all 4K points."""
        return (params - self.fit(sides)).abs() @ self.axis.T * (8 * self.points / self.size)

    def sample(self, params: Tensor) -> Tensor:
        with full_precision(params):
            return (params @ self.sampler).unflatten(-1, (4, self.points, 2))

    def fit(self, sides: Tensor) -> Tensor:
        """The numbers whose sides are nearest to these, by least squares."""
        with full_precision(sides):
            return sides.flatten(-3) @ self.fitter

    def middle(self, sides: Tensor) -> Tensor:
        """(..., 2): a text's centre. It lies on the text, even on an arch."""
        return (self.centre[:, None] * sides.flatten(-3, -2)).sum(dim=-2)

    def move(self, offset: Tensor, size: Tensor, deltas: Tensor) -> Tensor:
        """The change of numbers for an ``offset``, and for ``deltas`` in units of ``size``."""
        with full_precision(offset):
            return offset @ self.shift + size @ self.axis * deltas

    def place(self, centre: Tensor, size: Tensor, deltas: Tensor | float = 0.0) -> Tensor:
        """A box of this (..., 2) centre and size, bent by ``deltas`` in units of that size."""
        return self.move(centre, size, self.unit_box + deltas)

    def correct(self, params: Tensor, deltas: Tensor) -> Tensor:
        """Apply ``deltas`` along the text's own axes, so that they mean the same at any slant."""
        with full_precision(params):
            moves = self.sample(deltas) @ axes(self.sample(params))[..., None, :, :]
            return params + self.fit(moves)


@SHAPE_REGISTRY.register()
class PolynomialBand(Shape):
    """The paper's band, as the numbers of :class:`projects_pbformer.geometry.Band`."""

    def matrix(self) -> Tensor:
        sides = torch.tensor(sampling_matrix(self.order, self.points)).flatten(1, 2)
        return torch.block_diag(*sides).view(4, self.points, 2, -1)

    @property
    def band_order(self) -> int:
        return self.order

    def errors(self, params: Tensor, sides: Tensor) -> Tensor:
        """Eq. 7, the shape-constrained loss: Eq. 6's points against the true ones."""
        return (self.sample(params) - sides).abs().sum((-3, -2))


@SHAPE_REGISTRY.register()
class UnconstrainedBand(PolynomialBand):
    """The same band, trained with the loss that Section 3.3 argues against."""

    def errors(self, params: Tensor, sides: Tensor) -> Tensor:
        """Eq. 5: each polynomial at the *true* positions, and its domain on its own."""
        curves = params.unflatten(-1, (4, -1))
        along_x = self._errors(curves[..., :2, :], sides[..., :2, :, :], free=0)
        return along_x + self._errors(curves[..., 2:, :], sides[..., 2:, :, :], free=1).flip(-1)

    def _errors(self, curves: Tensor, sides: Tensor, free: int) -> Tensor:
        x, y = sides[..., free], sides[..., 1 - free]
        e0, e1, y0, y1 = (curves[..., i, None] for i in (free, 2 + free, 1 - free, 3 - free))
        # A polynomial explodes far outside a narrow domain, so go on for one more domain at most.
        t = ((x - e0) / torch.where((e1 - e0).abs() < 1, 1, e1 - e0)).clamp(-1, 2)
        bulge = sum(curves[..., 4 + k, None] * (2 * t - 1) ** k for k in range(self.order - 1))
        values = y0 + (y1 - y0) * t + 4 * t * (1 - t) * bulge
        domain = (e0 - x[..., :1]).abs() + (e1 - x[..., -1:]).abs()
        return torch.stack([domain.sum((-2, -1)), (values - y).abs().sum((-2, -1))], dim=-1)


class TwoCurves(Shape):
    """Control points for a text's two long sides, whose ends are joined by straight lines."""

    def curve(self, t: Tensor) -> Tensor:
        """(len(t), controls): the weight of each control point at each t in 0..1."""
        raise NotImplementedError

    def matrix(self) -> Tensor:
        t = torch.linspace(0, 1, self.points)
        curve, line = self.curve(t), polyline_matrix(t, 2)
        top, bottom = torch.block_diag(curve, curve).chunk(2)
        left, right = (line @ torch.stack([top[end], bottom[end]]) for end in (0, -1))
        sides = torch.cat([top, bottom, left, right])
        return torch.kron(sides, torch.eye(2)).view(4, self.points, 2, -1)

    def orient(self, sides: Tensor) -> Tensor:
        top, bottom, left, right = sides.unbind(-3)
        turned = torch.stack([right, left, top.flip(-2), bottom.flip(-2)], dim=-3)
        lengths = sides.diff(dim=-2).norm(dim=-1).sum(-1)
        upright = lengths[..., 2:].sum(-1) > lengths[..., :2].sum(-1)
        return torch.where(upright[..., None, None, None], turned, sides)


@SHAPE_REGISTRY.register()
class PolygonPoints(TwoCurves):
    """A polygon of 16 points."""

    def curve(self, t: Tensor) -> Tensor:
        return polyline_matrix(t, 8)


@SHAPE_REGISTRY.register()
class BezierCurves(TwoCurves):
    """Two cubic Bezier curves (Eq. 13), whose true control points are fitted by least squares."""

    def curve(self, t: Tensor) -> Tensor:
        return torch.stack([comb(3, j) * t**j * (1 - t) ** (3 - j) for j in range(4)], dim=1)
