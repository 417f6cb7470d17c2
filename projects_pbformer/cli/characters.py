"""``pbformer characters``: train and score tree-structured character models."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import UserError

command = typer.Typer(help="Train and score character models.", no_args_is_help=True)

Crops = Annotated[
    Path | None, typer.Option(help="A folder of LABEL/*.jpg. It may be in a zip: set.zip/train.")
]
Words = Annotated[Path | None, typer.Option(help="Transcribed words, in any label format.")]
Images = Annotated[Path | None, typer.Option(help="The folder of the words' photos.")]


@command.command()
def train(
    out: Annotated[Path, typer.Option(help="The .npz file to write.")],
    trees: Annotated[Path | None, typer.Option(help="A TOML file. By default, Latin.")] = None,
    font: Annotated[
        list[Path] | None, typer.Option(help="Repeatable. By default, the bundled fonts.")
    ] = None,
    rendered: Annotated[int, typer.Option(min=0, help="Lines to render from the fonts.")] = 8000,
    centres: Annotated[Path | None, typer.Option(help="Labelled part centres, JSON lines.")] = None,
    crops: Crops = None,
    words: Words = None,
    images: Images = None,
    start: Annotated[
        str | None, typer.Option(help="Go on from this model's file, or from `latin`.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Of the last stage.")] = 5000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Learn a model from fonts or part centres, and from any crops and words."""
    from ..characters.learning import recipe
    from ..characters.model import SHIPPED, CharacterModel
    from ..characters.samples import read_centres, read_crops, read_words
    from ..characters.trees import LATIN, read_trees
    from ..synth.typography.fonts import bundled_fonts

    if out.exists():
        raise UserError(f"{out}: exists, and won't be written over")
    designs = read_trees(trees or LATIN)
    sources = recipe.Sources(
        designs,
        font or bundled_fonts(),
        rendered,
        read_centres(centres, designs) if centres else (),
        read_crops(crops, designs) if crops else (),
        read_words(words, images) if words else (),
    )
    first = CharacterModel.load(SHIPPED if start == "latin" else start) if start else None
    if first and not first.has_trees(designs):
        raise UserError(f"{start}: has other trees than {trees or LATIN.name}; give its --trees")
    out.parent.mkdir(parents=True, exist_ok=True)
    recipe.train(sources, steps, first, seed, _progress).save(out)


@command.command()
def score(
    model: Annotated[Path | None, typer.Option(help="By default, the shipped one.")] = None,
    crops: Crops = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="For crops.")] = False,
    words: Words = None,
    images: Images = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Give the share of crops named right, and of words and their characters read right."""
    from ..characters import CharacterFinder
    from ..characters.evaluation import crop_accuracy, reading_accuracy
    from ..characters.samples import read_crops, read_words

    if not crops and not words:
        raise UserError("nothing to score: give --crops or --words")
    finder, shares = CharacterFinder(model), {}
    if crops:
        labels = finder.model.labels.tolist()
        if ignore_case:
            labels += [label.swapcase() for label in labels]
        shares["crops"] = crop_accuracy(finder, read_crops(crops, labels), ignore_case)
    if words:
        pairs = (
            (label.text, "".join(character.label for character in finder(rgb, label.polygon)))
            for rgb, labels in _progress(read_words(words, images), "Reading", None)
            for label in labels
            if label.usable
        )
        shares |= asdict(reading_accuracy(pairs))
    plain = "  ".join(f"{name} {share:.1%}" for name, share in shares.items())
    print(json.dumps(shares) if as_json else plain)


def _progress(items: Iterable[Any], name: str, total: int | None) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    return track(items, name, total, console=Console(stderr=True))
