"""Lines, text and time from file to text, with RapidOCR at its defaults beside each figure.

python benchmarks/reading.py datasets --cjk-fonts wqy-zenhei.ttc ipag.ttf
python benchmarks/reading.py datasets --tables tokens speed --limit 10
"""

import argparse
import os
import re
import resource
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from common import megabytes
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import TextDetector
from projects_pbformer.labels import Frame, Label, read_labels
from projects_pbformer.scoring import match, score

TOTAL_TEXT = "total_text/txt_format/Val"
LINE_SETS = ("sroie/val", "msra_td500/test", "ctw1500_sample/test_tiny.txt")
TOKEN_SETS = ("sroie/val", "docbank/val", "born_digital/val", TOTAL_TEXT)
TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")  # a run of letters, or a number such as 12.50
SENTENCES = {
    "Chinese": "今天下午的会议改在三楼举行 请把行李放在座位上方 图书馆每周一闭馆整理"
    " 前方道路施工车辆绕行 新鲜水果每天早晨送到 欢迎光临本店 这座城市有两千多年的历史 安全出口",
    "Japanese": "本日の営業は終了しました 次の駅で電車を乗り換えてください 図書館は月曜日が休みです"
    " 新しいカメラを買いました 足元にご注意ください"
    " 関係者以外立入禁止 明日は雨が降るでしょう 非常口",
}


@dataclass(frozen=True)
class Result:
    """One file's lines and words, its text with a line for each row, and the time that it took."""

    lines: list[Label]
    words: list[Label]
    text: str
    seconds: float = 0.0


def ours(args: argparse.Namespace) -> Callable[[Path], Result]:
    detector = TextDetector(args.model, args.threshold, effort=args.effort, read=True)

    def read(file: Path) -> Result:
        page = detector(file)
        lines = [Label(line.polygon, line.text or "") for line in page.lines]
        return Result(lines, [Label(word.polygon, word.text or "") for word in page], page.text)

    return read


def theirs(args: argparse.Namespace, reads: bool = True) -> Callable[[Path], Result]:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": args.threads}
    ocr = RapidOCR(params={"Global.log_level": "critical"} | threads)

    def read(file: Path) -> Result:
        found: Any = ocr(str(file), use_cls=reads, use_rec=reads)
        if not reads:
            boxes = () if found.boxes is None else found.boxes
            return Result([Label(box.astype(float)) for box in boxes], [], "")
        if not getattr(found, "txts", None):
            return Result([], [], "")
        lines = [Label(b.astype(float), t) for b, t in zip(found.boxes, found.txts, strict=True)]
        return Result(lines, lines, found.to_markdown())  # which puts a row's boxes on one line

    return read


def run(name: str, files: Sequence[Path], args: argparse.Namespace) -> tuple[list[Result], float]:
    """Each file's result, and the peak megabytes. This runs in a process of its own."""
    read, results = (ours if name == "PBFormer" else theirs)(args), []
    read(Path(__file__).parents[1] / "docs/images/sample.jpg")  # RapidOCR loads its models now
    for file in files:
        start = time.perf_counter()
        results.append(replace(read(file), seconds=time.perf_counter() - start))
    return results, megabytes(resource.getrusage(resource.RUSAGE_SELF))


@cache
def both(*files: Path) -> list[tuple[list[Result], float]]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return [pool.submit(run, name, files, ARGS).result() for name in ("PBFormer", "RapidOCR")]


@cache
def labelled(path: Path) -> tuple[list[Path], list[list[Label]]]:
    images = [x for x in read_labels(path).require_intact().images if x.path][: ARGS.limit]
    return [x.path for x in images if x.path], [x.labels_in(Frame.VIEWED) for x in images]


def on_set(name: str) -> Iterator[list[tuple[list[Label], Result]]]:
    """For each of the two, every image's truths and result."""
    files, truths = labelled(ARGS.data / name)
    return (list(zip(truths, results, strict=True)) for results, _ in both(*files))


def token_f(pairs: Sequence[tuple[list[Label], str]]) -> float:
    """Tokens are a multiset for each image, in any case, and the counts are pooled."""
    shared = total = 0
    for truths, text in pairs:
        true_text = " ".join(truth.text for truth in truths if not truth.ignored)
        true, found = (Counter(TOKEN.findall(x.casefold())) for x in (true_text, text))
        shared, total = shared + (true & found).total(), total + true.total() + found.total()
    return 2 * shared / max(total, 1)


