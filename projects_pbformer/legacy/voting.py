"""The second look: straighten each candidate, and let its strip's columns vote for words.

Shapes:
    S: strips    C: columns    M: points along a rail
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..geometry import Points
from ..geometry.rails import Floats, measure, quarter_turned, to_photo, where
from ..images.mipmap import Mipmap
from ..runtime.backends.network import Network, check_finite
from ..runtime.backends.sessions import default_threads
from .effort import Effort
from .joining import joined
from .strips import CENTRES, COLUMNS, MARGIN, Column, cut, extents, frames_of
from .words import RAIL_POINTS, Overlaps, Words, chunks, without_twins

_BATCH = 32  # strips, whose activations then stay in a CPU's cache
_CHUNK = 96  # candidates, which one thread takes from pixels to words
_MOST_WORDS = 6  # from one strip
_FAINTEST = 0.15  # a column that scores less starts no word
_AGREEMENT = 0.6  # the IoU of the two stretches with which columns vote for one word
_FIRST_STAGE_SAY = 0.4  # its share in the geometric mean of the two stages' scores
_STIFFNESS = np.diag([1e-6, 0.02, 0.05])  # keeps the sides of a word of few columns straight
_LINK_PLACES = np.array([0.2, 0.4])  # heights past a word's end, where its line is looked for
_TALLEST_LETTER = 6.0  # widths
_LONG, _LIKELY = 4.5, 0.5  # the least length in heights, and score, of a piece of a long text
_STEEPEST = 0.7  # heights, by which an end may slant
_UNSURE = 0.4, 0.8  # scores that another look may take across the threshold
_WITHIN, _SETTLED = 0.7, 0.6  # the share of a word that lies in another, and the score of that one
_T = np.linspace(0, 1, RAIL_POINTS)

_Seen = tuple[Words, Floats, NDArray[np.bool_]]
"""Words, how far each is from its candidate in 1 - IoU, and whether it runs off its strip."""


def look_again(network: Network, photo: Mipmap, candidates: Words, effort: Effort) -> Words:
    """The words in and around candidates. Several may still claim the same letters.

    A word that runs off its strip is looked at again, so a piece of a long one grows to the whole.
    """
    words, moves, unfinished = _look(network, photo, candidates, both_ways=False)
    # The strip of a tall "1" runs down it, and shows nothing of the line that it is in.
    lengths, heights = measure(words.rails)
    across = (words.directions[:, 1::2].sum(axis=1) > 0.5) & (lengths < _TALLEST_LETTER * heights)
    if effort.doubt is not None:
        unsure = (words.scores > _UNSURE[0]) & (words.scores < _UNSURE[1])
        unfinished |= (moves >= effort.doubt) | unsure | across
    unfinished &= words.scores > _FAINTEST
    turned = replace(words, rails=where(across, quarter_turned(words.rails), words.rails))
    finished, words = words[~unfinished], turned[unfinished]

    for _ in range(effort.looks - 1):
        if not len(words := _open_questions(words, finished)):
            break
        words, _, unfinished = _look(network, photo, words, effort.both_ways)
        unfinished &= words.scores > _FAINTEST
        finished, words = Words.join([finished, words[~unfinished]]), words[unfinished]
    return _long_words_joined(Words.join([finished, words]))


def _open_questions(unfinished: Words, finished: Words) -> Words:
    """Those worth a strip: no twins, and no part of a neighbour that its own strip has settled."""
    if not len(unfinished):
        return unfinished
    words = Words.join([unfinished, finished])
    overlaps = Overlaps.of(words.rails)
    small, large = overlaps.pairs.T
    settled = (large >= len(unfinished)) & (overlaps.covered > _WITHIN)
    settled &= words.scores[large] > np.maximum(words.scores[small], _SETTLED)
    return without_twins(unfinished[~np.isin(np.arange(len(unfinished)), small[settled])])


def _long_words_joined(words: Words) -> Words:
    """A strip can't show the letters of a very long text, so that ends up in overlapping pieces."""
    aspects = np.divide(*measure(words.rails))

    def belong(_: np.ndarray, larger: np.ndarray, overlaps: Overlaps) -> NDArray[np.bool_]:
        # A word inside another is its rival, unless that one is far too long for two words.
        return (overlaps.covered < 0.8) | (aspects[larger] > 3 * _LONG)

    return joined(words, (aspects > _LONG) & (words.scores > _LIKELY), belong)


def _look(network: Network, photo: Mipmap, candidates: Words, both_ways: bool) -> _Seen:
    work = partial(_look_at_chunk, network, photo, both_ways)
    parts = [candidates[part] for part in chunks(len(candidates), _CHUNK)]
    if len(parts) > 1 and default_threads() != 1:
        with ThreadPoolExecutor(2) as pool:  # one chunk's Python runs beside another's network
            results = list(chain(*pool.map(work, parts)))
    else:
        results = list(chain(*map(work, parts)))
    found, moves, overruns = zip((Words.join([]), np.empty(0), np.empty(0, bool)), *results)  # noqa: B905
    return Words.join(found), np.concatenate(moves), np.concatenate(overruns)


