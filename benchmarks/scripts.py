"""F on characters in each script, beside Tesseract, which is told the language. We aren't.

The pages are GTK's and GLib's messages, set by Pillow in fonts that no head was trained on.

    apt-get install libgtk-3-common libglib2.0-data maint-guide-{ru,vi} debian-faq-ko \
        tesseract-ocr-{rus,ukr,vie,ces,pol,ell,kor,ara,fas,heb,hin,ben,tha}
    python benchmarks/scripts.py datasets/scripts/held_out_fonts --real kor=korean_streets/val
"""

import argparse
import gettext
import re
import shutil
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from io import BytesIO
from pathlib import Path

import numpy as np
from common import character_f, spread_pages
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from projects_pbformer import TextDetector
from projects_pbformer.images import read_photo
from projects_pbformer.layout.bidi import is_right_to_left
from projects_pbformer.synth import find_fonts
from projects_pbformer.synth.typography.typeface import code_points

LANGUAGES = {  # Tesseract's names, and the locales'
    **{"rus": "ru", "ukr": "uk", "vie": "vi", "ces": "cs", "pol": "pl", "ell": "el", "kor": "ko"},
    **{"ara": "ar", "fas": "fa", "heb": "he", "hin": "hi", "ben": "bn_IN", "tha": "th"},
}
WITHOUT_HEADS = {"eng": "en_GB", "deu": "de", "chi_sim": "zh_CN", "jpn": "ja"}
UNREADABLE = {"tam": "ta", "tel": "te", "guj": "gu", "khm": "km"}
LOCALES = LANGUAGES | WITHOUT_HEADS | UNREADABLE
LATIN = re.compile("[!-~\u00c0-\u024f\u1e00-\u1eff]+")
CATALOGUES = ("gtk30", "gtk30-properties", "glib20")
MARKUP = re.compile(r"\(_\w\)|_|%[-\d$.']*l*\w|<[^>]*>")
WIDTH, ROWS = 1100, 14

Page = tuple[Image.Image, str]


def messages(locale: str) -> list[str]:
    found = []
    for name in CATALOGUES:
        catalogue = gettext.translation(name, "/usr/share/locale", [locale], fallback=True)
        found += vars(catalogue).get("_catalog", {}).values()
    plain = (" ".join(MARKUP.sub("", message).split()) for message in found)
    return [
        x
        for x in plain
        if 25 < len(x) < 200 and x.isascii() == (locale == "en_GB") and x.isprintable()
    ]


