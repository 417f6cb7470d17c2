"""What a detector returns, and its form as a line of JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from ..errors import UserError
from ..geometry import Points, signed_area, valid_outline

UNREAD = "\N{REPLACEMENT CHARACTER}"
"""Stands in a line's text for a word that was found, and couldn't be read."""


@dataclass(frozen=True, eq=False)
class Character:
    """One character of a text, in pixels of the image as a viewer shows it.

    Attributes:
        label: Which character it is.
        score: How well its model fits. Higher is better.
        polygon: (4, 2) corners.
        parts: (4, 2) corners of each part of its model, the root first.
    """

    label: str
    score: float
    polygon: Points
    parts: list[Points]


@dataclass(frozen=True, eq=False)
class Text:
    """One detected text.

    Attributes:
        score: Confidence, from 0 to 1.
        polygon: (N, 2) pixels of the image as a viewer shows it. Valid, and clockwise on screen.
        band: Eq. 3's tuple in 0..1 of that image, or None if the model predicts another shape.
        text: The transcription, once a recogniser has read it.
        characters: Its characters, once they have been searched for.
        confidence: The mean probability of the transcription's characters, or 0 if it has none.
        rails: (2, M, 2) points along its top and its bottom, from left to right as it is read.
    """

    score: float
    polygon: Points
    band: NDArray[np.float64] | None = None
    text: str | None = None
    characters: Sequence[Character] | None = None
    confidence: float | None = None
    rails: Points = field(default_factory=lambda: np.empty((2, 0, 2)), repr=False)


@dataclass(frozen=True, eq=False)
class Line:
    """Words that go on into each other, with no wide gap. The rest is as for a :class:`Text`.

    Attributes:
        words: In the order in which they are read.
    """

    polygon: Points
    words: Sequence[Text]
    rails: Points = field(repr=False)
    text: str | None = None
    confidence: float | None = None

    @property
    def score(self) -> float:
        """The mean of its words'."""
        return sum(word.score for word in self.words) / len(self.words)


