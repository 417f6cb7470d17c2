"""What a format is, and the checks that every reader makes on its values."""

import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...geometry import Points
from ..files import BadRecord, LabelFile
from ..pairing import LABEL_PREFIX, name_parts
from ..records import Frame, Label, LabelledImage

MAX_COORDINATE = 1e7
MAX_POINTS = 10_000
DONT_CARE = "###"

Reader = Callable[[list[LabelFile]], Iterable[LabelledImage]]


@dataclass(frozen=True)
class Format:
    """One file format.

    Attributes:
        recognises: Whether a file looks like this format. It may raise BadRecord for "no".
        frame: The pixels on which the format's own tools draw.
        refines: A more general format that the same files also fit.
    """

    name: str
    suffixes: tuple[str, ...]
    recognises: Callable[[LabelFile], bool]
    read: Reader
    frame: Frame = Frame.STORED
    refines: str | None = None


def each_file(read: Callable[[LabelFile], Iterable[LabelledImage]]) -> Reader:
    """A reader of files that name their photos."""

    def read_all(files: list[LabelFile]) -> Iterator[LabelledImage]:
        for file in files:
            with file.record():
                yield from read(file)

    return read_all


def file_per_photo(read: Callable[[LabelFile], Iterable[Label]]) -> Reader:
    """A reader of files that are named after their photos: ``gt_img_1.txt`` is for ``img_1``."""

    def read_one(file: LabelFile) -> list[LabelledImage]:
        name = file.name.parent / LABEL_PREFIX.sub("", file.name.stem)
        return [image_in(file, str(name), read(file))]

    return each_file(read_one)


def line_per_label[T](
    split: Callable[[LabelFile], list[tuple[int, T]]], parse: Callable[[T, int], Label]
) -> Reader:
    """A reader of a file for each photo, which ``split`` cuts into a line for each text."""

    def read(file: LabelFile) -> Iterator[Label]:
        for number, line in split(file):
            with file.record(number):
                yield parse(line, number)

    return file_per_photo(read)


def image_in(file: LabelFile, name: str, labels: Iterable[Label], **known: Any) -> LabelledImage:
    return LabelledImage(photo_name(name), list(labels), source=str(file.location), **known)


def page_name(name: str, page: int | None) -> str:
    """What keeps the pages of one file apart."""
    return name if page is None else f"{name}#{page}"


def photo_name(stated: str) -> str:
    if not name_parts(stated.strip()):
        raise BadRecord("the photo has no name")
    return stated.strip().replace("\\", "/")


def numbers(values: Any) -> Points:
    """Numbers or their spellings, nested in any way, as a finite array."""
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise BadRecord(f"expected numbers, found {quote(values)}") from None
    if not (np.abs(array) <= MAX_COORDINATE).all():
        raise BadRecord(f"a number is missing or beyond {MAX_COORDINATE:,.0f} in {quote(values)}")
    return array


def polygon(values: Any) -> Points:
    """(N, 2) points from ``[x, y, ...]`` or ``[[x, y], ...]``."""
    array = numbers(values)
    if array.ndim == 0 or array.shape[1:] not in ((), (2,)) or not array.size:
        raise BadRecord(f"expected points, found {quote(values)}")
    if array.size % 2:
        raise BadRecord(f"{array.size} coordinates don't make pairs of x and y")
    if array.size > 2 * MAX_POINTS:
        raise BadRecord(f"a polygon is over the limit of {MAX_POINTS:,} points")
    return array.reshape(-1, 2)


def quote(value: Any) -> str:
    """A short spelling of a value, for a message."""
    short = reprlib.Repr()
    short.maxstring, short.maxlist, short.maxlevel = 60, 10, 2
    return short.repr(value)


def box(corners: Any, angle: float = 0.0) -> Points:
    """The outline of a box with these opposite corners, turned clockwise about its centre."""
    points = polygon(corners)
    if len(points) != 2:
        raise BadRecord(f"a box has two corners, not {len(points)}")
    (left, top), (right, bottom) = np.sort(points, axis=0)
    outline = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    if not angle:
        return outline
    centre, cos, sin = points.mean(axis=0), np.cos(angle), np.sin(angle)
    return (outline - centre) @ [[cos, sin], [-sin, cos]] + centre
