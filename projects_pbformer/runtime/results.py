"""What a detector returns, and its form as a line of JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from ..geometry import Points, signed_area, valid_outline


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
    """

    score: float
    polygon: Points
    band: NDArray[np.float64] | None = None
    text: str | None = None
    characters: Sequence[Character] | None = None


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
    return json.dumps(photo | {"texts": [_text_record(text) for text in texts]})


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
    if text.text is not None:
        record["text"] = text.text
    if text.characters is not None:
        record["characters"] = [_character_record(character) for character in text.characters]
    return record


def _character_record(character: Character) -> dict[str, Any]:
    return {
        "label": character.label,
        "score": round(float(character.score), 4),
        "polygon": np.asarray(character.polygon, dtype=np.float64).round(2).tolist(),
        "parts": np.asarray(character.parts, dtype=np.float64).round(2).tolist(),
    }
