"""Pictures of curved text, with exact labels.

Glyphs stay vector outlines until they are in place, so one transform moves both the ink and its
labels: ``text`` chooses words, ``typography`` shapes and bends them, ``street`` and ``sheets`` lay
them out and paint them, and ``wear`` photographs or scans the result.
"""

from .synthesizer import Sample, Synthesizer
from .typography.fonts import bundled_fonts, find_fonts
from .typography.lettering import Character, Inscription

__all__ = ["Character", "Inscription", "Sample", "Synthesizer", "bundled_fonts", "find_fonts"]
