"""``pbformer synth``: render a labelled dataset."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError


def command(
    out: Annotated[Path, typer.Option(help="A new or empty folder for pictures and labels.")],
    count: Annotated[int, typer.Option(min=1, help="How many pictures.")] = 200,
    fonts: Annotated[
        list[Path] | None, typer.Option(help="A font file, or a folder of them. May be repeated.")
    ] = None,
    words: Annotated[
        Path | None, typer.Option(help="A UTF-8 file with a word or a phrase on each line.")
    ] = None,
    backgrounds: Annotated[
        list[Path] | None,
        typer.Option(help="A photo without text, or a folder of them. May be repeated."),
    ] = None,
    size: Annotated[str, typer.Option(help="Pixels: one side, or WIDTHxHEIGHT.")] = "640",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same pictures.")] = 0,
    lines: Annotated[bool, typer.Option("--lines", help="Label whole lines, not words.")] = False,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Use the bundled fonts that are kept for testing.")
    ] = False,
) -> None:
    """Render signs, documents and screens, with exact labels."""
    from rich.console import Console
    from rich.progress import track

    from ..images import IMAGE_SUFFIXES, photo_header
    from ..labels.files import is_clutter
    from ..synth import Synthesizer, bundled_fonts, find_fonts
    from ..synth.inputs import expand
    from ..synth.saving import save_sample

    if out.exists() and not (out.is_dir() and all(is_clutter(Path(p.name)) for p in out.iterdir())):
        raise UserError(f"{out}: exists and is not an empty folder; choose another --out")
    if fonts and held_out:
        raise UserError("--held-out chooses among the bundled fonts: leave it out with --fonts")
    photos = expand(backgrounds or [], IMAGE_SUFFIXES)
    for photo in photos:
        photo_header(photo)
    synthesizer = Synthesizer(
        find_fonts(fonts) if fonts else bundled_fonts(held_out),
        _read_words(words) if words else None,
        photos,
        _parse_size(size),
        seed,
        lines,
    )
    if left_out := synthesizer.wording.undrawable:
        print(
            f"warning: {words}: the fonts can't draw {len(left_out)} of "
            f"the entries, such as {left_out[0]!r}; these are left out",
            file=sys.stderr,
        )
    for font in synthesizer.wording.unused_fonts() if fonts else ():
        print(f"warning: {font}: can draw none of the words, so it is not used", file=sys.stderr)

    out.mkdir(parents=True, exist_ok=True)
    console, texts = Console(stderr=True), 0
    quiet = not console.is_terminal
    for index in track(range(count), "Rendering", console=console, transient=True, disable=quiet):
        sample = synthesizer.render(index)
        # With the seed in the name, two sets can be merged, and neither passes for the other.
        save_sample(sample, out, f"seed{seed}_{index:06}")
        texts += len(sample.texts)
    print(f"{out}: {count} pictures with {texts} {'lines' if lines else 'words'}")


def _read_words(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text; save the file as UTF-8") from None
    if not text.strip():
        raise UserError(f"{path}: holds no words")
    return text.splitlines()


def _parse_size(size: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,6})(?:[xX](\d{1,6}))?", size)):
        raise UserError(f"--size is a number of pixels or WIDTHxHEIGHT, not {size!r}")
    return int(match[1]), int(match[2] or match[1])
