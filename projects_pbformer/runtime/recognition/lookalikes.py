"""Letters that no picture tells apart. A head has one label for them, and their company decides."""

# ruff: noqa: RUF001

import re
import unicodedata

# Each script's letters above the Latin ones that are the same shapes.
_SAME = {
    "cyrillic": ("аеорсухіјѕһАВЕКМНОРСТХІЈЅҮ", "aeopcyxijshABEKMHOPCTXIJSY"),
    "greek": ("οΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oABEZHIKMNOPTYX"),
}
# Those that are the same in some fonts. They are put right only in a word of that script.
_SIMILAR = {"cyrillic": ("ипткгдбУ", "unmkrgbY"), "greek": ("ανιυκρχηω", "aviukpxnw")}

_TO_LATIN = {script: str.maketrans(*pairs) for script, pairs in _SAME.items()}
_FROM_LATIN = {
    script: str.maketrans(latin + _SIMILAR[script][1], own + _SIMILAR[script][0])
    for script, (own, latin) in _SAME.items()
}
_AS_LATIN = {script: str.maketrans(*pairs) for script, pairs in _SIMILAR.items()}
_SELDOM_CYRILLIC = re.compile("[jshJS]")
_RUN_OF_LETTERS = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")

_CHINESE = re.compile("[\u3041-\u9fff]")
_NOT_CHINESE = str.maketrans("一ー十丨〇（），：；？！％", "––+|0(),:;?!%")

_DIGEST = re.compile(r"\b(?=(?:[a-zA-Z]*\d){6})(?:[\da-flIOo]{16,}|[\dA-FlIOo]{16,})\b")
_AS_DIGITS = str.maketrans("lIOo", "1100")

_ONLY_VIETNAMESE = re.compile("[\u0323\u031b]|\u0302[\u0300\u0301\u0303\u0309]")
_NEVER_VIETNAMESE = re.compile("[\u0307\u030a\u030b\u030c\u0328łŁ]")

_JOINS_ON = "(?=[\u064b-\u0652\u0670]*[\u0622-\u064a\u0671-\u06d3])"
NON_JOINER = "\N{ZERO WIDTH NON-JOINER}"
_ARABIC_DIGITS, _PERSIAN_DIGITS = "٠١٢٣٧٨٩", "۰۱۲۳۷۸۹"
_TO_PERSIAN = str.maketrans("ىكە" + _ARABIC_DIGITS, "یکه" + _PERSIAN_DIGITS)
_TO_ARABIC = str.maketrans("ک۔ە", "ك.ه")
_ONLY_PERSIAN = re.compile("[پچژگکٹڈڑںھہے۴۵۶]")
_ONLY_ARABIC = re.compile(r"[ةأإ٤٥٦]|[يك]\b")


def merged(text: str, script: str) -> str:
    """Text as that script's head spells it: in NFD, and with one label for each shape."""
    if script == "arabic":
        text = re.sub(f"ک{_JOINS_ON}", "ك", re.sub(f"ی{_JOINS_ON}", "ي", text))
        text = text.translate(str.maketrans("ی" + _PERSIAN_DIGITS, "ى" + _ARABIC_DIGITS))
    return unicodedata.normalize("NFD", text).translate(_TO_LATIN.get(script, {}))


def restored(spelled: str, script: str) -> str:
    """A head's text, label for label, with each run of letters in one alphabet.

    A run of nothing but look-alikes is in the head's own, unless it is part of a word such as
    "app.quit" or "0x42", or would take a letter that few languages have.
    """
    if script not in _SAME:
        return spelled
    unlike = re.compile(f"(?![{_SAME[script][1]}])[A-Za-z]")

    def in_one_alphabet(word: str) -> str:
        is_code = unlike.search(word) or re.search(r"\d[A-Za-z]+\d", word)

        def of_run(run: re.Match[str]) -> str:
            own, latin = sum(c >= "\u0370" for c in run[0]), len(unlike.findall(run[0]))
            in_latin = latin > own if own else is_code or _SELDOM_CYRILLIC.search(run[0])
            return run[0].translate(_AS_LATIN[script] if in_latin else _FROM_LATIN[script])

        return _RUN_OF_LETTERS.sub(of_run, word)

    return " ".join(map(in_one_alphabet, spelled.split(" ")))


def with_hex_digits(seen: str) -> str:
    """A long hexadecimal number, such as a checksum, has no "l" and no "O"."""
    return _DIGEST.sub(lambda digest: digest[0].translate(_AS_DIGITS), seen)


def without_stray_chinese(seen: str) -> str:
    """For a page with no Chinese or Japanese, where the recogniser takes a dash for "一"."""
    return seen.translate(_NOT_CHINESE)


def has_chinese(seen: str) -> bool:
    return bool(_CHINESE.search(without_stray_chinese(seen)))


def with_one_ra(seen: str, page: str) -> str:
    """Bengali and Assamese each have their own letter for "r", and in a cluster both look alike."""
    rarer, commoner = sorted("রৰ", key=page.count)
    return re.sub(f"(?<=্){rarer}|{rarer}(?=্)", commoner, seen)


def european_evidence(text: str) -> int:
    """How many more of a text's accents are never Vietnamese than are only Vietnamese."""
    spelled = unicodedata.normalize("NFD", text)
    return len(_NEVER_VIETNAMESE.findall(spelled)) - len(_ONLY_VIETNAMESE.findall(spelled))


def without_hooks(seen: str) -> str:
    """In some typefaces, an acute accent looks like the hook that only Vietnamese has."""
    return seen.replace("\u0309", "\u0301")


def persian_evidence(text: str) -> int:
    """How many more letters of typed text are only Persian or Urdu than are only Arabic."""
    return len(_ONLY_PERSIAN.findall(text)) - len(_ONLY_ARABIC.findall(text))


def as_arabic(text: str) -> str:
    return text.translate(_TO_ARABIC)


def as_persian(text: str) -> str:
    """With the code points that Persian and Urdu use for the shapes that they share with Arabic."""
    return re.sub("ي(?!\u0654)", "ی", text).translate(_TO_PERSIAN)
