"""Font files: the openly licensed ones that are installed with the package, and a user's."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from ...labels.files import files_under
from ..inputs import expand
from .typeface import is_font

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")

# Each is a dependency, fontpkg-NAME.
_TRAINING_FAMILIES = (
    "arimo",
    "cinzel",
    "dancing_script",
    "inconsolata",
    "lobster",
    "luckiest_guy",
    "montserrat",
    "oswald",
    "permanent_marker",
    "playfair_display",
    "pt_serif",
    "roboto",
    "roboto_slab",
)
_HELD_OUT_FAMILIES = ("arvo", "cabin", "fjalla_one", "lora", "oleo_script")
_SYSTEM_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
)


def bundled_fonts(held_out: bool = False) -> list[Path]:
    """The font files to train on, or those of other families that are kept for testing.

    A file with axes in its name, like ``Montserrat[wght].ttf``, is a variable font: set its
    weight, since its default may be a hairline. Cinzel, Luckiest Guy and Permanent Marker draw
    small letters as capitals.
    """
    families = _HELD_OUT_FAMILIES if held_out else _TRAINING_FAMILIES
    folders = [Path(str(files(f"fontpkg_{family}"))) for family in families]
    return [path for folder in folders for path in sorted(folder.rglob("*.ttf"))]


def installed_fonts() -> list[Path]:
    """The bundled fonts to train on, and the system's."""
    folders = (Path(folder).expanduser() for folder in _SYSTEM_FOLDERS)
    found = (files_under(each, frozenset(FONT_SUFFIXES)) for each in folders if each.is_dir())
    return [*bundled_fonts(), *(font for fonts in found for font in fonts if is_font(font))]


def find_fonts(paths: Iterable[Path | str]) -> list[Path]:
    """The files that are named, and the fonts at any depth in the folders that are."""
    return expand(paths, FONT_SUFFIXES)
