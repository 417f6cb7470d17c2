"""Draw pages on which a reader tends to lose a sign, a digit or a word, for `exact_rows.py`.

    apt-get install fonts-{crosextra-carlito,crosextra-caladea,jetbrains-mono,wqy-zenhei}
    python benchmarks/drawn_pages.py output/drawn

Each kind is a folder, where NAME.text has the rows of NAME.png. No model trains on these fonts.
"""

import argparse
import random
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from random import choice, choices, randint

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from projects_pbformer.synth import find_fonts

FONTS, CHINESE_FONT = ("Carlito-Regular", "Caladea-Regular", "JetBrainsMono-Regular"), "wqy-zenhei"
NOUNS = """anchor barrel candle cellar cotton errand fabric gutter hammer kettle ladder marble
nettle orchard pebble quarry ribbon saddle timber umbrella vessel walnut"""
CHINESE = "春季运动会将在学校操场举行请各班同学提前到达并按顺序进入场地比赛结束后领取纪念品"
STATEMENTS = (
    "{0} -= {2} / {1}",
    "if ({0} >= {2}) {{",
    "cp -r {0}/* ~/{1}",
    "{0}[{2}] = -{1};",
    "grep -c {0} < {1} | sort",
    "return {0} * {2} - 1",
    "assert {0} != {1} + {2}",
)
ROWS, SIZES = 10, (17, 26)

Row = dict[float, str]
"""Each cell's text, by where it starts in ems, or by minus where it ends."""
Drawn = tuple[Image.Image, list[str]]


def words(count: int) -> str:
    return " ".join(choices(NOUNS.split(), k=count))


def chinese(count: int) -> str:
    return CHINESE[(start := randint(0, len(CHINESE) - count)) : start + count]


def amount() -> str:
    form = choice(("{}", "-{}", "- {}", "+{}", "({})", "$ {}", "{} %", "> {}", "= {}"))
    return form.format(choice((f"{randint(1, 99_999) / 100:.2f}", str(randint(0, 9)))))


def repeated_digits() -> str:
    return "".join(digit * randint(2, 4) for digit in choices("00112789", k=3))


def contents_entry() -> str:
    return f"{words(2).capitalize()} ".ljust(50, ".") + f" {randint(1, 400)}"


def two_columns() -> list[Row]:
    left, right = (textwrap.wrap(words(60), 30)[:ROWS] for _ in range(2))
    return [{2: a, 24: b} for a, b in zip(left, right, strict=True)]


def each_row(row: Callable[[], Row]) -> Callable[[], list[Row]]:
    return lambda: [row() for _ in range(ROWS)]


KINDS = {
    "amounts": each_row(lambda: {2: words(1).title(), -20: amount(), -32: amount()}),
    "repeats": each_row(lambda: {2: f"{words(1)} {repeated_digits()} {randint(1, 9)}00,000"}),
    "contents": each_row(lambda: {2: contents_entry()}),
    "digests": each_row(lambda: {2: random.randbytes(choice((16, 32))).hex()}),
    "code": each_row(lambda: {3: choice(STATEMENTS).format(*words(2).split(), randint(1, 9))}),
    "ruled_digits": each_row(lambda: {2: words(1)} | {-x: choice("00147") for x in (15, 21, 27)}),
    "two_columns": two_columns,
    "speckled": each_row(lambda: {2: words(5)}),
}


def page(rows: list[Row], font: ImageFont.FreeTypeFont, kind: str) -> Drawn:
    em, pitch = font.size, 1.6 * font.size
    image = Image.new("L", (round(46 * em), round(pitch * (len(rows) + 3))), "white")
    pen = ImageDraw.Draw(image)
    for index, row in enumerate(rows):
        top = pitch * (index + 1.5)
        for x, text in row.items():
            pen.text((abs(x) * em, top + pitch / 2), text, "black", font, "rm" if x < 0 else "lm")
            if kind == "ruled_digits":
                left, right = (-x - 5.8, 0.2 - x) if x < 0 else (x - 0.3, 9.2)
                pen.rectangle((left * em, top, right * em, top + pitch), outline="black")
    if kind == "speckled":
        for _ in range(image.width * image.height // 200):
            pen.point((randint(0, image.width), randint(0, image.height)), "black")
    if kind == "two_columns":
        return image, [row[x] for x in rows[0] for row in rows]
    return image, [" ".join(row.values()) for row in rows]


def huge(text: str, file: Path) -> Drawn:
    """One word across the whole frame."""
    size = min(90_000 / ImageFont.truetype(file, 100).getlength(text), 400)
    image = Image.new("L", (1080, 720), randint(30, 120))
    ImageDraw.Draw(image).text((540, 360), text, "white", ImageFont.truetype(file, size), "mm")
    return image, [text]


def seal(text: str, file: Path) -> Drawn:
    """A name that runs three quarters of the way round a ring."""
    font, mask = ImageFont.truetype(file, 44), Image.new("L", (520, 520))
    for index, letter in enumerate(text):
        share = (font.getlength(text[:index]) + font.getlength(letter) / 2) / font.getlength(text)
        alone = Image.new("L", mask.size)
        ImageDraw.Draw(alone).text((260, 95), letter, 255, font, "mm")
        turned = alone.rotate(135 - 270 * share, Image.Resampling.BICUBIC)
        mask = ImageChops.lighter(mask, turned)
    ImageDraw.Draw(mask).circle((260, 260), 210, outline=255, width=6)
    return ImageOps.invert(mask), [text]


def drawings(fonts: list[Path], chinese_font: Path) -> Iterator[tuple[str, Drawn]]:
    for file in fonts:
        for kind, make_rows in KINDS.items():
            for size in SIZES:
                # Without ligatures, which would draw "!=" as another character.
                font = ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
                yield kind, page(make_rows(), font, kind)
        for size in SIZES:
            form: list[Row] = [{2: chinese(choice((2, 3, 20))) + "\u3002"} for _ in range(ROWS)]
            rows: list[Row] = [{9: " ".join(chinese(4))}, *form]
            yield "chinese", page(rows, ImageFont.truetype(chinese_font, size), "chinese")
        yield from (("huge", huge(words(1), file)), ("huge", huge(chinese(3), chinese_font)))
        yield "seals", seal(words(4).upper(), file)
        yield "seals", seal(chinese(15), chinese_font)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random.seed(args.seed)
    installed = {font.stem: font for font in find_fonts(["/usr/share/fonts"])}
    drawn = drawings([installed[name] for name in FONTS], installed[CHINESE_FONT])
    for number, (kind, (image, rows)) in enumerate(drawn):
        (args.out / kind).mkdir(parents=True, exist_ok=True)
        image.save(args.out / kind / f"{number}.png")
        (args.out / kind / f"{number}.text").write_text("\n".join(rows), "utf-8")


if __name__ == "__main__":
    main()
