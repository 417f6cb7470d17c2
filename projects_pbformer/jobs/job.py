"""All that ``pbformer detect`` does with a photo once its texts are found.

Each option imports what it needs, so that plain detection starts quickly.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..geometry import Points
from ..images import Pixels
from ..runtime.results import Character, Text
from .inputs import Source
from .labelme import LabelMeFolder
from .outputs import CropFolder, DrawingFolder

if TYPE_CHECKING:
    from ..runtime.recogniser import Reading


@dataclass(frozen=True)
class Job:
    """The optional steps of a run. One that is None is skipped."""

    read: "Callable[[Pixels, Points], Reading] | None" = None
    find_characters: Callable[[Pixels, Points], Sequence[Character]] | None = None
    drawn: DrawingFolder | None = None
    crops: CropFolder | None = None
    labelme: LabelMeFolder | None = None

    def finish(self, source: Source, rgb: Pixels, texts: list[Text]) -> list[Text]:
        """Add transcriptions and characters to a photo's texts, and write its files."""
        crops = _crops(rgb, texts)
        if self.read:
            readings = [self.read(rgb, text.polygon) for text in texts]
            texts = [replace(t, text=r.text) for t, r in zip(texts, readings, strict=True)]
            crops = (reading.strip.image for reading in readings)
        if self.find_characters:
            texts = [replace(t, characters=self.find_characters(rgb, t.polygon)) for t in texts]

        if self.drawn:
            from ..runtime.drawing import draw_texts

            self.drawn.save(source, draw_texts(rgb, texts))
        if self.crops:
            self.crops.save(source, crops)
        if self.labelme:
            self.labelme.save(source, rgb, texts)
        return texts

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


def _crops(rgb: Pixels, texts: list[Text]) -> Iterator[Pixels]:
    from ..geometry.strip import straighten
    from ..runtime.recogniser import CROP_MARGIN

    for text in texts:
        yield straighten(rgb, text.polygon, margin=CROP_MARGIN).image
