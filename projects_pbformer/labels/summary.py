"""A label set in figures: counts, text sizes, the fit of bands, and settings that won't do."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry import Band, Points, four_sides, iou, join_sides, region
from .records import Label, LabelledImage

LEAST_THICKNESS = 8  # network pixels: one cell of the finest feature map
_TOO_MANY = 0.1  # the share of thin texts, or of poor bands, that earns a warning
_POOR_FIT = 0.8
_PERCENTILES = (5, 25, 50, 75, 95)


@dataclass(frozen=True)
class Counts:
    images: int
    texts: int
    ignored: int

    @classmethod
    def of(cls, images: list[LabelledImage]) -> Self:
        labels = [label for image in images for label in image.labels]
        return cls(len(images), len(labels), sum(label.ignored for label in labels))


@dataclass(frozen=True)
class BandFit:
    """The IoU of labels with the quadratic bands fitted to them: the best a model can do."""

    texts: int
    mean_iou: float
    under_08: int
    at_most_05: int
    worst_image: str


@dataclass(frozen=True)
class Summary:
    """All but the counts are of usable texts.

    Attributes:
        with_photo: The part of the set that can be trained on.
        sizes: For each measure in pixels, its percentiles.
    """

    counts: Counts
    with_photo: Counts
    usable: int
    images_without_text: int
    most_texts_in_an_image: int
    sizes: dict[str, dict[int, float]]
    band_fit: BandFit | None
    warnings: list[str]


def summarise(images: list[LabelledImage], queries: int, size: int, fits: int) -> Summary:
    """Measure a set against a model with this many queries and this long side of its input.

    Args:
        fits: The most texts to fit bands to, drawn with a fixed seed. 0 is all of them.
    """
    usable = [[label for label in image.labels if label.usable] for image in images]
    texts = [(image, label) for image, some in zip(images, usable, strict=True) for label in some]
    per_image = [len(labels) for labels in usable]
    length, thickness = np.reshape([_extent(label.polygon) for _, label in texts], (-1, 2)).T
    scaled = thickness * size / np.repeat([_long_side(image) for image in images], per_image)
    measures = {"length": length, "thickness": thickness, "thickness_at_input": scaled}
    fit = _fit_bands(texts, fits) if texts else None
    warnings = [
        _queries_warning(per_image, queries),
        _size_warning(scaled, size),
        _fit_warning(fit),
    ]
    return Summary(
        counts=Counts.of(images),
        with_photo=Counts.of([image for image in images if image.path]),
        usable=len(texts),
        images_without_text=sum(not image.labels for image in images),
        most_texts_in_an_image=max(per_image, default=0),
        sizes={name: _percentiles(values) for name, values in measures.items() if texts},
        band_fit=fit,
        warnings=[warning for warning in warnings if warning],
    )


def _extent(polygon: Points) -> tuple[float, float]:
    """The length and thickness of a rectangle with the same area and perimeter, however bent."""
    shape = region(polygon)
    half = shape.length / 2
    spread = max(half**2 - 4 * shape.area, 0) ** 0.5
    return (half + spread) / 2, 2 * shape.area / (half + spread)


def _long_side(image: LabelledImage) -> float:
    """A photo of unknown size is at least as large as its labels reach."""
    return max(image.size or [1, *(label.polygon.max() for label in image.labels)])


def _percentiles(values: Points) -> dict[int, float]:
    return {rank: round(float(np.percentile(values, rank)), 1) for rank in _PERCENTILES}


def _fit_bands(texts: list[tuple[LabelledImage, Label]], most: int) -> BandFit:
    if 0 < most < len(texts):
        texts = [texts[i] for i in np.random.default_rng(0).permutation(len(texts))[:most]]
    polygons = [label.polygon for _, label in texts]
    fits = np.array([iou(p, join_sides(Band.fit(four_sides(p)).sample())) for p in polygons])
    poor, missed = int((fits < _POOR_FIT).sum()), int((fits <= 0.5).sum())
    return BandFit(len(fits), float(fits.mean()), poor, missed, texts[fits.argmin()][0].name)


def _queries_warning(per_image: list[int], queries: int) -> str | None:
    if not (crowded := [count for count in per_image if count > queries]):
        return None
    return (
        f"{len(crowded)} of {len(per_image)} images have more texts than the {queries} queries "
        f"can find: set MODEL.PB_HEAD.NUM_QUERIES to at least {max(crowded)}"
    )


def _size_warning(thickness: Points, size: int) -> str | None:
    if not thickness.size or (thin := (thickness < LEAST_THICKNESS).mean()) <= _TOO_MANY:
        return None
    needed = size * LEAST_THICKNESS / np.quantile(thickness, _TOO_MANY, method="lower")
    return (
        f"{thin:.0%} of the texts are under {LEAST_THICKNESS} pixels thick at a long side of "
        f"{size}: set --size, or INPUT.MIN_SIZE_TEST and INPUT.MAX_SIZE_TEST, to at least "
        f"{np.ceil(needed / 32) * 32:.0f}"
    )


def _fit_warning(fit: BandFit | None) -> str | None:
    if fit is None or fit.under_08 <= _TOO_MANY * fit.texts:
        return None
    return (
        f"quadratic bands fit {fit.under_08 / fit.texts:.0%} of the texts with an IoU under "
        f"{_POOR_FIT}: if the texts wave, raise MODEL.SHAPE.ORDER"
    )
