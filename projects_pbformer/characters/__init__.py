"""Characters and their parts, by part-based tree-structured models.

``hog`` and ``pyramid`` make features, ``model`` scores parts on them, ``inference`` joins parts
into trees, ``detection`` picks the peaks, and ``sequence`` strings them into a word. ``reading``
chooses the levels of a band to do that on.
"""

from .finder import CharacterFinder
from .model import CharacterModel

__all__ = ["CharacterFinder", "CharacterModel"]
