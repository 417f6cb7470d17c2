"""An endless, repeatable set of labelled pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..errors import UserError
from ..geometry import Points
from ..images import Pixels
from ..labels.records import Label
from .chance import chance, pick
from .sheets.banners import draw_banners
from .sheets.displays import draw_displays
from .sheets.forms import draw_form
from .sheets.lone import draw_lone_words
from .sheets.pages import draw_page, lay_paper
from .sheets.receipts import draw_receipts
from .sheets.screens import draw_screen
from .sheets.sheet import Sheet
from .sheets.tables import draw_tables
from .street.backgrounds import generated_background, photo_background
from .street.painting import blur_limit, paint_sign
from .street.pictograms import add_pictograms
from .street.placing import Room, random_view
from .street.signs import lone_word, random_sign
from .text.wording import Wording
from .typography.fonts import bundled_fonts
from .typography.lettering import Inscription, Lettering
from .wear.camera import compress, photograph
from .wear.scanner import scan

SMALLEST_SIDE, LARGEST_SIDE = 64, 4096

_KINDS = {
    "scene": 0.37,
    "graphic": 0.11,
    "paper": 0.05,
    "screen": 0.08,
    "table": 0.14,
    "form": 0.08,
    "receipt": 0.04,
    "display": 0.03,
    "lone": 0.06,
    "empty": 0.02,
    "blank": 0.02,
}
_SHEETS = {
    "graphic": draw_banners,
    "paper": draw_page,
    "screen": draw_screen,
    "table": draw_tables,
    "receipt": draw_receipts,
    "form": draw_form,
    "display": draw_displays,
    "lone": draw_lone_words,
    "blank": lambda rng, sheet, _: lay_paper(rng, sheet),
}
_SCANNED = dict.fromkeys(("paper", "table", "form", "receipt"), 0.4) | {"blank": 1.0}
_PHOTOGRAPHED = dict.fromkeys(_KINDS, 0.5) | {
    "display": 1.0,
    "scene": 1.0,
    "graphic": 0.0,
    "screen": 0.05,
    "receipt": 0.8,
    "empty": 0.8,
}


@dataclass(frozen=True, eq=False)
class Sample:
    """An (H, W, 3) picture and all the text that was put on it, in its pixels.

    Attributes:
        texts: The words, line by line, or the lines if the synthesizer labels those.
        lines: The lines, always. A wide gap, as between two cells of a table, ends a line.
        decoys: The (4, 2) boxes of pictograms, which look like text and are not.
        is_street: Whether it is of signs in a scene, and not of a page, a screen or a graphic.
    """

    rgb: Pixels
    texts: list[Inscription]
    lines: list[Inscription] = field(default_factory=list)
    decoys: list[Points] = field(default_factory=list)
    is_street: bool = False

    @property
    def labels(self) -> list[Label]:
        return [Label(text.polygon, text.text) for text in self.texts]


class Synthesizer:
    """Renders the picture with any index: the same for the same seed, in any process.

    Args:
        fonts: Font files. By default, :func:`bundled_fonts`.
        words: Words or phrases. Those that no font can draw end up in ``wording.undrawable``.
            By default, words are made up, in every script that the fonts can draw.
        backgrounds: Photos without text. By default, backgrounds are generated.
        size: Width and height.
        lines: Label whole lines instead of words. The pictures stay the same.
        max_words: The most words in one picture. Dense pages, tables and receipts stop there.
    """

    def __init__(
        self,
        fonts: Iterable[Path | str] | None = None,
        words: Iterable[str] | None = None,
        backgrounds: Iterable[Path | str] | None = None,
        size: tuple[int, int] = (640, 640),
        seed: int = 0,
        lines: bool = False,
        max_words: int = 150,
    ) -> None:
        if not SMALLEST_SIDE <= min(size) <= max(size) <= LARGEST_SIDE:
            raise UserError(
                f"size {size[0]}x{size[1]}: a side must be {SMALLEST_SIDE} to {LARGEST_SIDE} pixels"
            )
        self._fonts = tuple(bundled_fonts() if fonts is None else map(Path, fonts))
        self.wording = Wording(words, self._fonts)
        self._backgrounds = [Path(path) for path in backgrounds or ()]
        self.size, self.seed, self.lines, self.max_words = size, seed, lines, max_words

    def render(
        self, index: int, background: Pixels | None = None, avoid: Sequence[Points] = ()
    ) -> Sample:
        """Render a picture, or add a few signs to a copy of ``background``, of any size.

        No sign touches a polygon in ``avoid``. A given background is not blurred or otherwise
        changed, so its own labels still hold; the sample lists only the added texts.
        """
        rng = np.random.default_rng([self.seed, index])
        kind = "scene"
        if background is not None:
            rgb = background.copy()
            softness = rng.uniform(0.3, 1.0)
            lines = self._add_signs(rng, rgb, pick(rng, (1, 2, 2, 3, 4)), avoid, softness=softness)
            decoys = add_pictograms(rng, rgb, self._fonts, lines, avoid, pick(rng, (0, 2, 4)))
        else:
            kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
            rgb, lines, decoys = self._picture(rng, kind, avoid)
        outlines = [line.line for line in lines]
        words = [word for line in lines for word in line.words]
        return Sample(
            rgb, list(outlines) if self.lines else words, outlines, decoys, kind == "scene"
        )

    def _picture(
        self, rng: Generator, kind: str, avoid: Sequence[Points]
    ) -> tuple[Pixels, list[Lettering], list[Points]]:
        # The other graphics are signs, seen head-on.
        flat = kind in _SHEETS and not (kind == "graphic" and chance(rng, 0.35))
        if flat and not len(avoid):
            sheet = Sheet(self.size, self.max_words)
            _SHEETS[kind](rng, sheet, self.wording)
            rgb, lines = sheet.finish(rng)
        else:
            if self._backgrounds:
                rgb = photo_background(rng, pick(rng, self._backgrounds), self.size)
            else:
                rgb = generated_background(rng, self.size)
            most = round(8 * max(self.size[0] * self.size[1] / 640**2, 1))
            count = 0 if kind == "empty" else int(rng.integers(1, most + 1))
            lines = self._add_signs(rng, rgb, count, avoid, head_on=kind == "graphic")
        # In print, what stands beside a number is far more often its sign.
        count = pick(rng, (0, 0, 0, 4) if kind in _SCANNED else (0, 3, 6, 12))
        decoys = add_pictograms(rng, rgb, self._fonts, lines, avoid, count)
        em = min((line.em for line in lines), default=40)
        if chance(rng, _SCANNED.get(kind, 0)):
            rgb = scan(rng, rgb, em)
        elif chance(rng, _PHOTOGRAPHED[kind]):
            rgb = photograph(rng, rgb, blur_limit(em))
        elif chance(rng, 0.6 if kind == "graphic" else 0.2):
            rgb = compress(rng, rgb)
        return rgb, lines, decoys

    def _add_signs(
        self,
        rng: Generator,
        rgb: Pixels,
        count: int,
        avoid: Sequence[Points],
        head_on: bool = False,
        softness: float = 0.0,
    ) -> list[Lettering]:
        room = Room(rgb.shape[1], rgb.shape[0], avoid)
        lines: list[Lettering] = []
        placed = 0
        for _ in range(count + 3):  # a few spare, for those that find no room
            if placed == count:
                break
            large = not lines and chance(rng, 0.25 if softness else 0.55)
            design = (lone_word if large and chance(rng, 0.35) else random_sign)(rng, self.wording)
            if sum(len(line.words) for line in lines + design.lines) > self.max_words:
                continue
            if sign := room.place(rng, design, random_view(rng, design, head_on), large):
                paint_sign(rng, rgb, sign, softness)
                lines += sign.lines
                placed += 1
        return lines
