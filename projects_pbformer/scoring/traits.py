"""What makes a text hard to find: its size and its bend."""

import numpy as np

from ..geometry import Points, four_sides, region, resample
from ..geometry.polygons import as_complex


def relative_size(polygon: Points, width: float, height: float) -> float:
    """The longer side of a polygon's bounding box, as a share of its photo's longer side."""
    return float(np.ptp(polygon, axis=0).max()) / max(width, height) if len(polygon) else 0.0


def curvature(polygon: Points) -> float:
    """The degrees through which a text's centre line bends: 0 if straight, 180 for a half circle.

    This is the angle of the circular arc that has the line's ends and strays as far from its chord.
    """
    if len(polygon) <= 4 or region(polygon).is_empty:
        return 0.0
    top, bottom, left, right = as_complex(resample(four_sides(polygon), 25))
    centre = max((top + bottom) / 2, (left + right) / 2, key=lambda line: abs(np.diff(line)).sum())
    chord = centre[-1] - centre[0]
    sagitta = abs(((centre - centre[0]) * np.exp(-1j * np.angle(chord))).imag).max()
    return float(np.degrees(4 * np.arctan2(2 * sagitta, abs(chord))))
