"""Lines of text, from labels that say which line each word is in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..geometry import Points, region, thickness, valid_outline
from .records import Label, LabelledImage


def as_lines(image: LabelledImage) -> LabelledImage:
    """The image with a label for each line: the file's own lines, or else its joined groups."""
    lines = join_groups(image.labels) if image.lines is None else image.lines
    return replace(image, labels=lines, lines=None)


def join_groups(labels: Sequence[Label]) -> list[Label]:
    """One label for each group, where its first word stood. A label in no group stays as it is."""
    lines = defaultdict(list)
    for label in labels:
        lines[label if label.group is None else label.group].append(label)
    return [_joined(words) if len(words) > 1 else words[0] for words in lines.values()]


def _joined(words: list[Label]) -> Label:
    """A line with one legible word is still there to be found, over its whole length."""
    polygons = [word.polygon for word in words if not word.degenerate]
    scores = [word.score for word in words if word.score is not None]
    return replace(
        words[0],
        polygon=_outline(polygons) if polygons else words[0].polygon,
        text=" ".join(word.text for word in words if word.text and not word.ignored),
        ignored=all(word.ignored for word in words),
        score=float(np.mean(scores)) if scores else None,
    )


def _outline(polygons: list[Points]) -> Points:
    """The words and the gaps between them. A hull of the whole would fill the inside of an arch."""
    shapes = np.array([region(polygon) for polygon in polygons], dtype=object)
    gaps = shapely.distance(shapes[:, None].copy(), shapes)  # Shapely can't unlock a view
    depth = max(map(thickness, polygons))
    bridges = []
    for first, second in _neighbours(gaps):
        pair = shapes[[first, second]]
        ends = shapely.intersection(pair, shapely.buffer(pair[::-1], gaps[first, second] + depth))
        bridges.append(shapely.union_all(ends).convex_hull)
    whole = max(shapely.get_parts(shapely.union_all([*shapes, *bridges])), key=shapely.area)
    return valid_outline(shapely.get_coordinates(whole.exterior), tolerance=depth / 1000)


def _neighbours(gaps: np.ndarray) -> Iterator[tuple[int, int]]:
    """The shortest links that join all words (Prim's tree), as files list words in any order."""
    nearest = np.zeros(len(gaps), int)  # for each word, the closest of those already linked
    left = np.arange(1, len(gaps))
    while left.size:
        word = left[gaps[left, nearest[left]].argmin()]
        yield int(nearest[word]), int(word)
        left = left[left != word]
        nearest[left[gaps[left, word] < gaps[left, nearest[left]]]] = word
