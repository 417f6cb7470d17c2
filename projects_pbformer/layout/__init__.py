"""From words to lines, columns and rows, as pure functions of their rails.

Points are complex numbers in here, so that a turn is a product: ``1j`` is a quarter turn clockwise
on screen. Lengths are mostly in text heights, so nothing depends on the image's scale.
"""

from .ends import run_on
from .lines import Lines, find_lines
from .links import link_words
from .order import rows_in_order
from .outlines import line_rails

__all__ = ["Lines", "find_lines", "line_rails", "link_words", "rows_in_order", "run_on"]
