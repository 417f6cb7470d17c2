"""From a command's files and folders to a stream of decoded photos."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..images import IMAGE_SUFFIXES, Photo, read_photo

OUTPUT_MARK = ".pbformer-output"
"""A folder that holds this file holds pictures that we made, and isn't searched for photos."""

# Phones' own formats can't be decoded. They are found all the same, to be reported and not missed.
_PHOTO_SUFFIXES = (*IMAGE_SUFFIXES, ".heic", ".heif", ".avif")
_DECODED_AHEAD = 2


@dataclass(frozen=True)
class Source:
    """A photo to be read.

    Attributes:
        path: As the user would write it.
        name: Its path below the deepest folder that holds all the inputs. No other photo has it.
    """

    path: Path
    name: Path


def find_photos(inputs: Sequence[Path]) -> Iterator[Source | UserError]:
    """Each input in turn, a folder as the photos below it in order of name, one folder at a time.

    What can't be searched is yielded as an error, so that the rest can go on.
    """
    places = [_place(path) for path in inputs]
    folders = [p if path.is_dir() else p[:-1] for path, p in zip(inputs, places, strict=True)]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071, as these are tuples of parts
    for path, place in zip(inputs, places, strict=True):
        source = Source(path, Path(*place[shared:]))
        found = _walk(source, frozenset()) if path.is_dir() else iter([source])
        yield next(found, None) or UserError(f"{path}: no JPEG, PNG, WebP, TIFF or BMP in here")
        yield from found


def decode_ahead(
    sources: Iterable[Source | UserError],
) -> Iterator[tuple[Source, Photo] | UserError]:
    """Decode in order, on other threads, while the caller works on an earlier photo."""
    with ThreadPoolExecutor(_DECODED_AHEAD) as pool:
        waiting: deque[Future[tuple[Source, Photo] | UserError]] = deque()
        for source in sources:
            waiting.append(pool.submit(_decode, source))
            if len(waiting) > _DECODED_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _decode(source: Source | UserError) -> tuple[Source, Photo] | UserError:
    if isinstance(source, UserError):
        return source
    try:
        return source, read_photo(source.path)
    except UserError as error:
        return error


def _place(path: Path) -> tuple[str, ...]:
    """The parts of an absolute path, each fit to name a folder. A linked file keeps its name."""
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    return (whole.drive.strip(":\\"), *whole.parts[1:])


def _walk(folder: Source, ancestors: frozenset[Path]) -> Iterator[Source | UserError]:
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
            yield from _walk(source, ancestors | {real})
        elif name.lower().endswith(_PHOTO_SUFFIXES):
            yield source


def _by_number(name: str) -> tuple[str, str]:
    """A sort key that puts page2 before page10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