class Page(Sequence[Text]):
    """An image's words in reading order. Each is in one of its lines. It can't be changed."""

    def __init__(self, rows: Iterable[Iterable[Line]] = (), size: tuple[int, int] = (0, 0)) -> None:
        self._size = size
        self._rows = tuple(tuple(row) for row in rows)
        self._words = [word for line in self.lines for word in line.words]

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: Any) -> Any:
        """A word, or a list of those in a slice."""
        return self._words[index]

    def __iter__(self) -> Iterator[Text]:
        return iter(self._words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._words == list(other)

    def __repr__(self) -> str:
        return f"Page({self._words!r})"

    @property
    def size(self) -> tuple[int, int]:
        """The image's width and height, as a viewer shows it."""
        return self._size

    @property
    def rows(self) -> tuple[tuple[Line, ...], ...]:
        """Lines that stand side by side within a column, as an item and its price do."""
        return self._rows

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Those of all the rows, in turn."""
        return tuple(line for row in self._rows for line in row)

    @property
    def text(self) -> str:
        """A line of text for each row, with U+FFFD for each word that couldn't be read."""
        self.require_read()
        return "\n".join(" ".join(line.text or "" for line in row) for row in self.rows)

    @property
    def unread(self) -> int:
        """How many words its lines have that couldn't be read."""
        return sum(line.text.count(UNREAD) for line in self.lines if line.text)

    def to_layout(self) -> str:
        """Its text with its columns lined up by spaces."""
        from .formats.plain import laid_out

        return laid_out(self)

    def to_hocr(self, name: str = "") -> str:
        """A whole hOCR document. ``name`` is that of the image's file."""
        from .formats import document

        return document([self], "hocr", name)

    def to_alto(self, name: str = "") -> str:
        """A whole ALTO document. ``name`` is that of the image's file."""
        from .formats import document

        return document([self], "alto", name)

    def require_read(self) -> None:
        if any(line.text is None for line in self.lines):
            raise UserError("this page hasn't been read: use TextDetector(read=True)")

    def with_words(self, change: Callable[[Text], Text]) -> "Page":
        """The same lines, with what ``change`` gives for each word."""
        rows = (
            (replace(line, words=tuple(map(change, line.words))) for line in row)
            for row in self.rows
        )
        return Page(rows, self.size)


def json_line(
    image: str,
    width: int,
    height: int,
    orientation: int,
    texts: Iterable[Text],
    page: int | None = None,
) -> str:
    """One photo's result as ``pbformer detect`` prints it: ASCII, without the newline."""
    photo: dict[str, Any] = {"image": image} | ({"page": page} if page else {})
    photo |= {"width": width, "height": height, "orientation": orientation}
    words = list(texts)
    photo["texts"] = [_text_record(word) for word in words]
    if isinstance(texts, Page):
        indices = {word: index for index, word in enumerate(words)}
        photo["lines"] = [
            _line_record(line, [indices[word] for word in line.words], photo["texts"])
            for line in texts.lines
        ]
    return json.dumps(photo)


def valid_outlines(rings: Points, tolerances: ArrayLike) -> list[Points]:
    """``valid_outline`` of each of (N, K, 2) rings, all at once where none needs mending."""
    shapes, tolerances = shapely.polygons(rings), np.broadcast_to(tolerances, len(rings))
    sound = shapely.is_valid(shapes)
    shapes[~sound] = None
    shapes = shapely.orient_polygons(shapely.simplify(shapes, tolerances))
    points, ends = shapely.get_coordinates(shapes), shapely.get_num_coordinates(shapes).cumsum()
    return [
        points[start : end - 1] if end > start else valid_outline(ring, tolerance)
        for ring, tolerance, (start, end) in zip(
            rings, tolerances, pairwise([0, *ends.tolist()]), strict=True
        )
    ]


def rounded_outline(polygon: Points, decimals: int = 2) -> Points:
    """A valid clockwise polygon with fewer digits, and still valid and clockwise."""
    polygon = np.asarray(polygon, dtype=np.float64)
    rounded = polygon.round(decimals) + 0.0  # adding zero turns -0.0 into 0.0
    if len(rounded) >= 3 and signed_area(rounded) > 0 and shapely.Polygon(rounded).is_valid:
        return rounded
    # Rounding closed a narrow neck or a spike. Snapping to the same grid mends the topology.
    snapped = shapely.set_precision(shapely.Polygon(valid_outline(polygon)), 10.0**-decimals)
    if snapped.is_empty:
        return polygon
    largest = max(shapely.get_parts(snapped), key=shapely.area)
    return valid_outline(shapely.get_coordinates(largest.exterior))


def _text_record(text: Text) -> dict[str, Any]:
    record: dict[str, Any] = {
        "score": round(float(text.score), 4),
        "polygon": rounded_outline(text.polygon).tolist(),
    }
    if text.band is not None:  # its coefficients cancel each other, so every digit counts
        record["band"] = text.band.tolist()
    record |= _reading_record(text)
    if text.characters is not None:
        record["characters"] = [_character_record(character) for character in text.characters]
    return record


def _line_record(line: Line, words: list[int], texts: list[dict[str, Any]]) -> dict[str, Any]:
    alone = line.polygon is line.words[0].polygon
    polygon = texts[words[0]]["polygon"] if alone else rounded_outline(line.polygon).tolist()
    record = {"polygon": polygon, "score": round(float(line.score), 4), "words": words}
    return record | _reading_record(line)


def _reading_record(read: Text | Line) -> dict[str, Any]:
    confidence = None if read.confidence is None else round(read.confidence, 4)
    record = {"text": read.text, "confidence": confidence}
    return {key: value for key, value in record.items() if value is not None}


def _character_record(character: Character) -> dict[str, Any]:
    return {
        "label": character.label,
        "score": round(float(character.score), 4),
        "polygon": np.asarray(character.polygon, dtype=np.float64).round(2).tolist(),
        "parts": np.asarray(character.parts, dtype=np.float64).round(2).tolist(),
    }
