"""A head for a user's own lettering, from their transcribed photos."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from ...data.datasets import Record
from ...images.mipmap import Mipmap
from ...runtime.recogniser import Recogniser
from ...runtime.recognition.heads import FOLDER
from ...scoring.transcriptions import same_text
from ...synth.chance import chance, log_uniform, pick
from ...synth.lone_lines import LineRenderer
from ...synth.text.phrases import Phrases
from ..verdict import chance_margin
from .examples import alphabet_of, labels_of, loosened, spelled
from .files import load_head, save_head
from .labelled import Crop, crops_of, varied
from .network import ColumnClassifier
from .rendered import example_of
from .training import Example, ctc_loss, train
from .trunk import Trunk

_SCRIPT = "own"
_START = FOLDER / "latin.onnx"
_PUNCTUATION = ".,:;!?()-/'\""  # any lettering has it, though few labels may
_RENDERED = 0.35  # of the lines
_RATE, _REUSE = 2e-3, 8
_MOST_SCORED = 600  # words


@dataclass(frozen=True)
class ReadingVerdict:
    """Of so many held-out texts, the shares that are read right, given their true outlines.

    ``trained`` is None if too few were misread for any head to show a gain.
    """

    texts: int
    before: float
    trained: float | None = None

    @property
    def margin(self) -> float:
        return chance_margin(self.texts)

    @property
    def can_gain(self) -> bool:
        return 1 - self.before > self.margin

    @property
    def gained(self) -> bool:
        return self.trained is not None and self.trained - self.before > self.margin


class OwnHead:
    """
    Args:
        start: The head of the model that is fine-tuned, if it has one.
    """

    def __init__(self, photos: Sequence[Record], held_out: Sequence[Record], start: Path | None):
        self._crops, self._held_out, self._start = crops_of(photos), crops_of(held_out), start
        self.verdict = None
        if self._crops and self._held_out:
            self.verdict = ReadingVerdict(*self._score(start))

    def train(
        self,
        minutes: float,
        fonts: Sequence[Path],
        path: Path,
        on_progress: Callable[[float], None],
    ) -> ReadingVerdict:
        """Write the head at ``path``, whether it gains or not."""
        assert self.verdict
        began, rng = time.monotonic(), np.random.default_rng(0)
        torch.manual_seed(0)
        network, known = load_head(self._start or _START)
        letters = "".join(sorted({c for crop in self._crops for c in "".join(crop.texts)} - {" "}))
        alphabet = alphabet_of(letters + _PUNCTUATION + "".join(known) * bool(self._start), _SCRIPT)
        _relabel(network, known, alphabet)

        def progress(step: int) -> float:
            done = (time.monotonic() - began) / (60 * minutes)
            on_progress(min(done, 1))
            return done

        examples = self._examples(LineRenderer(fonts), letters, alphabet, rng)
        for _ in train(network, examples, ctc_loss, progress, _RATE, _REUSE, rng):
            pass
        save_head(network, alphabet, path)
        return ReadingVerdict(self.verdict.texts, self.verdict.before, self._score(path)[1])

    def _examples(
        self, render: LineRenderer, letters: str, alphabet: list[str], rng: Generator
    ) -> Iterator[Example]:
        """Rendered lines also have letters that the labels lack, which it learns to leave alone."""
        trunk, phrases = Trunk(), Phrases([" ".join(crop.texts) for crop in self._crops], letters)
        while True:
            if chance(rng, _RENDERED):
                words = phrases(rng, int(log_uniform(rng, 2, 20)), printed := chance(rng, 0.5))
                if line := render(rng, words, printed):
                    yield example_of(line, trunk, _SCRIPT, alphabet, rng)
                continue
            crop = varied(pick(rng, self._crops), rng)
            first, last = np.sort(rng.integers(len(crop.texts), size=2))
            part = slice(first, last + 1)
            text = " ".join(spelled(x, _SCRIPT, crop.right_to_left) for x in crop.texts[part])
            features = trunk(Mipmap(crop.rgb), loosened(crop.rails_of(part), rng))
            yield Example(features, labels_of(text, alphabet))

    def _score(self, head: Path | None) -> tuple[int, float]:
        reader = Recogniser(head=head)
        words = [(crop, i) for crop in self._held_out for i in range(len(crop.texts))]
        words = words[:: len(words) // _MOST_SCORED + 1]

        def is_right(crop: Crop, index: int) -> bool:
            (reading,) = reader.read_one_way(Mipmap(crop.rgb), crop.rails[[index]])
            return same_text(crop.texts[index], reading.text)

        return len(words), sum(is_right(*word) for word in words) / len(words)


@torch.no_grad()
def _relabel(network: ColumnClassifier, known: list[str], alphabet: list[str]) -> None:
    """Give it another alphabet. It keeps what it knows of the labels that are in both."""
    old, new = network.classify, torch.nn.Linear(network.classify.in_features, len(alphabet))
    for index, label in enumerate(alphabet):
        if label in known:
            new.weight[index], new.bias[index] = (
                x[known.index(label)] for x in (old.weight, old.bias)
            )
    network.classify = new
