"""The figures of docs/characters.md, other than those that ``pbformer characters score`` gives.

python benchmarks/characters.py scaling
python benchmarks/characters.py synth
python benchmarks/characters.py words datasets/total_text/txt_format/Test
"""

import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import typer

from projects_pbformer.characters import CharacterFinder, CharacterModel
from projects_pbformer.characters.evaluation import count_matches, reading_accuracy
from projects_pbformer.characters.hog import to_grey
from projects_pbformer.characters.pyramid import Level
from projects_pbformer.characters.samples import read_words
from projects_pbformer.images import Pixels
from projects_pbformer.synth import Inscription, Synthesizer, bundled_fonts

app = typer.Typer(help=__doc__, add_completion=False)


class Stopwatch:
    """Calls functions, and prints the median of their times."""

    def __init__(self) -> None:
        self.times: list[tuple[float, float]] = []

    def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        result = function(*arguments)
        self.times.append((time.perf_counter() - wall, time.process_time() - cpu))
        return result

    def __str__(self) -> str:
        wall, cpu = 1000 * np.median(self.times, axis=0)
        return f"{wall:.0f} ms ({cpu:.0f} ms of CPU)"


@app.command()
def scaling() -> None:
    """Time inference of all trees on ever more locations of one rendered picture, tiled."""
    model, grey = CharacterModel.load(), np.tile(to_grey(Synthesizer().render(0).rgb), (2, 2))
    for locations in (1_000, 10_000, 100_000):
        extent = np.full(2, 4 * (np.sqrt(locations) - 1))
        level, watch = Level.of(grey, extent / 2, extent, size=28), Stopwatch()
        for _ in range(5):
            scores, _ = watch(model.infer, level.features)
        print(f"{scores[0].size:,} locations: {watch}")


@app.command()
def synth(words: int = 500, seed: int = 1, model: Path | None = None) -> None:
    """Find the letters and digits of curved words in held-out fonts, given the words' outlines."""
    finder, watch = CharacterFinder(model), Stopwatch()
    matched = truths = detections = 0
    for rgb, text in islice(_curved_words(seed), words):
        true = [c for c in text.characters if c.label in finder.model.labels]
        found = watch(finder, rgb, text.polygon)
        matched += count_matches(true, found)
        truths += len(true)
        detections += len(found)
    print(
        f"{truths:,} characters: precision {matched / detections:.3f}, "
        f"recall {matched / truths:.3f}, F {2 * matched / (truths + detections):.3f}; "
        f"{watch} a word"
    )


@app.command()
def words(labels: Path, share: float = 1.0, seed: int = 0, threads: int = 0) -> None:
    """Read a random share of real words from their true outlines, and with the recogniser too."""
    from projects_pbformer.runtime.recogniser import Recogniser

    finder, recogniser, random = CharacterFinder(), Recogniser(threads), np.random.default_rng(seed)
    readers: dict[str, Callable[..., str]] = {
        "--characters": lambda *word: "".join(character.label for character in finder(*word)),
        "--read": lambda *word: recogniser(*word).text,
    }
    chosen = [
        (rgb, label)
        for rgb, truths in read_words(labels)
        for label in truths
        if label.usable and random.random() < share
    ]
    for name, read in readers.items():
        watch = Stopwatch()
        right = reading_accuracy(
            (word.text, watch(read, rgb, word.polygon)) for rgb, word in chosen
        )
        print(
            f"{name}: {right.characters:.1%} of characters, "
            f"{right.words:.1%} of {len(chosen):,} words; {watch} a word"
        )


def _curved_words(seed: int) -> Iterator[tuple[Pixels, Inscription]]:
    for sample in map(Synthesizer(bundled_fonts(held_out=True), seed=seed).render, count()):
        yield from ((sample.rgb, text) for text in sample.texts if len(text.polygon) > 4)


if __name__ == "__main__":
    app()
