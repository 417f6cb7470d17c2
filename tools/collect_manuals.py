"""Gather the pages of Debian's manuals that the shipped model learns from, as a PDF for each.

Some are the Debian Reference's own. Chromium prints the others from its HTML and the Debian
Administrator's Handbook's, in many typefaces and layouts. Install `collect_fonts.py`'s fonts first.

    apt-get install chromium debian-handbook debian-reference-{en,de,fr,ja,zh-cn}
    python tools/collect_manuals.py datasets/manuals
"""

import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

REFERENCE = Path("/usr/share/debian-reference")
HANDBOOK = Path("/usr/share/doc/debian-handbook/html")
REFERENCE_PAGES = {"en": 50, "de": 35, "fr": 25, "ja": 40, "zh-cn": 50}
HANDBOOK_PAGES = {"en-US": 60, "zh-CN": 40, "ja-JP": 40, "ko-KR": 16, "ru-RU": 20, "ar-MA": 24}
HANDBOOK_PAGES |= dict.fromkeys(("de-DE", "fr-FR", "es-ES", "vi-VN", "el-GR", "fa-IR", "zh-TW"), 12)

TEXT_FONTS = """Liberation Serif, Liberation Sans, Liberation Sans Narrow, Nimbus Roman,
Nimbus Sans, C059, P052, URW Bookman, URW Gothic, CMU Serif, CMU Sans Serif, DejaVu Sans,
DejaVu Serif, Open Sans, Noto Sans, Noto Serif, Lato, Inter, PT Serif, PT Sans, EB Garamond,
Vollkorn, Old Standard, Courier Prime, Nimbus Mono PS, GNUTypewriter"""
CODE_FONTS = "Liberation Mono, DejaVu Sans Mono, Nimbus Mono PS, CMU Typewriter Text, Hack, PT Mono"
OTHER_SCRIPTS = {
    "zh": "Noto Sans CJK SC, Noto Serif CJK SC, AR PL UMing CN, AR PL UKai CN, LXGW WenKai",
    "ja": "Noto Sans CJK JP, Noto Serif CJK JP, Klee One, M PLUS 1",
    "ko": "Noto Sans CJK KR, Noto Serif CJK KR, NanumGothic, NanumMyeongjo",
    "ar": "Noto Naskh Arabic, Noto Sans Arabic, Amiri, Scheherazade, DejaVu Sans",
    "fa": "Noto Naskh Arabic, Noto Sans Arabic, Noto Kufi Arabic",
}
CHROMIUM = """chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync
--disable-background-networking --disable-component-update --no-pdf-header-footer"""


def one_of(fonts: str) -> str:
    return repr(random.choice(fonts.split(",")).strip())


def style(name: str, language: str) -> str:
    """A random design for the element of this name."""
    pick, others = random.choice, one_of(OTHER_SCRIPTS.get(language[:2], "Noto Sans"))
    columns = pick((1, 1, 2, 2, 3))
    flow = pick(("", "", "", "writing-mode: vertical-rl")) if language[:2] in ("ja", "zh") else ""
    borders = pick(("border", "border", "border-bottom", "border-left"))
    return f"""
    #{name} {{ break-before: page; font: {pick((8, 9, 10, 11, 12))}pt/{random.uniform(1.1, 1.7):.2f}
        {one_of(TEXT_FONTS)}, {others}; text-align: {pick(("start", "justify"))};
        direction: {"rtl" if language[:2] in ("ar", "fa") else "ltr"}; overflow-wrap: anywhere;
        column-gap: {random.uniform(1.1, 3):.1f}em;
        {f"{flow}; height: 25cm" if flow else f"columns: {columns}"} }}
    #{name} :is(pre, code) {{ font-family: {one_of(CODE_FONTS)}, {others}; white-space: pre-wrap }}
    #{name} pre {{ background: {pick(("none", "#eee", "#dde8f4"))} }}
    #{name} a {{ color: {pick(("inherit", "navy"))};
        text-decoration: {pick(("none", "underline"))} }}
    #{name} table {{ border-collapse: collapse; column-span: all; border: 0 }}
    #{name} :is(td, th) {{ border: 0; {borders}: 1px solid {pick(("black", "#999"))};
        padding: 0.1em {random.uniform(0.2, 1):.1f}em;
        text-align: {pick(("start", "end", "center"))} }}
    """


def printed(files: list[Path], language: str, scratch: Path) -> Path:
    """The start of each HTML file, in a design of its own, without its pictures."""
    parts = []
    for index, file in enumerate(files):
        body = file.read_text("utf-8").partition("<body")[2].partition(">")[2]
        start = body.find("<div", random.randrange(max(len(body) - 16_000, 1)))
        body = re.sub(
            r"<img[^>]*>|</?div[^>]*>", " ", body[start : start + 16_000].rpartition("<")[0]
        )
        # A template mends the tags that the cut left open.
        parts.append(f"<style>{style(f'part{index}', language)}</style>")
        parts.append(f"<div id=part{index}><template>{body}</template></div>")
    unwrap = "for (t of document.querySelectorAll('template')) t.replaceWith(t.content)"
    page, pdf = scratch / "page.html", scratch / "page.pdf"
    head = f"<!doctype html><html lang={language}><meta charset=utf-8>"
    page.write_text(f"{head}{''.join(parts)}<script>{unwrap}</script>", "utf-8")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # it won't start otherwise
    options = [*as_root, f"--user-data-dir={scratch / 'profile'}", f"--print-to-pdf={pdf}"]
    subprocess.run([*CHROMIUM.split(), *options, page], check=True, capture_output=True)
    return pdf


def manuals(scratch: Path) -> Iterator[tuple[str, Path, int]]:
    """Each one's name, its file, and how many pages to take."""
    for language, count in REFERENCE_PAGES.items():
        yield f"reference_{language}", REFERENCE / f"debian-reference.{language}.pdf", count
        chapters = random.choices(sorted(REFERENCE.glob(f"ch*.{language}.html")), k=count // 2)
        yield f"reference_printed_{language}", printed(chapters, language, scratch), count // 2
    for language, count in HANDBOOK_PAGES.items():
        sections = random.sample(sorted((HANDBOOK / language).glob("sect.*.html")), count)
        yield f"handbook_{language}", printed(sections, language, scratch), count


def main(folder: Path) -> None:
    random.seed(0)
    folder.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        for name, file, count in manuals(Path(scratch)):
            manual = pypdfium2.PdfDocument(file.read_bytes())
            full = [n for n, page in enumerate(manual) if page.get_textpage().count_chars() > 500]
            for number in sorted(random.sample(full, min(count, len(full)))):
                page = pypdfium2.PdfDocument.new()
                page.import_pages(manual, [number])
                page.save(folder / f"{name}_{number + 1:03}.pdf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
