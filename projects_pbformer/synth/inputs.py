"""From the files and folders that a user names to files."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import UserError
from ..labels.files import files_under


def expand(paths: Iterable[Path | str], suffixes: tuple[str, ...]) -> list[Path]:
    """The files that are named, and those with these suffixes in the folders that are."""
    found = []
    for path in map(Path, paths):
        files = files_under(path, frozenset(suffixes)) if path.is_dir() else [path]
        if not files:
            raise UserError(f"{path}: holds no {', '.join(suffixes)} files")
        found += files
    return found
