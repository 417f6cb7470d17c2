"""From files to a stream of decoded pages."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice

from ..errors import UserError
from ..images import Photo, photo_header, read_pages
from .inputs import Source

Pages = Iterator[tuple[Source, Photo] | UserError]
"""A file's pages. What can't be read is an error among them, so that the rest can go on."""

_FILES_AHEAD = 2
_MOST_PIXELS_AHEAD = 25_000_000  # a larger image waits for its turn, so that only one is in memory


def decode_ahead(sources: Iterable[Source | UserError]) -> Iterator[Pages]:
    """Each file's pages. The first is decoded on another thread, while the caller is busy."""
    with ThreadPoolExecutor(_FILES_AHEAD) as pool:
        waiting: deque[Future[Pages]] = deque()
        for source in sources:
            waiting.append(pool.submit(_start, source))
            if len(waiting) > _FILES_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _start(source: Source | UserError) -> Pages:
    if isinstance(source, UserError):
        return iter([source])

    def named(page: Photo | UserError) -> tuple[Source, Photo] | UserError:
        return page if isinstance(page, UserError) else (source.at_page(page.page), page)

    pages = map(named, read_pages(source.path))  # unlike a loop, it keeps no page that it gave
    return chain(iter(list(islice(pages, 1))), pages) if _is_small(source) else pages


def _is_small(source: Source) -> bool:
    with suppress(UserError, OSError):  # reading its pages reports that
        if source.path.is_file():  # a pipe can be read only once
            width, height, _ = photo_header(source.path)
            return width * height <= _MOST_PIXELS_AHEAD
    return False
