"""Finding, naming and outlining characters: in a band, in a whole image, or in a crop."""

from collections.abc import Callable, Iterable
from os import PathLike

import numpy as np
import shapely

from ..errors import UserError
from ..geometry import Points, region
from ..images import Pixels
from ..runtime.results import Character
from .detection import Detection, detect, suppress
from .hog import to_grey
from .model import SHIPPED, CharacterModel
from .pyramid import Level, Sheet
from .reading import read_strip
from .regions import UPRIGHT, Region, band_strip

# Each is a capital's share of the crop's height, and a stretch.
_CROP_LEVELS = [
    (size, stretch) for size in (0.58, 0.67, 0.77, 0.88) for stretch in (0.55, 0.7, 0.88, 1.1)
]
_LONGEST_BAND = 100  # heights
_OCTAVE = 3  # levels of a whole image


class CharacterFinder:
    """Runs a model: by default the shipped one, of Latin letters and digits.

    Images are (H, W, 3) RGB, and results are in their pixels.
    """

    def __init__(self, model: CharacterModel | str | PathLike[str] | None = None) -> None:
        if not isinstance(model, CharacterModel):
            model = CharacterModel.load(model or SHIPPED)
        self.model = model

    def __call__(self, rgb: Pixels, polygon: Points) -> list[Character]:
        """The characters of the text in an (N, 2) outline, in reading order, either way up."""
        shape = region(np.asarray(polygon, dtype=np.float64))
        if shapely.length(shape) ** 2 >= 4 * _LONGEST_BAND * shape.area:
            return []  # a sliver, or no area at all
        best = read_strip(self.model, band_strip(rgb, polygon))
        return [_character(detection, best.strip.to_photo) for detection in best.word]

    def in_image(
        self, rgb: Pixels, threshold: float = 1.0, smallest: float | None = None
    ) -> list[Character]:
        """The upright characters anywhere in an image, best first.

        Args:
            threshold: The least score.
            smallest: The height in pixels of the smallest capitals to look for. By default 20,
                or a fiftieth of the longer side if that is more. Time goes as its inverse square.
        """
        grey, extent = to_grey(rgb), np.array(rgb.shape[1::-1])
        size, found = smallest or max(20, extent.max() / 50), []
        if not size >= extent.max() / 100:
            raise UserError(
                f"smallest={size:g}: under a hundredth of the image; search it in tiles"
            )
        while size <= len(grey):
            level = Level.of(grey, extent / 2, extent, size)
            for view in UPRIGHT:
                found += detect(self.model, [view.of(level)], threshold)
            size *= 2 ** (1 / _OCTAVE)
        return [_character(detection) for detection in suppress(found)]

    def name(self, rgb: Pixels, among: Iterable[str] | None = None) -> str:
        """The label of the one character that nearly fills a crop."""
        crop = Region.of_crop(rgb)
        levels = [crop.level(*shape) for shape in _CROP_LEVELS]
        sheet = Sheet.of([view.of(level).features for level in levels for view in UPRIGHT])
        scores = self.model.infer(sheet.features)[0][..., sheet.pieces >= 0]
        best = scores.max(axis=1).reshape(len(scores), len(levels), -1).max(axis=2)
        scores = np.exp(2.0 * best).sum(axis=1)  # a soft maximum: the right tree fits many levels
        if among is not None:
            scores[~np.isin(self.model.labels, list(among))] = -np.inf
        return str(self.model.labels[scores.argmax()])


def _character(
    detection: Detection, to_photo: Callable[[Points], Points] = np.asarray
) -> Character:
    polygon, *parts = to_photo(detection.outlines())
    return Character(detection.label, detection.score, polygon, parts)
