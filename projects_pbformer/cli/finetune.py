"""``pbformer finetune``: learn a user's own text in minutes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..errors import UserError, needs_torch

if TYPE_CHECKING:
    from ..engine.heads.own import ReadingVerdict


def command(
    labels: Annotated[
        list[Path], Argument(help="Label files or PDFs, or folders or zips of them.")
    ],
    minutes: Annotated[float, Option(min=0.01, help="How long to train.")],
    out: Annotated[Path, Option(help="A new folder for the model.")],
    images: Annotated[Path | None, Option(help="The photos, if they lie elsewhere.")] = None,
    format: Annotated[str, Option(help="The labels' format. Default: recognised.")] = "",
    model: Annotated[str, Option(help="The shipped name or folder to start from.")] = "mobile",
    device: Annotated[str | None, Option(help="cpu or cuda. Default: the best present.")] = None,
    fonts: Annotated[
        list[Path] | None,
        Option(help="Fonts like the lettering, or folders. Default: the system's."),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a stopped run.")] = False,
) -> None:
    """Adapt a model to labelled photos, within a time budget."""
    if out.exists() and any(out.iterdir()) and not (resume and (out / "run").is_dir()):
        raise UserError(f"{out}: isn't empty; choose another --out, or --resume a stopped run")
    with needs_torch("pbformer finetune"):
        from ..engine.finetuning import finetune
        from ..engine.verdict import Kept, chance_margin
        from ..synth import find_fonts

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(), TextColumn("{task.fields[left]} left, {task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task, tenths = bar.add_task("starting", total=1, left=f"{minutes:g} min"), set()

        def show(progress: float, status: str) -> None:
            left = "{}:{:02}".format(*divmod(round(60 * minutes * (1 - progress)), 60))
            bar.update(task, completed=progress, description=status, left=left)
            if not bar.console.is_terminal and int(10 * progress) not in tenths:
                tenths.add(int(10 * progress))
                typer.echo(f"{progress:.0%}, {left} left, {status}", err=True)

        datasets = [(str(path), str(images or ""), format) for path in labels]
        outcome = finetune(
            datasets, model, minutes, out, device, resume, show, find_fonts(fonts or [])
        )

    typer.echo(f"Trained on {outcome.trained_on} photos, and held out {outcome.held_out}.")
    verdict = outcome.verdict
    typer.echo(f"Before: {verdict.before}\nAfter:  {verdict.trained}")
    margin = chance_margin(verdict.before.truths)
    proof = f"{margin:.2f} by which chance can move F on {verdict.before.truths} texts"
    if verdict.kept is Kept.TRAINED:
        typer.echo(f"That is a gain: it is over the {proof}.")
    else:
        typer.echo(f"That shows no gain over the {proof}. Label more photos, or train longer.")
    if outcome.reading:
        typer.echo(_of_reading(outcome.reading))
    typer.echo(
        f"Wrote {verdict.kept} to {out}, with a threshold of {outcome.threshold} and a long side "
        f"of {outcome.long_side}; give that to `pbformer detect --model`."
    )


def _of_reading(verdict: "ReadingVerdict") -> str:
    before = f"Reading: {verdict.before:.1%} of {verdict.texts} held-out texts were right"
    if verdict.trained is None:
        return f"{before}, which leaves no gain that they could show, so no head was trained."
    after = f"{before} before, and {verdict.trained:.1%} with a head for your lettering"
    if verdict.gained:
        return f"{after}. `pbformer read --model` uses it."
    return f"{after}. It isn't kept, as chance can move that by {verdict.margin:.0%}."
