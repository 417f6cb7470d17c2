"""One knob for speed against accuracy. All efforts use the same weights and the same threshold."""

from dataclasses import dataclass

from ..errors import UserError


@dataclass(frozen=True)
class Effort:
    """
    Attributes:
        sizes: The long sides at which the whole image is seen, as shares of the model's own.
        least_scale: All of a large image is also seen at this scale, so that no print vanishes.
        fine: Text that a view shows thinner than so many pixels is seen again, larger.
        zoomed: The thickness, in pixels, at which it is then seen.
        least_score: Of a candidate for the second look.
        doubt: A word that the second look moved by more than this, in 1 - IoU, is looked at again,
            and so is one of middling score. With None, neither is.
        looks: The most looks at one word, which it takes only while it runs off its strip.
        back_off: If positive, a photo of huge text is also seen at this share of the first size.
        both_ways: Whether later looks also see each strip upside down, and take the mean.
    """

    sizes: tuple[float, ...]
    least_scale: float
    fine: float
    zoomed: float
    least_score: float
    doubt: float | None
    looks: int = 6
    back_off: float = 0.0
    both_ways: bool = False


EFFORTS = {
    "fast": Effort((0.6875,), 0.26, fine=6, zoomed=12, least_score=0.25, doubt=None, looks=3),
    "normal": Effort((1.0,), 0.4, fine=10, zoomed=15, least_score=0.15, doubt=0.3, back_off=0.56),
    "best": Effort(
        (0.625, 1, 1.5), 0.6, fine=12, zoomed=17, least_score=0.1, doubt=0, both_ways=True
    ),
}


def effort_named(name: str) -> Effort:
    if name not in EFFORTS:
        raise UserError(f"the effort is {name!r}, not one of {', '.join(EFFORTS)}")
    return EFFORTS[name]
