"""From files to a stream of decoded pages."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from ..errors import UserError
from ..images import Photo, photo_header, read_pages
from .ahead import map_ahead
from .inputs import Source


@dataclass(frozen=True)
class End:
    """Follows an input's last page. ``source`` is None if the input couldn't even be searched."""

    source: Source | None


Decoded = tuple[Source, Photo] | UserError | End
"""What can't be read is an error among the pages, so that the rest can go on."""

_FILES_AHEAD = 2
_MOST_PIXELS_AHEAD = 25_000_000  # a larger image waits for its turn, so that only one is in memory


def decode_ahead(sources: Iterable[Source | UserError]) -> Iterator[Decoded]:
    """Each file's pages. The first is decoded on another thread, while the caller is busy."""
    return chain.from_iterable(map_ahead(_start, sources, _FILES_AHEAD))


def _start(source: Source | UserError) -> Iterator[Decoded]:
    if isinstance(source, UserError):
        return iter([source, End(None)])

    def named(page: Photo | UserError) -> Decoded:
        return page if isinstance(page, UserError) else (source.at_page(page.page), page)

    file = sys.stdin.buffer if source.is_standard_input else source.path
    pages = map(named, read_pages(file))  # unlike a loop, it keeps no page that it gave
    return chain(iter(list(islice(pages, 1 if _is_small(source) else 0))), pages, [End(source)])


def _is_small(source: Source) -> bool:
    with suppress(UserError, OSError):  # reading its pages reports that
        if source.is_file:  # a pipe can be read only once
            width, height, _ = photo_header(source.path)
            return width * height <= _MOST_PIXELS_AHEAD
    return False
