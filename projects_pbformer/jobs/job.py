"""All that ``pbformer detect`` does with a photo once its texts are found.

Each option imports what it needs, so that plain detection starts quickly.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..geometry import Points
from ..images import Pixels
from ..runtime.results import Character, Page, Text
from .inputs import Source
from .outputs import CropFolder, DrawingFolder

if TYPE_CHECKING:
    from .labelme import LabelMeFolder

_CROP_MARGIN = 0.05  # as a share of the text's height


@dataclass(frozen=True)
class Job:
    """The optional steps of a run. One that is None is skipped."""

    find_characters: Callable[[Pixels, Points], Sequence[Character]] | None = None
    drawn: DrawingFolder | None = None
    crops: CropFolder | None = None
    labelme: "LabelMeFolder | None" = None

    def finish(self, source: Source, rgb: Pixels, page: Page) -> Page:
        """Add characters to a page's words, and write its files."""
        if find := self.find_characters:
            page = page.with_words(lambda word: replace(word, characters=find(rgb, word.polygon)))
        if self.drawn:
            from ..runtime.drawing import draw_texts

            self.drawn.save(source, draw_texts(rgb, page))
        if self.crops:
            self.crops.save(source, (_crop(rgb, word) for word in page))
        if self.labelme:
            self.labelme.save(source, rgb, page)
        return page

    def summary(self) -> Iterator[str]:
        """Lines that say where the files are."""
        kinds = {"pictures": self.drawn, "crops": self.crops, "LabelMe files": self.labelme}
        for kind, folder in kinds.items():
            if folder and folder.saved == 1:
                yield f"wrote {folder.latest}"
            elif folder and folder.saved:
                yield f"wrote {folder.saved:,} {kind} in {folder.path}"
        for pictures in (self.drawn, self.crops):
            if pictures and pictures.renamed:
                photo, name = pictures.latest_renamed
                more = f", and {pictures.renamed - 1:,} more alike" if pictures.renamed > 1 else ""
                yield f"note: to keep earlier outputs of its name, {photo} became {name}{more}"
        if self.labelme and (kept := self.labelme.kept):
            photos = "1 photo" if kept == 1 else f"{kept:,} photos"
            yield f"kept the labels that {self.labelme.path} already has for {photos}"


def _crop(rgb: Pixels, word: Text) -> Pixels:
    """The word, straight and the right way up."""
    from ..geometry.strip import straighten

    strip = straighten(rgb, word.polygon, margin=_CROP_MARGIN)
    cut, read = ((x[:, -1] - x[:, 0]).sum(axis=0) @ (1, 1j) for x in (strip.rails, word.rails))
    return strip.turned(round(np.angle(read * np.conj(cut)) / (np.pi / 2)) % 4).image
