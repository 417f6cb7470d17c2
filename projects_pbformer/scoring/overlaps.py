"""The geometry that every protocol needs, worked out once for an image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ..geometry import region
from ..labels.records import Label
from .transcriptions import same_text


@dataclass(frozen=True, slots=True)
class Overlap:
    """A truth and a detection that share some area, by their places in the image's lists.

    Attributes:
        of_truth: The share of the truth that the detection covers.
        of_detection: The share of the detection that lies on the truth.
    """

    truth: int
    detection: int
    iou: float
    of_truth: float
    of_detection: float


class Overlaps:
    """How an image's detections lie on its truths. Only pairs that touch cost anything.

    Args:
        read: Whether a match must be read right. A truth without a transcription is then ignored.

    Attributes:
        truths: The truths that count, which are those not ignored.
        dropped: The detections that lie mostly in one ignored region.
    """

    def __init__(
        self, truths: Sequence[Label], detections: Sequence[Label], read: bool = False
    ) -> None:
        ignored = [truth.ignored or (read and not truth.text) for truth in truths]
        self._texts = ([x.text for x in truths], [x.text for x in detections]) if read else None
        self._truth_shapes, self._detection_shapes = _shapes(truths), _shapes(detections)
        self._scores = [detection.score for detection in detections]
        self._all = _measure(self._truth_shapes, self._detection_shapes)
        self._under: dict[int, list[int]] = {}
        for overlap in self._all:
            self._under.setdefault(overlap.detection, []).append(overlap.truth)
        self.truths = [index for index in range(len(truths)) if not ignored[index]]
        self.dropped = {
            overlap.detection
            for overlap in self._all
            if ignored[overlap.truth] and overlap.of_detection > 0.5
        }

    def confident(self, threshold: float | None) -> set[int]:
        """The detections that reach a threshold. One without a score always does."""
        return {
            index
            for index, score in enumerate(self._scores)
            if threshold is None or score is None or score >= threshold
        }

    def among(self, detections: set[int]) -> list[Overlap]:
        """The overlaps of these detections with truths that count, by truth, then by detection."""
        truths = set(self.truths)
        return [o for o in self._all if o.truth in truths and o.detection in detections]

    def is_misread(self, overlap: Overlap) -> bool:
        if self._texts is None:
            return False
        return not same_text(self._texts[0][overlap.truth], self._texts[1][overlap.detection])

    def stray_share(self, overlap: Overlap) -> float:
        """The share of the detection that is outside its truth and on others, ignored or not."""
        others = [truth for truth in self._under[overlap.detection] if truth != overlap.truth]
        if not others:
            return 0.0
        detection = self._detection_shapes[overlap.detection]
        outside = detection.difference(self._truth_shapes[overlap.truth])
        stray = outside.intersection(shapely.union_all(self._truth_shapes[others]))
        return stray.area / detection.area


def _shapes(labels: Sequence[Label]) -> np.ndarray:
    return np.array([region(label.polygon) for label in labels], dtype=object)


def _measure(truths: np.ndarray, detections: np.ndarray) -> list[Overlap]:
    pairs = shapely.STRtree(detections).query(truths, predicate="intersects")
    rows, columns = pairs[:, np.lexsort(pairs[::-1])]
    truths, detections = truths[rows], detections[columns]
    areas = shapely.area([truths, detections, shapely.intersection(truths, detections)])
    return [
        Overlap(row, column, shared / (a + b - shared), shared / a, shared / b)
        for row, column, a, b, shared in zip(
            rows.tolist(), columns.tolist(), *areas.tolist(), strict=True
        )
        if shared > 0
    ]
