"""Which fonts draw which script, and how often."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..typography.fonts import bundled_fonts
from ..typography.typeface import typeface
from .scripts import LATIN, SCRIPTS, Script

_NOT_FOR_TEXT = re.compile("math|symbol|dingbat|dings|emoji|music|barcode", re.IGNORECASE)
# Noto has a family for each of some 150 scripts, and many repeat the same Latin letters.
_NOTO_SCRIPT = re.compile(r"Noto(?!(Sans|Serif)?(Display|Mono)?[-\[._])")


def weighted(fonts: Sequence[Path]) -> list[Path]:
    """Each font, repeated by its share. Half of a family is italic, unlike real text."""
    return [font for font in fonts for _ in range(1 if typeface(font).italic else 4)]


def for_text(fonts: Sequence[Path]) -> list[Path]:
    return [f for f in fonts if not typeface(f).symbolic and not _NOT_FOR_TEXT.search(f.name)]


def cast(fonts: Sequence[Path]) -> dict[str, list[Path]]:
    """Weighted fonts by the name of the script, for each script that has any.

    A few bundled fonts have Cyrillic, Greek or Hebrew, but that alone doesn't ask for them.
    """
    usable = for_text(fonts)
    only_bundled = set(fonts) <= {*bundled_fonts(), *bundled_fonts(held_out=True)}
    scripts = [LATIN] if only_bundled else SCRIPTS
    return {script.name: found for script in scripts if (found := _fonts_for(script, usable))}


def _fonts_for(script: Script, fonts: Sequence[Path]) -> list[Path]:
    able = [font for font in fonts if typeface(font).covers(script.probe)]
    if script is not LATIN:
        return weighted(able)
    own = [font for font in able if not _NOTO_SCRIPT.match(font.name)]
    return weighted(own or able)