def in_order(true: Sequence[str], found: Sequence[str]) -> float:
    """The share of a sequence that another has in the same order, out of the longer of them."""
    blocks = SequenceMatcher(None, true, found, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / max(len(true), len(found), 1)


def plain(text: str) -> str:
    return "".join(letter for letter in text.casefold() if letter.isalnum())


def lines_table() -> Iterator[Sequence[str]]:
    yield "Line F", "PBFormer", "RapidOCR"
    for name in LINE_SETS:
        scores = (score((t, result.lines) for t, result in pairs) for pairs in on_set(name))
        yield name, *(f"{found.f_measure:.3f}" for found in scores)


def tokens_table() -> Iterator[Sequence[str]]:
    yield "Token F", "PBFormer", "RapidOCR"
    for name in TOKEN_SETS:
        yield name, *(f"{token_f([(t, r.text) for t, r in pairs]):.3f}" for pairs in on_set(name))


def words_table() -> Iterator[Sequence[str]]:
    yield "Words that were found and read right", "PBFormer", "RapidOCR"
    cells = []
    for pairs in on_set(TOTAL_TEXT):
        hits = [(t[i], r.words[j]) for t, r in pairs for i, j in match(t, r.words).hits.items()]
        cells.append(f"{sum(plain(a.text) == plain(b.text) for a, b in hits)} of {len(hits)}")
    yield TOTAL_TEXT, *cells


def cjk_page(lines: list[str], font_file: Path, size: int, vertical: bool) -> tuple[Path, list]:
    """Rows from the top, or columns from the right, and their labels."""
    side, font = 18 * size, ImageFont.truetype(font_file, size)
    image, truths = Image.new("RGB", (side, side), "white"), []
    for index, line in enumerate(lines):
        offset = (2 + 1.8 * index) * size
        steps = size * np.arange(2, len(line) + 2)
        centres = [(side - offset, at) if vertical else (at, offset) for at in steps.tolist()]
        for letter, centre in zip(line, centres, strict=True):
            ImageDraw.Draw(image).text(centre, letter, "black", font, anchor="mm")
        (x0, y0), (x1, y1) = np.min(centres, 0) - 0.55 * size, np.max(centres, 0) + 0.55 * size
        truths.append(Label(np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]), line))
    image.save(path := SCRATCH / f"{lines[0]}{font_file.stem}{size}{vertical}.png")
    return path, truths


def cjk_table() -> Iterator[Sequence[str]]:
    yield "Line F; characters right and in order", "PBFormer", "RapidOCR"
    for font, (language, text) in zip(ARGS.cjk_fonts, SENTENCES.items(), strict=True):
        for vertical in (False, True):
            sizes = (24, 16, 48)[: ARGS.limit]
            files, truths = zip(*(cjk_page(text.split(), font, x, vertical) for x in sizes))  # noqa: B905
            cells = []
            for results, _ in both(*files):
                found = score(zip(truths, (r.lines for r in results), strict=True)).f_measure
                right = np.mean([in_order(plain(text), plain(r.text)) for r in results])
                cells.append(f"{found:.3f}; {right:.1%}")
            yield f"{language}, {'vertical' if vertical else 'level'}", *cells


def speed_table() -> Iterator[Sequence[str]]:
    yield "From file to text", "PBFormer", "RapidOCR", "Times as fast"
    for name in (*TOKEN_SETS, "icdar2015/val"):
        runs = both(*labelled(ARGS.data / name)[0])
        times = [1000 * np.mean([result.seconds for result in results]) for results, _ in runs]
        cells = (f"{ms:,.0f} ms, {peak:.0f} MB" for ms, (_, peak) in zip(times, runs, strict=True))
        yield name, *cells, f"{times[1] / times[0]:.1f}"


TABLES = {
    "lines": lines_table,
    "tokens": tokens_table,
    "words": words_table,
    "cjk": cjk_table,
    "speed": speed_table,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the datasets")
    parser.add_argument("--model", default="mobile")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--limit", type=int, help="the most images of each set")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cjk-fonts", nargs=2, type=Path, metavar=("CHINESE", "JAPANESE"))
    ARGS = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = str(ARGS.threads)
    with TemporaryDirectory() as folder:
        SCRATCH = Path(folder)
        for table in ARGS.tables:
            if table == "cjk" and not ARGS.cjk_fonts:
                print("The cjk table needs --cjk-fonts.\n")
                continue
            for index, row in enumerate(TABLES[table]()):
                print("|", " | ".join(row), "|", flush=True)
                print("|---" + "|---:" * (len(row) - 1) + "|\n" if index == 0 else "", end="")
            print()
