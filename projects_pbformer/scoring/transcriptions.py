"""Whether a text was read right."""

# ruff: noqa: RUF001

import unicodedata

_AT_THE_ENDS = "!?.:,;*\"'()·[]/"  # ICDAR 2015's list, and the semicolon
ONE_KIND = str.maketrans("‘’´`“”„«»‐‑–—−", "''''" + '"""""' + "-----")


def comparable(text: str) -> str:
    """Without case, spaces and punctuation. A number keeps its sign, its point and the like."""
    plain = unicodedata.normalize("NFKC", text.translate(ONE_KIND)).casefold()
    plain = "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")
    if not any(map(str.isdigit, plain)):  # Total-Text's labels spell "Shakey's" as "Shakeys"
        return "".join(c for c in plain if unicodedata.category(c)[0] != "P") or plain
    inner = plain.lstrip(_AT_THE_ENDS)
    has_point = inner[:1].isdigit() and plain.removesuffix(inner).endswith(".")
    return "." * has_point + inner.rstrip(_AT_THE_ENDS)


def same_text(truth: str, read: str) -> bool:
    return comparable(truth) == comparable(read)
