"""A picture with its labels, as training takes it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..geometry import Points
from ..geometry.rails import RAIL_POINTS
from ..images.mipmap import Mipmap
from .datasets import Record, read_record, to_labels
from .outlines import Outlines


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture, in whose pixels all else is.

    Attributes:
        texts: What the model should outline, and the don't-care regions.
        lines: The lines of text.
        exact_lines: Whether those are labels. If not, they are guessed from the words' places.
        proposals: (N, 2, M, 2) rails of what the first stage takes for text here, if known.
    """

    name: str
    photo: Mipmap
    texts: Outlines
    lines: Outlines
    exact_lines: bool
    proposals: Points = field(default_factory=lambda: np.empty((0, 2, RAIL_POINTS, 2)))

    @classmethod
    def of_record(cls, record: Record) -> Self:
        photo = Mipmap(read_record(record).rgb)
        labels = to_labels(record)
        texts = Outlines.of_labels(labels)
        groups = [label.group for label in labels]
        if record.get("lines"):
            lines = Outlines.of_boxes(np.array(record["lines"]))
        else:
            lines = texts.lines(range(len(labels)) if record.get("labels_lines") else groups)
        exact = bool(record.get("labels_lines")) or any(group is not None for group in groups)
        if record.get("labels_lines"):  # only a line without a space is known to be a word
            several = np.array([len(label.text.split()) != 1 for label in labels], bool)
            texts = replace(texts, ignored=texts.ignored | several)
        scene = cls(record["file_name"], photo, texts.within(photo.size, 0.5), lines, exact)
        return replace(scene, proposals=record.get("proposals", scene.proposals))

    def draw_edges(self, count: int, rng: Generator) -> NDArray[np.complex128]:
        """Random places, as x + iy, where the picture has an edge."""
        rgb = self.photo.rgb
        x, y = (rng.integers(side, size=(count, 40)) for side in self.photo.size)
        edges = np.abs(rgb[y, x, 1].astype(int) - rgb[(y - 2).clip(0), (x - 2).clip(0), 1])
        return np.asarray((x + 1j * y)[np.arange(count), edges.argmax(axis=1)])

    def cropped(self, box: NDArray[np.intp]) -> Self:
        """The part within (2, 2) corners."""
        (left, top), (right, bottom) = box
        photo = Mipmap(self.photo.rgb[top:bottom, left:right])
        shift = np.column_stack([np.eye(2), -box[0]])
        texts = self.texts.moved(shift).within(photo.size, 0.4)
        return type(self)(self.name, photo, texts, texts.lines(), exact_lines=False)
