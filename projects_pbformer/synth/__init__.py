"""Pictures of curved text, with exact labels.

Glyphs stay vector outlines until they are in place, so one transform moves both the ink and its
labels: ``typeface`` shapes a word, ``lettering`` bends a line, ``signs`` stacks lines, ``placing``
finds them room, and ``painting`` fills them in. Documents and screens are laid out on a ``sheet``.
"""

from .fonts import bundled_fonts, find_fonts
from .lettering import Character, Inscription
from .synthesizer import Sample, Synthesizer

__all__ = ["Character", "Inscription", "Sample", "Synthesizer", "bundled_fonts", "find_fonts"]
