"""Finding the images and documents among a command's files and folders."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import UserError
from ..images import IMAGE_SUFFIXES

OUTPUT_MARK = ".pbformer-output"
"""A folder that holds this file holds pictures that we made, and isn't searched for photos."""

INPUT_SUFFIXES = (*IMAGE_SUFFIXES, ".pdf")
STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Source:
    """A file to be read, or one page of it.

    Attributes:
        path: As the user would write it.
        name: Its path below the deepest folder that holds all the inputs. No other file has it.
        page: Counted from 1, in a file of several.
    """

    path: Path
    name: Path
    page: int | None = None

    @property
    def is_standard_input(self) -> bool:
        return self.path == STANDARD_INPUT

    @property
    def is_file(self) -> bool:
        return not self.is_standard_input and self.path.is_file()

    @property
    def is_pipe(self) -> bool:
        return self.is_standard_input or (self.path.exists() and not self.path.is_file())

    def at_page(self, page: int | None) -> "Source":
        return replace(self, page=page)

    @property
    def page_name(self) -> Path:
        """What its outputs' names start with, such as ``a.jpg`` or ``scan.pdf_p001``."""
        return Path(f"{self.name}_p{self.page:03}") if self.page else self.name


@dataclass
class Skipped:
    """A count of the files in folders that were passed over for their suffix."""

    count: int = 0
    first: Path | None = None

    def add(self, path: Path) -> None:
        self.count += 1
        self.first = self.first or path

    def summary(self) -> Iterator[str]:
        if self.count:
            others = f" and {self.count - 1:,} more" if self.count > 1 else ""
            files = "1 file" if self.count == 1 else f"{self.count:,} files"
            yield f"note: skipped {files} with no image's or PDF's suffix: {self.first}{others}"


def find_photos(
    inputs: Sequence[Path], skipped: Skipped | None = None
) -> Iterator[Source | UserError]:
    """Each input in turn, a folder as the photos below it in order of name, one folder at a time.

    What can't be searched is yielded as an error, so that the rest can go on.
    """
    places = [_place(path) for path in inputs]
    folders = [p if path.is_dir() else p[:-1] for path, p in zip(inputs, places, strict=True)]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071, as these are tuples of parts
    for path, place in zip(inputs, places, strict=True):
        if path == STANDARD_INPUT:
            yield Source(path, Path("stdin"))
            continue
        source = Source(path, Path(*place[shared:]))
        found = (
            _walk(source, frozenset(), skipped or Skipped()) if path.is_dir() else iter([source])
        )
        yield next(found, None) or UserError(f"{path}: no images or PDFs in here")
        yield from found


def _place(path: Path) -> tuple[str, ...]:
    """The parts of an absolute path, each fit to name a folder. A linked file keeps its name."""
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    return (whole.drive.strip(":\\"), *whole.parts[1:])


def _walk(
    folder: Source, ancestors: frozenset[Path], skipped: Skipped
) -> Iterator[Source | UserError]:
    real = folder.path.resolve()
    if real in ancestors:  # a link that leads back up
        return
    try:
        with os.scandir(folder.path) as entries:
            listing = [(entry.name, entry.is_dir()) for entry in entries]
    except OSError as error:
        yield UserError(f"{folder.path}: {error.strerror}")
        return
    if ancestors and (OUTPUT_MARK, False) in listing:
        return
    for name, is_folder in sorted(listing, key=lambda entry: _by_number(entry[0])):
        if name.startswith(".") or name == "__MACOSX":
            continue
        source = Source(folder.path / name, folder.name / name)
        if is_folder:
            yield from _walk(source, ancestors | {real}, skipped)
        elif name.lower().endswith(INPUT_SUFFIXES):
            yield source
        else:
            skipped.add(source.path)


def _by_number(name: str) -> tuple[str, str]:
    """A sort key that puts page2 before page10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
