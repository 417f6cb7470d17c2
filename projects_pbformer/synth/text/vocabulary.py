"""The default words in Latin letters: everyday ones, made-up ones, numbers and codes."""

from functools import cache
from string import ascii_uppercase, digits

import numpy as np
from numpy.random import Generator

from ..chance import chance, pick
from .figures import SIGNS, any_figure

_SHORT = "a an and are as at be by for from in is it new no of on or our the to up we with you"
_EVERYDAY = """
about account adventure airport amber antique apple april arcade avenue bakery balance bank barber
bay beach best bicycle blend books boutique box brewing bridge burger butter cafe camera campus
canyon caution centre cheese cherry chocolate cinema city classic clinic closed club coffee college
company contents copper county craft cream daily danger date delivery department design diner dozen
download drive east edit emergency energy enjoy entrance equal exit express extra factory family
farm festival file finest fire fish flavour floor flowers food forest fox free fresh friday frozen
gallery garage garden gate gift ginger golden grand green grill group guide hall handmade happy
harbour health help heritage highway home honey hotel hours house ice information ingredients inn
international invoice island jam jazz jewellery joy juice july junction keep kitchen lake lane
laundry left lemon library light limited little local lodge lucky market menu message milk mill
mixed monday motors mountain museum music name national natural next night noodles north number
ocean office old only open orange organic original oxygen page park parking pharmacy pizza place
platform plaza please police power premium price private public pure push quality quarter quay
queen quick quiet quiz railway repair report restaurant right river road roasted royal safety sale
salon school search service settings shop since slow society south special sports square star
station stop store street studio summer sweet table taxi tea theatre ticket today total tower town
trail union university valley view village vintage visit volume water way weight welcome west wild
window winter works world yard year yellow yoga zero zone zoo
"""
_ONSETS = "b br c ch cl d f fl g gr h j k l m n p pr qu r s sh st t th tr v w x y z"
_VOWELS = "a a e e i o u ai ea ou"
_ENDINGS = (",", ",", ".", ".", "!", ":", "'s")
# In a code, "9" stands for any digit and "A" for any capital.
_CODES = """9 99 99 999 9999 1999 2009 99999 9.99 $9.99 $99 99% 19:59 99-999 999-9999 9/99 999g
999ml A9 A99 AA AAA AAAA AA999 9AA9 A9A9A9 AA-9999"""
_PUNCTUATED = """{}, {}, {}, {}, {}. {}. {}. {}: {}; {}? ({}) ({}), ({} {}) [{}] "{}" “{}” '{}'
{}... {}-{} {}-{} {}-{} {}/{}"""
_ADDRESSES = "{}@{}.com {}.{}@{}.org www.{}.com {}.net https://{}.com/{} {}_{}.pdf /{}/{} @{} #{}"
_SUFFIXES = ("s", "ed", "ing", "er", "ly", "tion", "ment", "ity", "ical", "isation")


@cache
def default_words() -> tuple[str, ...]:
    """About 3,000 entries. A word is repeated to make it more frequent."""
    rng = np.random.default_rng(0)
    onsets, vowels = _ONSETS.split(), _VOWELS.split()

    def made_up() -> str:
        syllables = [pick(rng, onsets) + pick(rng, vowels) for _ in range(pick(rng, (1, 2, 2, 3)))]
        return "".join(syllables) + pick(rng, ["", "", "", *"dklmnrstx", "ng", "ck"])

    def code(pattern: str) -> str:
        return "".join(pick(rng, {"9": digits, "A": ascii_uppercase}.get(c, c)) for c in pattern)

    everyday = _EVERYDAY.split()
    return (
        *_SHORT.split() * 12,
        *everyday * 5,
        *(made_up() for _ in range(800)),
        *(code(pattern) for pattern in _CODES.split() * 14),
        *(pick(rng, everyday) + pick(rng, _ENDINGS) for _ in range(140)),
    )


def latin_word(rng: Generator, running: bool) -> str:
    """A word for a sign, or for ``running`` text, which has more short words and punctuation."""
    if running and chance(rng, 0.3):
        return pick(rng, _SHORT.split())
    draw = rng.random()
    if draw < 0.07:
        return any_figure(rng)
    if draw < 0.085:
        return "&"
    if draw > (0.94 if running else 0.97):
        return pick(rng, SIGNS.split())
    if draw < (0.097 if running else 0.088):
        return _long_address(rng)
    if draw < (0.28 if running else 0.13):
        form = pick(rng, (_ADDRESSES if draw < 0.108 else _PUNCTUATED).split())
        return form.format(*(pick(rng, _plain_words()) for _ in range(3)))
    if running and chance(rng, 0.2):
        return pick(rng, _plain_words()) + pick(rng, _SUFFIXES)
    return pick(rng, default_words())


def _long_address(rng: Generator) -> str:
    """A link or a path, many times as long as a word."""
    parts = [
        pick(rng, ("https://www.{}.org/", "http://{}.com/", "www.{}.net/", "/{}/", "C:\\{}\\"))
    ]
    parts += [
        pick(rng, ("{}/", "{}/", "{}-", "{}_", "{}.", "{}?id="))
        for _ in range(pick(rng, (0, 1, 2, 4)))
    ]
    words = [part.format(pick(rng, _plain_words())) for part in parts]
    return "".join(words) + pick(rng, (str(rng.integers(10**6)), pick(rng, _plain_words())))


@cache
def _plain_words() -> list[str]:
    return _EVERYDAY.split()
