"""A line as a word processor sets it: in both directions, and with other fonts for what one lacks.

Lengths are in ems.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ...layout.bidi import arranged, clusters, seen_order
from .typeface import Typeface, Word, directions


@dataclass(frozen=True, eq=False)
class SetLine:
    """
    Attributes:
        shaped: The whole line, as one word.
        words: For each of its characters, the index of the word that it is in.
    """

    shaped: Word
    words: NDArray[np.intp]


def set_line(
    words: Sequence[str], font_for: Callable[[str], Typeface], right_to_left: bool, space: float
) -> SetLine:
    """
    Args:
        words: As they are typed.
        font_for: Gives a font that covers a letter and its marks.
        space: The width of one.
    """
    typed = clusters(" ".join(words))
    owners = np.cumsum([cluster == " " for cluster in typed]).tolist()
    order = seen_order(typed, right_to_left)

    def run_of(entry: tuple[tuple[int, bool], str]) -> tuple[int, Typeface | None, bool, bool]:
        """Each is shaped by itself. HarfBuzz takes a run to be in one script."""
        (index, leftwards), cluster = entry
        if cluster == " ":
            return 0, None, False, False
        joins = leftwards and "rtl" in directions(cluster)
        return owners[index], font_for(cluster), joins, cluster.isascii()

    runs, x = [], 0.0
    seen = zip(order, arranged(typed, order), strict=True)
    for (owner, font, leftwards, _), entries in groupby(seen, run_of):
        if font is None:
            x += space
            continue
        run = font.shape("".join([cluster for _, cluster in entries][:: -1 if leftwards else 1]))
        runs.append((run, x, owner))
        x += run.advance

    counts = [len(run.boxes) for run, _, _ in runs]
    firsts = np.cumsum([0, *counts[:-1]])
    shaped = Word(
        " ".join(words),
        tuple(character for run, _, _ in runs for character in run.characters),
        np.concatenate([run.edges + left for run, left, _ in runs]),
        np.concatenate([run.owners + n for (run, _, _), n in zip(runs, firsts, strict=True)]),
        np.concatenate([run.boxes + np.array([left, 0, left, 0]) for run, left, _ in runs]),
        right_to_left=False,
    )
    return SetLine(shaped, np.repeat([owner for _, _, owner in runs], counts))
