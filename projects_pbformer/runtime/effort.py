"""One knob for speed against accuracy. All efforts use the same weights and the same threshold."""

from dataclasses import dataclass, replace
from typing import Self

from ..errors import UserError


@dataclass(frozen=True)
class Effort:
    """
    Attributes:
        sizes: The long sides at which the whole image is seen, as shares of the model's own.
        least_scale: All of a large image is also seen at this scale, so that no print vanishes.
        fine: Text that a view shows lower than so many pixels is seen again, larger.
        zoomed: The height, in pixels, at which it is then seen.
        least_score, least_peak: Of a candidate, and of a peak of the line map, to be traced from.
        framing: The IoU of a line's height with its strip's, under which it is framed anew.
        back_off: If positive, a photo of huge text is also seen at this share of the first size.
        passes: The first stage searches once at each of these enlargements, and a word's score
            takes the mean of them.
    """

    name: str
    sizes: tuple[float, ...]
    least_scale: float
    fine: float
    zoomed: float
    least_score: float = 0.15
    least_peak: float = 0.35
    framing: float = 0.8
    back_off: float = 0.0
    passes: tuple[float, ...] = (1.0,)

    def enlarged(self, factor: float) -> Self:
        lengths = {name: factor * getattr(self, name) for name in ("least_scale", "fine", "zoomed")}
        return replace(self, sizes=tuple(factor * size for size in self.sizes), **lengths)


EFFORTS = {
    effort.name: effort
    for effort in (
        Effort("fast", (0.6875,), 0.26, fine=10, zoomed=16, least_score=0.25, framing=0.7),
        Effort("normal", (1.0,), 0.4, fine=12, zoomed=17),
        Effort("best", (1.0,), 0.4, fine=12, zoomed=17, framing=0.9, passes=(1.0, 1.4)),
    )
}


def effort_named(name: str) -> Effort:
    if name not in EFFORTS:
        raise UserError(f"the effort is {name!r}, not one of {', '.join(EFFORTS)}")
    return EFFORTS[name]
