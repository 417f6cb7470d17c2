"""Plain polygons: their direction, their repair and their overlap."""

import numpy as np
import shapely
from numpy.typing import NDArray

Points = NDArray[np.float64]
"""An array whose last axis is ``(x, y)``."""


def as_complex(points: Points) -> NDArray[np.complex128]:
    """Points as the numbers ``x + iy``, with which a rotation is a product."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128)[..., 0]


def as_points(numbers: NDArray[np.complex128]) -> Points:
    """The inverse of :func:`as_complex`."""
    return np.ascontiguousarray(numbers).view(np.float64).reshape(*numbers.shape, 2)


def signed_area(polygon: Points) -> float:
    """The area of an (N, 2) polygon: positive if it runs clockwise on screen."""
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def clockwise(polygon: Points) -> Points:
    """The same polygon, running clockwise on screen."""
    return polygon if signed_area(polygon) >= 0 else polygon[::-1]


def resample(lines: Points, points: int, steps: NDArray[np.float64] | None = None) -> Points:
    """Evenly spaced points, (..., points, 2), along (..., M, 2) polylines.

    Args:
        steps: (..., M - 1), what each segment counts for. By default, its length.
    """
    if not lines.size:
        return np.empty((*lines.shape[:-2], points, 2))
    if steps is None:
        steps = np.linalg.norm(np.diff(lines, axis=-2), axis=-1)
    walked = np.zeros((lines.size // (2 * lines.shape[-2]), lines.shape[-2]))
    walked[:, 1:] = (steps.reshape(len(walked), -1) + 1e-300).cumsum(axis=1)
    # Each line takes its own stretch of one axis, so that one interpolation serves them all.
    starts = 2.0 * np.arange(len(walked))[:, None]
    known, wanted = starts + walked / walked[:, -1:], starts + np.linspace(0, 1, points)
    found = np.interp(wanted, known.ravel(), as_complex(lines).ravel())
    return as_points(found).reshape(*lines.shape[:-2], points, 2)


def region(polygon: Points) -> shapely.Geometry:
    """All that a polygon encloses, as valid geometry: both lobes of a bow tie, none of a line."""
    if len(polygon) < 3:
        return shapely.Polygon()
    shape = shapely.polygons(polygon)
    if shape.is_valid:
        return shape
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def valid_outline(polygon: Points, tolerance: float = 0.0) -> Points:
    """The rim of a polygon's largest piece: simple, clockwise, and empty if there is no area.

    Points that lie within ``tolerance`` of the line between their neighbours are left out.
    """
    shape = region(polygon)
    if shape.is_empty:
        return np.empty((0, 2))
    if not isinstance(shape, shapely.Polygon) or shape.interiors:
        shape = shapely.Polygon(max(shapely.get_parts(shape), key=shapely.area).exterior)
    return clockwise(shapely.get_coordinates(shape.simplify(tolerance))[:-1])


def thickness(polygon: Points) -> float:
    """Twice the area over the perimeter: near a long word's height, however it bends or turns."""
    shape = region(polygon)
    return 2 * shape.area / shape.length if shape.length else 0.0


def iou(first: Points, second: Points) -> float:
    """Intersection over union of two polygons."""
    a, b = region(first), region(second)
    shared = a.intersection(b).area
    return shared / (a.area + b.area - shared) if shared else 0.0
