"""From words to lines, columns and rows, as pure functions of their rails.

Points are complex numbers in here, so that a turn is a product: ``1j`` is a quarter turn clockwise
on screen. Lengths are mostly in text heights, so nothing depends on the image's scale.
"""

from .lines import Lines
from .links import link_words
from .order import rows_in_order
from .orientation import upright
from .outlines import LINE_POINTS, line_rails

__all__ = ["LINE_POINTS", "Lines", "line_rails", "link_words", "rows_in_order", "upright"]
