"""What the router learns from: lines in which each column is labelled with its word's script."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import shapely
import torch
from numpy.random import Generator
from scipy.ndimage import minimum_filter1d

from ...data.datasets import Record, to_labels
from ...data.scene import Scene
from ...geometry.rails import along, half_turned, measure
from ...images.mipmap import Mipmap
from ...runtime.recognition.alphabets import LETTERS, NATIVE, SCRIPTS, UNKNOWN
from ...runtime.recognition.routing import TRAINING_SHARES
from ...synth.chance import chance, pick
from ...synth.lone_lines import blank_line
from .examples import columns_of, loosened
from .rendered import RenderedLines
from .training import Example
from .trunk import Trunk

CLASSES = ("gap", *SCRIPTS)

_REAL, _MIXED, _UPSIDE_DOWN = 0.15, 0.2, 0.04  # shares of the lines
_LONGEST_REAL = 10  # heights
_OF_FORMULAS = "αβγδεθλμπστφωΔΣΩ"
_ANYONES = "ŒœŸ「」『』※।॥฿\N{ZERO WIDTH NON-JOINER}"  # these tell no script


def router_examples(
    lines: RenderedLines, trunk: Trunk, photos: Sequence[Sequence[Record]], rng: Generator
) -> Iterator[Example]:
    """``photos`` are sets whose text is all Latin. They show how odd that can look."""
    while True:
        if photos and chance(rng, _REAL):
            yield from _real(trunk, pick(rng, pick(rng, photos)), rng)
        else:
            yield from _rendered(lines, trunk, rng)


def _rendered(lines: RenderedLines, trunk: Trunk, rng: Generator) -> Iterator[Example]:
    script, other = rng.choice(SCRIPTS, 2, p=TRAINING_SHARES).tolist()
    printed = chance(rng, 0.6)
    words = lines.words(rng, script, printed)
    place = rng.integers(len(words) + 1)
    if chance(rng, _MIXED):
        words[place:place] = lines.words(rng, other, printed)[:3]
    elif script == NATIVE and chance(rng, 0.04):
        words.insert(place, pick(rng, _OF_FORMULAS))
    if not (line := lines.render(rng, words, printed) if chance(rng, 0.97) else blank_line(rng)):
        return
    turned = sum(map(str.isalpha, "".join(line.words))) > 4 and chance(rng, _UPSIDE_DOWN)
    strip = loosened(half_turned(line.rails) if turned else line.rails, rng)
    features = trunk(Mipmap(line.rgb), strip)

    allowed = np.zeros((len(features), len(CLASSES)), bool)
    allowed[:, 0] = True
    for word, boxes in zip(line.words, line.boxes, strict=True):
        start, end = columns_of(strip, boxes, len(features))
        needed = UNKNOWN if turned else script_of(word, script)
        allowed[start:end, CLASSES.index(needed)] = True
        allowed[start + 1 : end - 1, 0] = False  # a word's first and last columns may be gaps
    yield Example(features, torch.from_numpy(allowed))


def _real(trunk: Trunk, record: Record, rng: Generator) -> Iterator[Example]:
    scene = Scene.of_record(record)
    lines = scene.lines[~scene.lines.ignored]
    if len(lines):
        rails = pick(rng, list(lines.rails()))
        share = min(_LONGEST_REAL / float(np.divide(*measure(rails))), 1)
        rails = along(rails, np.linspace(0, share, rails.shape[1]) + rng.uniform(0, 1 - share))
        features = trunk(scene.photo, strip := loosened(rails, rng))
        allowed = np.tile([name in ("gap", NATIVE) for name in CLASSES], (len(features), 1))
        # Or it would learn that a real photo is all gaps, whatever its script.
        middles = along(strip, (np.arange(len(features)) + 0.5) / len(features)).mean(axis=0)
        is_word = [len(label.text.split()) == 1 for label in to_labels(record)]
        if np.mean(is_word) > 0.9:
            words = shapely.polygons(scene.texts[~scene.texts.ignored].rings)
            inside = shapely.contains_xy(words[:, None], *middles.T).any(axis=0)
            allowed[minimum_filter1d(inside, 5, mode="constant"), 0] = False
        yield Example(features, torch.from_numpy(allowed))


def script_of(word: str, of_line: str) -> str:
    """The head that a word needs. The recogniser itself reads the accents of western Europe."""
    scripts = [script for letter in word if (script := _script_of_letter(letter)) != NATIVE]
    if of_line == NATIVE and len(word) == 1 and word in _OF_FORMULAS:
        return NATIVE
    if of_line == "latin" and not scripts and any(c in LETTERS["latin"] for c in word):
        return "latin"
    return max(scripts, key=scripts.count, default=NATIVE)


@cache
def _script_of_letter(letter: str) -> str:
    if letter < "\u0100" or letter in _ANYONES:
        return NATIVE
    if script := next((name for name, own in LETTERS.items() if letter in own), None):
        return script
    is_cjk = "\u2000" <= letter < "\ua000" or "\uff00" <= letter <= "\uffef"
    return NATIVE if is_cjk else UNKNOWN