def _look_at_chunk(network: Network, photo: Mipmap, both_ways: bool, chunk: Words) -> list[_Seen]:
    results = []
    frames = frames_of(chunk.rails)
    strips, aspects = cut(photo, frames)
    columns = _ask(network, strips, aspects)
    if both_ways:
        columns = (columns + _half_turned(_ask(network, strips[:, ::-1, ::-1], aspects))) / 2
    spans = extents(chunk.rails)
    for strip, ends, shares in _elect(columns, spans):
        rails, sides = _outlines(columns[strip], ends, shares, frames[strip], aspects[strip])
        first = chunk.first_scores[strip]
        score = (shares * columns[strip, :, Column.SCORE]).sum(axis=1)
        score = first**_FIRST_STAGE_SAY * score ** (1 - _FIRST_STAGE_SAY)
        links = _links(columns[strip], ends, np.ptp(sides, axis=1) / aspects[strip])
        directions = np.einsum("sc,scd->sd", shares, columns[strip, :, Column.DIRECTION :])
        moves = 1 - _iou(ends, spans[strip]) * _iou(sides, np.array([MARGIN, 1 - MARGIN]))
        overruns = (np.abs(ends - 0.5) > 0.5 - 1 / COLUMNS).any(axis=1)
        results.append((Words(rails, score, first, links, directions), moves, np.asarray(overruns)))
    return results


def _ask(network: Network, strips: np.ndarray, aspects: np.ndarray) -> Floats:
    batches = chunks(len(strips), _BATCH)
    answers = [network.look(np.ascontiguousarray(strips[x]), aspects[x]) for x in batches]
    check_finite(*answers)
    return np.concatenate(answers, dtype=np.float64)


def _half_turned(columns: Floats) -> Floats:
    """What the columns of strips that were upside down say of the strips as they are."""
    turned = columns[:, ::-1, [0, 2, 1, 4, 3, 6, 5, 7, 10, 11, 8, 9]]
    turned[..., Column.START : Column.START_SLANT] = (
        1 - turned[..., Column.START : Column.START_SLANT]
    )
    return turned


def _elect(columns: Floats, spans: Floats) -> Iterator[tuple[NDArray[np.intp], Floats, Floats]]:
    """Each strip's best word, then each one's second best, and so on.

    Args:
        spans: (S, 2), where the candidates start and end. Words beside them have their own strips.

    Yields:
        For the N strips that have one more word: their indices, its (N, 2) start and end, and
        the (N, C) share of each column in the vote for it.
    """
    strip, half = np.arange(len(columns)), 0.5 / COLUMNS
    free = (spans[:, :1] - half < CENTRES) & (spans[:, 1:] + half > CENTRES)
    for _ in range(_MOST_WORDS):
        scores = columns[strip, :, Column.SCORE]
        going = (scores * free).max(axis=1) > _FAINTEST
        strip, free, scores = strip[going], free[going], scores[going]
        if not len(strip):
            return
        votes = columns[strip, :, Column.START : Column.TOP]  # (N, C, 2)
        leaders = np.arange(len(strip)), (scores * free).argmax(axis=1)
        agreeing = _iou(votes, votes[leaders][:, None]) > _AGREEMENT
        agreeing[leaders] = True
        shares = agreeing * scores**2
        shares /= shares.sum(axis=1, keepdims=True)
        # A column knows an end the better, the nearer it is to it.
        say = shares[..., None] / (np.abs(votes - CENTRES[:, None]) + 2 / COLUMNS) ** 2
        ends = (say * votes).sum(axis=1) / say.sum(axis=1)
        ends[:, 1] = np.maximum(ends[:, 1], ends[:, 0] + half)
        yield strip, ends, shares
        free &= ~agreeing & ((ends[:, :1] > CENTRES) | (ends[:, 1:] < CENTRES))


def _outlines(
    columns: Floats, ends: Floats, shares: Floats, frames: Points, aspects: np.ndarray
) -> tuple[Points, Floats]:
    """Words' rails in the photo, and the (N, 2) mean v of their tops and bottoms."""
    start, length = ends[:, :1], np.diff(ends)
    powers = (2 * (CENTRES - start) / length - 1).clip(-1.5, 1.5)[..., None] ** np.arange(3)
    weighted = (powers * shares[..., None]).swapaxes(1, 2)  # (N, 3, C)
    # A product by @ would wake BLAS's threads, whose spinning then halves ONNX Runtime's speed.
    parabolas = np.linalg.solve(
        np.einsum("npc,ncq->npq", weighted, powers) + _STIFFNESS / (COLUMNS * length[..., None]),
        np.einsum("npc,ncs->nps", weighted, columns[..., Column.TOP : Column.START_SLANT]),
    )
    v = (np.vander(2 * _T - 1, 3, increasing=True) @ parabolas).swapaxes(1, 2)  # (N, 2, M)
    v[:, 1] = np.maximum(v[:, 1], v[:, 0] + 0.05)
    slants = np.einsum("sc,sce->se", shares, columns[..., Column.START_SLANT : Column.IN_LINE])
    most = np.minimum(length / 2, _STEEPEST * np.diff(v.mean(axis=2)) / aspects[:, None])
    slants = slants.clip(-most, most) @ np.stack([1 - _T, _T])  # (N, M)
    u = (start + length * _T)[:, None] + np.array([[-0.5], [0.5]]) * slants[:, None]
    rails = to_photo(frames, u.reshape(len(u), -1), v.reshape(len(v), -1))
    return rails.reshape(*u.shape, 2), v.mean(axis=2)


def _links(columns: Floats, ends: Floats, heights: Floats) -> Floats:
    """(N, 2): whether the columns just outside each end are in a line. ``heights`` are in u."""
    past = np.maximum(heights[:, None] * _LINK_PLACES, 1 / COLUMNS)
    places = ends[..., None] + np.array([[-1], [1]]) * past[:, None]  # (N, 2, places)
    index = (places * COLUMNS).clip(0, COLUMNS - 1).astype(np.intp)
    return columns[np.arange(len(ends))[:, None, None], index, Column.IN_LINE].mean(axis=2)


def _iou(first: Floats, second: Floats) -> Floats:
    """Of (..., 2) intervals."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    return (low[..., 1] - high[..., 0]).clip(0) / (high[..., 1] - low[..., 0]).clip(1e-9)
