"""Finding, naming and outlining characters: in a band, in a whole image, or in a crop."""

from collections.abc import Callable, Iterable
from os import PathLike

import numpy as np
import shapely

from ..geometry import Points, region
from ..images import Pixels
from ..runtime.results import Character
from .detection import Detection, detect, suppress
from .hog import to_grey
from .model import SHIPPED, CharacterModel
from .pyramid import Level, Sheet
from .regions import UPRIGHT, VIEWS, Region
from .sequence import FLOOR, best_sequence

# Levels of a band or a crop, each a capital's share of its height and a stretch.
_PROBES = ((0.52, 0.9), (0.74, 1.1))
_SIZES = (0.43, 0.62, 0.88)
_STRETCHES = (0.7, 1.35, 1.8)
_CROP_LEVELS = [(size, stretch) for size in (0.56, 0.66, 0.78, 0.9) for stretch in (0.7, 0.9, 1.2)]
_TURNED = 0.85  # a reading counts for this much if it is upside down in the photo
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
        band, strip = Region.of_band(rgb, polygon)
        run = strip.rails[0, -1] - strip.rails[0, 0]
        turned = _TURNED ** (run[0] / (np.linalg.norm(run) + 1e-9))

        # A few levels decide which way the ink lies. The rest are searched only that way.
        probes = [band.level(*shape) for shape in _PROBES]
        found = detect(self.model, [v.of(p) for v in VIEWS for p in probes], FLOOR, lines=True)
        seen = [[d for d in found if d.level // len(probes) == i] for i in range(len(VIEWS))]
        totals = [
            best_sequence(detections, band.bounds)[0] * (turned if view.turned else 1)
            for view, detections in zip(VIEWS, seen, strict=True)
        ]
        best = int(np.argmax(totals))
        found = seen[best]

        def search(shapes: list[tuple[float, float]]) -> list[Detection]:
            levels = [VIEWS[best].of(band.level(*shape)) for shape in shapes]
            found.extend(detect(self.model, levels, FLOOR, lines=True))
            return best_sequence(found, band.bounds)[1]

        if word := search([(size, 1.0) for size in _SIZES]):
            size = float(np.median([detection.size for detection in word])) / band.height
            word = search([(size * k, stretch) for k in (0.94, 1.1) for stretch in _STRETCHES])
        return [_character(detection, strip.to_photo) for detection in word]

    def in_image(
        self, rgb: Pixels, threshold: float = 0.5, smallest: float | None = None
    ) -> list[Character]:
        """The upright characters anywhere in an image, best first.

        Args:
            threshold: The least score.
            smallest: The height in pixels of the smallest capitals to look for. By default 20,
                or a fiftieth of the longer side if that is more. Time goes as its inverse square.
        """
        grey, extent = to_grey(rgb), np.array(rgb.shape[1::-1])
        size, found = smallest or max(20, extent.max() / 50), []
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
        scores = self.model.infer(sheet.features)[0][..., sheet.pieces >= 0].max(axis=(1, 2))
        if among is not None:
            scores[~np.isin(self.model.labels, list(among))] = -np.inf
        return str(self.model.labels[scores.argmax()])


def _character(
    detection: Detection, to_photo: Callable[[Points], Points] = np.asarray
) -> Character:
    polygon, *parts = to_photo(detection.outlines())
    return Character(detection.label, detection.score, polygon, parts)
