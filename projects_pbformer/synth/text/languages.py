"""The languages whose text teaches each script. One that is named more often is drawn more."""


def _listed(names: str) -> tuple[str, ...]:
    return tuple(names.split())


LANGUAGES = {
    # What the recogniser reads by itself.
    "native": _listed("en en en en en en de de fr es pt it nl sv fi zh zh zh zh zh ja ja ja"),
    "latin": _listed("vi vi vi vi vi vi vi vi cs cs pl pl sk hu ro tr lt lv hr sl"),
    "greek": _listed("el"),
    "cyrillic": _listed("ru ru ru ru ru ru ru uk uk bg sr mk be kk mn"),
    "korean": _listed("ko"),
    "arabic": _listed("ar ar ar ar fa fa ur"),
    "hebrew": _listed("he"),
    "devanagari": _listed("hi hi hi hi mr ne"),
    "bengali": _listed("bn bn bn bn bn bn as"),
    "thai": _listed("th"),
    "unknown": _listed("am dz gu ka km kn ml or pa si ta te"),
}

WITHOUT_TEXT = _listed(
    "ARMENIAN ARMENIAN GEORGIAN LAO LAO MYANMAR SYRIAC THAANA NKO MONGOLIAN YI MEETEI OL TAI ADLAM"
)
"""More scripts that no head reads, by the first word of their letters' names in Unicode."""
