"""From a stream of pages to their texts, two pages at a time.

One photo's networks are too small to keep several cores busy, and Python runs between them.
"""

from collections.abc import Callable, Iterator

from ..errors import UserError
from ..images import Photo, Pixels
from ..runtime.results import Page
from .ahead import map_ahead
from .decoding import Decoded, End
from .inputs import Source

Found = tuple[Source, Photo, Page] | UserError | End

_AHEAD = 4  # two photos, each with the end of its file
_MOST_PIXELS = 5_000_000  # a larger page goes alone, so that memory stays that of one


def detect_ahead(
    pages: Iterator[Decoded], detect: Callable[[Pixels], Page], overlap: bool
) -> Iterator[Found]:
    """Each page with its texts, in order."""

    def find(page: Decoded) -> Found:
        return (*page, detect(page[1].rgb)) if isinstance(page, tuple) else page

    def is_large(page: Decoded) -> bool:
        return isinstance(page, tuple) and page[1].rgb[..., 0].size > _MOST_PIXELS

    return map_ahead(find, pages, _AHEAD, is_large) if overlap else map(find, pages)
