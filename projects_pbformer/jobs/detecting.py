"""From a stream of pages to their texts, two pages at a time.

One photo's networks are too small to keep several cores busy, and Python runs between them.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from ..errors import UserError
from ..images import Photo, Pixels
from ..runtime.results import Page
from .decoding import Pages
from .inputs import Source

Found = tuple[Source, Photo, Page] | UserError

_AT_ONCE = 2
_MOST_PIXELS = 5_000_000  # a larger page goes alone, so that memory stays that of one


def detect_ahead(pages: Pages, detect: Callable[[Pixels], Page], overlap: bool) -> Iterator[Found]:
    """Each page with its texts, in order."""

    def find(page: tuple[Source, Photo] | UserError) -> Found:
        return page if isinstance(page, UserError) else (*page, detect(page[1].rgb))

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        waiting: deque[Future[Found]] = deque()
        for page in pages:
            small = isinstance(page, UserError) or page[1].rgb[..., 0].size <= _MOST_PIXELS
            if shared := overlap and small:
                waiting.append(pool.submit(find, page))
            while len(waiting) > _AT_ONCE * shared:
                yield waiting.popleft().result()
            if not shared:
                yield find(page)
            del page  # or it stays in memory while the next is decoded
        while waiting:
            yield waiting.popleft().result()
