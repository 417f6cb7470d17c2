"""An endless, repeatable set of labelled pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..errors import UserError
from ..geometry import Points
from ..images import Pixels
from ..labels.records import Label
from .backgrounds import generated_background, photo_background
from .camera import photograph
from .chance import chance, pick
from .fonts import bundled_fonts
from .lettering import Lettering, Text
from .pages import draw_page
from .painting import blur_limit, paint_sign
from .placing import Room, random_view
from .signs import lone_word, random_sign
from .vocabulary import default_words
from .wording import Wording

SMALLEST_SIDE, LARGEST_SIDE = 64, 4096

_KINDS = {"scene": 0.82, "graphic": 0.05, "paper": 0.05, "screen": 0.04, "empty": 0.04}


@dataclass(frozen=True, eq=False)
class Sample:
    """An (H, W, 3) picture and all the text that was put on it, in its pixels."""

    rgb: Pixels
    texts: list[Text]

    @property
    def labels(self) -> list[Label]:
        return [Label(text.polygon, text.text) for text in self.texts]


class Synthesizer:
    """Renders the picture with any index: the same for the same seed, in any process.

    Args:
        fonts: Font files. By default, :func:`bundled_fonts`.
        words: Words or phrases. Those that no font can draw end up in ``wording.undrawable``.
        backgrounds: Photos without text. By default, backgrounds are generated.
        size: Width and height.
        lines: Label whole lines instead of words. The pictures stay the same.
        max_words: The most words in one picture. Only dense pages come near the default.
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
        self.wording = Wording(
            default_words() if words is None else words,
            bundled_fonts() if fonts is None else [Path(font) for font in fonts],
        )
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
        if background is not None:
            rgb = background.copy()
            softness = rng.uniform(0.3, 1.0)
            lines = self._add_signs(rng, rgb, pick(rng, (1, 2, 2, 3, 4)), avoid, softness=softness)
        else:
            rgb, lines = self._picture(rng, avoid)
        if self.lines:
            return Sample(rgb, [line.line for line in lines])
        return Sample(rgb, [word for line in lines for word in line.words])

    def _picture(self, rng: Generator, avoid: Sequence[Points]) -> tuple[Pixels, list[Lettering]]:
        kind = rng.choice(list(_KINDS), p=list(_KINDS.values()))
        if kind in ("paper", "screen") and not len(avoid):
            rgb, lines = draw_page(rng, self.wording, self.size, self.max_words, kind == "screen")
        else:
            if self._backgrounds:
                rgb = photo_background(rng, pick(rng, self._backgrounds), self.size)
            else:
                rgb = generated_background(rng, self.size)
            count = 0 if kind == "empty" else int(rng.integers(1, 9))
            lines = self._add_signs(rng, rgb, count, avoid, head_on=kind == "graphic")
        if kind not in ("screen", "graphic"):
            rgb = photograph(rng, rgb, blur_limit(min((line.em for line in lines), default=40)))
        return rgb, lines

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
