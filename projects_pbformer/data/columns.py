"""The truth about each column of the tracer's strips.

Shapes:
    S: strips    C: columns    P: pairs of a strip and a text near it
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..geometry.polygons import as_complex
from ..geometry.rails import Floats, along, locate, measure
from ..runtime.detection.arcs import Arcs
from ..runtime.detection.strips import CENTRES, COLUMNS, PITCH, Column
from .outlines import Outlines
from .scene import Scene

_POINTS = 17  # along a text's rails
_LEAST_IOU = 0.22  # in height, between a strip's middle half and the line that it is to follow
_ALIGNED = np.cos(np.radians(50))  # a line at a steeper angle crosses a strip, and isn't followed
_RIM, _NARROWEST_CORE = 0.17, 0.36  # heights: a word's ends, and what is left between them
_OVERHANG = 0.4  # heights past a text's ends, for which its sides are taught
_DOUBTFUL_GAP = 2.2  # heights; a narrower gap between words that only geometry parts is unknown

_Index = tuple[NDArray[np.intp], NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class _Crossings:
    """How each column meets each text near its strip. Attributes are (P, C), in the arcs' heights.

    Attributes:
        strip, text: (P,).
        before, after: How far the text goes on each way. One is negative past its ends.
        turn: From the strip's direction to the text's, as a complex number of length 1.
    """

    strip: NDArray[np.intp]
    text: NDArray[np.intp]
    top: Floats
    bottom: Floats
    before: Floats
    after: Floats
    shear: Floats
    turn: NDArray[np.complex128]
    inside: NDArray[np.bool_]  # whether the column's middle lies on the text

    @classmethod
    def of(cls, arcs: Arcs, texts: Outlines) -> Self:
        box = arcs.rails(CENTRES[::5], reach=0.6)
        low, high = box.min(axis=(1, 2))[:, None], box.max(axis=(1, 2))[:, None]
        strip, text = np.nonzero(((texts.boxes[:, 0] < high) & (texts.boxes[:, 1] > low)).all(2))
        rails, columns = texts[text].rails(_POINTS), arcs.rails(CENTRES, reach=0.25)[strip]
        u, v = locate(rails, columns.reshape(len(strip), 2 * COLUMNS, 2))
        u, v = u.reshape(-1, 2, COLUMNS), v.reshape(-1, 2, COLUMNS)
        middle_u, middle_v = u.mean(axis=1), v.mean(axis=1)
        ahead, behind = (as_complex(along(rails, middle_u.clip(0, 1) + du)) for du in (0.02, -0.02))
        down = np.diff(as_complex(columns), axis=1)[:, 0]
        turn = np.exp(1j * np.angle((ahead - behind).sum(axis=1) * 1j * down.conj()))

        forwards, rate = turn.real > 0, 2 * (v[:, 1] - v[:, 0])
        sides = np.sort(
            [-middle_v, 1 - middle_v] / np.where(np.abs(rate) < 1e-3, 1e-3, rate), axis=0
        )
        lengths = (measure(rails)[0] / arcs.heights[strip])[:, None]
        shear = 2 * (u[:, 0] - u[:, 1]) * lengths * np.where(forwards, 1, -1)
        # A text's ends are measured halfway down it, not halfway down the strip.
        before = np.where(forwards, middle_u, 1 - middle_u) * lengths - shear * sides.mean(axis=0)
        inside = (np.abs(middle_v - 0.5) < 0.75) & ((np.abs(middle_u - 0.5) - 0.5) * lengths < 0.25)
        return cls(strip, text, sides[0], sides[1], before, lengths - before, shear, turn, inside)

    @property
    def beyond(self) -> Floats:
        """How far each column is past the text's ends."""
        return -np.minimum(self.before, self.after).clip(max=0)

    def fits(self, top: Floats | float, bottom: Floats | float) -> Floats:
        """The IoU of each text's height with this one, or 0 if the text isn't there to follow."""
        shared = np.minimum(self.bottom, bottom) - np.maximum(self.top, top)
        iou = shared / (np.maximum(self.bottom, bottom) - np.minimum(self.top, top))
        there = (iou > _LEAST_IOU) & (np.abs(self.turn.real) > _ALIGNED) & (self.beyond < _OVERHANG)
        return there * iou / (1 + 50 * self.beyond)

    def best(self, fits: np.ndarray, strips: int) -> tuple[_Index, _Index]:
        """For the columns that any text fits: indices into (S, C), and the best's into (P, C)."""
        most = np.zeros((strips, COLUMNS))
        np.maximum.at(most, self.strip, fits)
        pair, column = np.nonzero((fits > 0) & (fits == most[self.strip]))
        return (self.strip[pair], column), (pair, column)


