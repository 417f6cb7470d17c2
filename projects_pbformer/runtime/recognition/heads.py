"""Small networks that read other scripts from the recogniser's trunk, each where it is needed."""

import json
import re
import string
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...errors import UserError
from ...geometry.rails import Floats
from ...model_files import ROOT
from ..backends.sessions import Session
from .alphabets import NATIVE, SCRIPTS, UNKNOWN
from .hangul import whole_syllables
from .letters import LEGIBLE, Letters, Steps
from .lookalikes import restored
from .routing import TRAINING_SHARES, Routing

FOLDER = ROOT / "scripts"
ROUTER = "router"
METADATA_KEY, FORMAT = "pbformer.head", 1

_FIGURE = re.compile(r"\W*\d[\d\W]*")


class Head:
    """An ONNX file from (T, FEATURES) of the trunk to (T, labels) probabilities."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"{path}: no such file")
        try:
            self._session = Session(path, threads=1)
            settings = json.loads(self._session.metadata[METADATA_KEY])
        except Exception:  # ONNX Runtime's errors share no other base
            raise UserError(f"{path}: not a head that pbformer trained") from None
        if settings["format"] > FORMAT:
            raise UserError(f"{path}: was written by a later pbformer; upgrade to read with it")
        self.labels: list[str] = settings["labels"]

    def __call__(self, features: Floats) -> Floats:
        return np.asarray(self._session.run({"features": features})[0])

    def read(self, features: Floats) -> Letters:
        return Letters.decode(Steps.of(self(features), self.labels), native=False)


@cache
def shipped(name: str) -> Head:
    """Opened when it is first needed, which for most heads is never."""
    return Head(FOLDER / f"{name}.onnx")


def read_scripts(
    native: Letters, features: Floats, routing: Routing, shares: Floats, own: Head | None
) -> Letters:
    """A strip's letters, each word's from the head for its script.

    Args:
        native: What the recogniser read by itself.
        shares: Of each script on the page.
        own: A user's head, which takes every word that it can read.
    """
    scripts = _scripts(native, routing, shares)
    if own is None and set(scripts) == {NATIVE}:
        return native
    readings = {NATIVE: native, UNKNOWN: native[:0]}
    for script in set(scripts) - set(readings):
        readings[script] = whole_syllables(shipped(script).read(features))
    learned = own.read(features) if own else native[:0]

    words, previous = [], None
    spans, slivers = pairwise(routing.cuts.tolist()), routing.slivers.tolist()
    for script, (start, end), is_sliver in zip(scripts, spans, slivers, strict=True):
        word = readings[script].within(start, end)
        word = word.respelled(restored(word.seen, script))
        if _is_better(other := learned.within(start, end), word):
            word, script = other, "own"
        elif script != NATIVE and not word:  # a sliver may be a stop, or the edge of a panel
            word = native.within(start, end)
            word = word if is_sliver or _is_sign(word) else Letters.unread((start + end) / 2)
        if word and previous and (script != previous or script == UNKNOWN):
            word = word.after_space(1)
        words.append(word)
        previous = script if word else previous
    return Letters.join(words)


def _scripts(native: Letters, routing: Routing, shares: Floats) -> list[str]:
    """Each word's. Digits are in every script, so a page that we can't read doesn't claim them."""
    scripts = [SCRIPTS[i] for i in routing.choices(shares)]
    for word, span in enumerate(pairwise(routing.cuts)):
        if scripts[word] == UNKNOWN and _FIGURE.fullmatch(native.within(*span).seen):
            scripts[word] = SCRIPTS[routing.choices(TRAINING_SHARES)[word]]
    return scripts


def _is_sign(word: Letters) -> bool:
    """Such as "&&", which looks like no script that the router knows."""
    return word.weakest > LEGIBLE and set(word.labels) <= set(string.punctuation)


def _is_better(learned: Letters, shipped: Letters) -> bool:
    """A user's head passes over what it has never seen, so it must account for most of a word."""
    complete = len(learned) > int((shipped.probabilities > LEGIBLE).sum()) / 2
    return (
        complete and learned.weakest > 0 and learned.confidence >= min(LEGIBLE, shipped.confidence)
    )
