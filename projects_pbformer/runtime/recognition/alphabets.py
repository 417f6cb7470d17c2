"""What each script's head can spell.

A head spells in NFD, so that 11,172 Korean syllables take 67 labels and any accent goes on any
letter. Every head also spells English, digits and punctuation, which no script's text is without.
"""

# ruff: noqa: RUF001

import string
import unicodedata

COMMON = string.ascii_letters + string.digits + string.punctuation
COMMON += "«»‘’“”„–—•·°±×§©®™€£¥₽₩₪₹฿₫₴№²³½→←≤≥ßæø\u0300\u0301\u0302\u0303\u0308\u030a\u0327"


def _between(*limits: int) -> str:
    """The characters from each first limit to each second, inclusive."""
    codes = (range(a, b + 1) for a, b in zip(limits[::2], limits[1::2], strict=True))
    return "".join(chr(code) for run in codes for code in run if unicodedata.name(chr(code), ""))


LETTERS = {
    "latin": _between(0xC0, 0xD6, 0xD8, 0xF6, 0xF8, 0x131, 0x134, 0x137, 0x139, 0x13E, 0x141, 0x148)
    + _between(0x14A, 0x17E, 0x1A0, 0x1A1, 0x1AF, 0x1B0, 0x218, 0x21B, 0x1EA0, 0x1EF9)
    + "ƏəɓɗɛɔƙƁƊƐƆƘ",
    "greek": _between(0x386, 0x386, 0x388, 0x3CE) + "ἀἁὰᾶᾳ",
    "cyrillic": _between(0x400, 0x45F) + "ҐґҒғҚқҢңҮүҰұҲҳҶҷҺһӘәӨөӢӣӮӯ",
    "korean": _between(0xAC00, 0xD7A3) + "「」『』※",
    "arabic": _between(0x621, 0x63A, 0x640, 0x652, 0x660, 0x66C, 0x6F0, 0x6F9)
    + "،؛؟۔پچژکگیۀٹڈڑںھہۂۃےۓڤ\u0670\N{ZERO WIDTH NON-JOINER}",
    "hebrew": _between(0x5D0, 0x5EA, 0x5B0, 0x5B9, 0x5BB, 0x5BC, 0x5BE, 0x5BE, 0x5C1, 0x5C2),
    "devanagari": _between(0x901, 0x903, 0x905, 0x90B, 0x90D, 0x90D, 0x90F, 0x911, 0x913, 0x933)
    + _between(0x935, 0x939, 0x93C, 0x943, 0x945, 0x945, 0x947, 0x949, 0x94B, 0x94D, 0x964, 0x970)
    + "ॐ",
    "bengali": _between(0x981, 0x98B, 0x98F, 0x9C3, 0x9C7, 0x9D7, 0x9E6, 0x9F1) + "৳।",
    "thai": _between(0xE01, 0xE39, 0xE40, 0xE4C, 0xE50, 0xE59),
}
"""By the name of the head."""

NATIVE, UNKNOWN = "native", "unknown"
SCRIPTS = (NATIVE, *LETTERS, UNKNOWN)
"""What the router chooses among: the recogniser's own reading, a head, or none."""