def true_columns(arcs: Arcs, scene: Scene) -> Floats:
    """(S, C, 11), in the order of :class:`Column`, with NaN for what is unknown or doesn't apply.

    The score is 1 in a true word and otherwise 0. The direction is a count of quarter turns.
    """
    truth = np.full((len(arcs), COLUMNS, Column.DIRECTION + 1), np.nan)
    truth[..., [Column.IN_LINE, Column.SCORE]] = 0
    _add_lines(truth, _Crossings.of(arcs, scene.lines), scene.lines)
    if not scene.exact_lines:
        truth[_doubtful(truth[..., Column.IN_LINE] > 0), Column.IN_LINE] = np.nan
    _add_words(truth, _Crossings.of(arcs, scene.texts), scene.texts.ignored)
    return truth


def _add_lines(truth: Floats, met: _Crossings, lines: Outlines) -> None:
    quarters = np.round(np.angle(met.turn) / (np.pi / 2)) % 4
    quarters[~lines.directions[met.text].any(axis=1)] = np.nan
    at, own = met.best(1.0 * (met.inside & (np.abs(met.turn.real) < _ALIGNED)), len(truth))
    truth[..., Column.DIRECTION][at] = quarters[own]

    at, own = met.best(met.fits(-0.5, 0.5), len(truth))
    truth[..., Column.IN_LINE][at] = met.beyond[own] == 0
    truth[..., Column.LINE_TOP][at] = met.top[own].clip(-1.5)
    truth[..., Column.LINE_BOTTOM][at] = met.bottom[own].clip(max=1.5)
    truth[..., Column.IN_WORD][at] = 0
    truth[..., Column.DIRECTION][at] = np.where(met.turn.real > 0, 0, 2)[own] + 0 * quarters[own]


def _add_words(truth: Floats, met: _Crossings, ignored: NDArray[np.bool_]) -> None:
    # A don't-care region hides what it covers, unless that is known to be in a line.
    at, _ = met.best(1.0 * (met.inside & ignored[met.text, None]), len(truth))
    truth[..., Column.IN_LINE][at] = np.where(truth[..., Column.IN_LINE][at] > 0, 1, np.nan)
    truth[..., Column.IN_WORD][at] = truth[..., Column.SCORE][at] = np.nan

    line = truth[met.strip, :, Column.LINE_TOP : Column.IN_WORD]
    fits = np.nan_to_num(met.fits(line[..., 0], line[..., 1])) * ~ignored[met.text, None]
    at, own = met.best(fits, len(truth))
    before, after = met.before[own], met.after[own]
    rim = np.minimum(_RIM, (before + after - _NARROWEST_CORE) / 2)
    truth[..., Column.IN_WORD][at] = truth[..., Column.SCORE][at] = np.minimum(before, after) > rim
    numbers = met.top[own], met.bottom[own], before, after, met.shear[own]
    limits = np.array([1.5, 1.5, 1, 1, 1])
    numbers_there = np.stack(numbers, axis=-1).clip(-limits, limits)
    numbers_there[met.beyond[own] > PITCH] = np.nan
    truth[..., Column.TOP : Column.DIRECTION][at] = numbers_there


def _doubtful(in_line: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Columns in a narrow gap between two lines, or just past an end, where a sign may stand."""
    behind = CENTRES - np.maximum.accumulate(np.where(in_line, CENTRES, -np.inf), axis=1)
    ahead = np.minimum.accumulate(np.where(in_line, CENTRES, np.inf)[:, ::-1], axis=1)[:, ::-1]
    ahead = ahead - CENTRES
    return ~in_line & ((behind + ahead < _DOUBTFUL_GAP) | (np.minimum(behind, ahead) < _OVERHANG))