def rendered(locale: str, fonts: Sequence[Path], count: int) -> Iterator[Page]:
    """Each font in turn, at 18 to 34 pixels. Every other page is worn as a scan is."""
    rng, text = np.random.default_rng(0), messages(locale)
    covered = {
        f: [x for x in text if all(ord(c) in own for c in x)]
        for f in fonts
        if (own := set(code_points(f)))
    }
    able = [font for font in fonts if len(covered[font]) > len(text) / 2]
    for index in range(count):
        file = (
            able[index // 2 % len(able)]
            if count >= 2 * len(able)
            else able[index * len(able) // count]
        )
        font, rows = ImageFont.truetype(file, int(rng.integers(18, 35))), [""]
        while len(rows) <= ROWS:
            for word in covered[file][rng.integers(len(covered[file]))].split():
                if font.getlength(f"{rows[-1]} {word}") < WIDTH - 80:
                    rows[-1] = f"{rows[-1]} {word}".strip()
                elif font.getlength(word) < WIDTH - 80:
                    rows.append(word)
        page = _page(rows[:ROWS], font)
        yield _worn(page, rng) if index % 2 else page, "\n".join(rows[:ROWS])


def _page(rows: list[str], font: ImageFont.FreeTypeFont) -> Image.Image:
    page = Image.new("L", (WIDTH, round(1.6 * font.size * (ROWS + 3))), 255)
    x, anchor, way = (
        (WIDTH - 40, "rs", "rtl") if is_right_to_left("".join(rows)) else (40, "ls", "ltr")
    )
    for index, row in enumerate(rows, 2):
        ImageDraw.Draw(page).text((x, 1.6 * font.size * index), row, 0, font, anchor, direction=way)
    return page


def _worn(page: Image.Image, rng: Generator) -> Image.Image:
    page = page.rotate(rng.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=255)
    tones = 30 + 0.8 * np.asarray(page.filter(ImageFilter.GaussianBlur(0.6)))
    noisy = (tones + rng.normal(0, 6, tones.shape)).clip(0, 255).astype(np.uint8)
    Image.fromarray(noisy).save(file := BytesIO(), "JPEG", quality=60)
    return Image.open(file)


def real(labels: str, count: int) -> Iterator[Page]:
    for image in spread_pages(labels, count):
        assert image.path
        text = " ".join(label.text for label in image.labels if not label.ignored)
        yield Image.fromarray(read_photo(image.path, image.page).rgb), text


def tesseract(page: Image.Image, language: str) -> str:
    page.save(file := BytesIO(), "PNG")
    command = ["tesseract", "-", "-", "-l", f"{language}+eng"]
    return subprocess.run(
        command, input=file.getvalue(), capture_output=True, check=True
    ).stdout.decode()


def in_a_wrong_script(pairs: Sequence[tuple[str, str]], needs_head: bool) -> str:
    """How many words were read with a letter of a script that their page doesn't have.

    In a script that needs a head, a Latin word counts too if it is like none of its page's.
    """

    def scripts(text: str) -> set[str]:
        names = (unicodedata.name(c, "").split(" ")[0] for c in text if c.isalpha())
        return {"CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name for name in names}

    wrong = [
        bool(scripts(word) - scripts(true) - {"LATIN"})
        or (
            needs_head
            and scripts(word) == {"LATIN"}
            and not get_close_matches(word, LATIN.findall(true), 1, 0.4)
        )
        for true, read in pairs
        for word in read.split()
    ]
    return f"{sum(wrong)} of {len(wrong):,}"


def commonest_errors(pairs: Sequence[tuple[str, str]]) -> str:
    lost, gained = Counter[str](), Counter[str]()
    for pair in pairs:
        true, read = (Counter(unicodedata.normalize("NFC", "".join(x.split()))) for x in pair)
        lost, gained = lost + (true - read), gained + (read - true)
    return f"lost {lost.most_common(8)}, gained {gained.most_common(8)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="see tools/collect_script_fonts.py")
    parser.add_argument("--languages", nargs="*", choices=LOCALES, default=list(LOCALES))
    parser.add_argument("--real", nargs="*", default=[], metavar="LANGUAGE=LABELS")
    parser.add_argument("--pages", type=int, default=8)
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--errors", action="store_true", help="list ours, and skip Tesseract")
    args = parser.parse_args()

    detector, fonts = TextDetector(args.model, read=True), find_fonts([args.fonts])
    sets = [(x, "rendered", rendered(LOCALES[x], fonts, args.pages)) for x in args.languages]
    for language, labels in (each.split("=", 1) for each in args.real):
        sets.append((language, "/".join(Path(labels).parts[-2:]), real(labels, args.pages)))
    print(
        "| F on characters | Pages | PBFormer | Tesseract | Words in a wrong script |\n"
        "|---|---|---:|---:|---:|"
    )
    for language, name, each in sets:
        pages, theirs = list(each), "not installed"
        ours = [(text, detector(page).text) for page, text in pages]
        if args.errors:
            theirs = commonest_errors(ours)
        elif language not in LANGUAGES:
            theirs = ""
        elif shutil.which("tesseract"):
            theirs = f"{character_f((text, tesseract(x, language)) for x, text in pages):.3f}"
        own = "" if language in UNREADABLE else f"{character_f(ours):.3f}"
        wrong = in_a_wrong_script(ours, language not in WITHOUT_HEADS)
        print(f"| {language} | {name} | {own} | {theirs} | {wrong} |", flush=True)


if __name__ == "__main__":
    main()
