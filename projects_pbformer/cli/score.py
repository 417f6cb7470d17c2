"""``pbformer score``: compare detections with ground truth."""

import json
import sys
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError

if TYPE_CHECKING:
    from ..labels import LabelSet
    from ..scoring import Pair, Score

Detections = Annotated[
    Path, typer.Argument(help="The output of `pbformer detect`, or results in any label format.")
]
Threshold = Annotated[
    float | None, typer.Option(help="Leave out detections that score less. By default, none are.")
]
DetectionsFormat = Annotated[
    str | None, typer.Option(help="Name the detections' format, such as points-yx.")
]


class Level(StrEnum):
    WORDS = "words"
    LINES = "lines"


def command(
    truth: Annotated[Path, typer.Argument(help="A label file, or a folder or zip of them.")],
    detections: Detections,
    protocol: Annotated[str, typer.Option(help="iou, tiou, deteval or mmocr.")] = "iou",
    level: Annotated[Level, typer.Option(help="Score words, or lines of text.")] = Level.WORDS,
    read: Annotated[bool, typer.Option("--read", help="A match must be read right too.")] = False,
    threshold: Threshold = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    report: Annotated[Path | None, typer.Option(help="Also write this HTML page.")] = None,
    images: Annotated[Path | None, typer.Option(help="The folder of photos.")] = None,
    format: Annotated[str | None, typer.Option(help="Name the ground truth's format.")] = None,
    detections_format: DetectionsFormat = None,
) -> None:
    """Give the precision, recall and F-measure of detections."""
    from ..labels import read_labels
    from ..scoring import compare, score
    from ..scoring.protocols import find_protocol

    sweeps = bool(find_protocol(protocol, read).thresholds)
    if sweeps and threshold is not None:
        raise UserError(f"the {protocol} protocol chooses its own threshold: leave out --threshold")
    if report:
        from ..scoring.report.saving import check_replaceable

        check_replaceable(report)
    by_line = level is Level.LINES
    labels = read_labels(truth, images, format).require_intact()
    labels = _lines(labels) if by_line else labels
    found = load_detections(detections, detections_format, threshold, sweeps, by_line)
    if read:
        _require_texts(labels, f"{truth}: has no transcriptions, so --read has nothing to compare")
        _require_texts(found, f"{detections}: has no texts; run `pbformer detect --read`")
    comparison = compare(labels.images, found.images)
    result = score(comparison.pairs, protocol, threshold, read)
    if not result.truths:
        _warn(f"{truth}: there are no texts to find, so recall and F are given as 0")
    if absent := comparison.absent:
        _warn(
            f"{detections}: {len(absent)} of {len(labels.images)} labelled images have no entry, "
            f"such as {absent[0]!r}; their texts count as missed"
        )
    if found.format == "points" and not detections_format and _y_first(comparison.pairs, result):
        raise UserError(
            f"{detections}: these points fit the labels far better with y first; "
            "give --detections-format points-yx, or points to score them as they are"
        )
    if as_json:
        figures = {key: value for key, value in asdict(result).items() if key != "read" or read}
        print(json.dumps(figures | ({"level": level} if by_line else {})))
    else:
        print(f"lines: {result}" if by_line else result)
    if report:
        from ..scoring.report import render_report
        from ..scoring.report.saving import save_report

        save_report(render_report(comparison, result, str(truth), str(detections), by_line), report)


def load_detections(
    path: Path,
    format: str | None,
    threshold: float | None,
    need_scores: bool = False,
    by_line: bool = False,
) -> "LabelSet":
    """Read detections that are whole, and that have scores if a threshold is to be applied."""
    from ..labels import read_detections

    if threshold is not None and not 0 <= threshold <= 1:
        raise UserError(f"--threshold is from 0 to 1, not {threshold:g}")
    found = read_detections(path, format).require_intact()
    if not found.images:
        raise UserError(f"{path}: holds no images")
    if by_line:
        without = next((image for image in found.images if image.lines is None), None)
        if without and found.format == "pbformer":
            raise UserError(
                f'{path}: has no "lines" for {without.name!r}; '
                "run `pbformer detect` again, or leave out --level lines"
            )
        found = _lines(found)
    unscored = any(label.score is None for image in found.images for label in image.labels)
    if unscored and (need_scores or threshold is not None):
        raise UserError(f"{path}: has detections without a score, so no threshold can be applied")
    return found


def _require_texts(found: "LabelSet", otherwise: str) -> None:
    """If no word could be read, their lines still have marks for them."""
    labels = [x for image in found.images for x in (*image.labels, *(image.lines or ()))]
    labels = [label for label in labels if not label.ignored]
    if labels and not any(label.text for label in labels):
        raise UserError(otherwise)


def _lines(words: "LabelSet") -> "LabelSet":
    from ..labels import as_lines

    return replace(words, images=[as_lines(image) for image in words.images])


def _y_first(pairs: "list[Pair]", result: "Score") -> bool:
    """Whether a poor result comes from Total-Text's order of coordinates, which no file shows."""
    from ..scoring import score

    if 2 * result.matched >= min(result.truths, result.detections):
        return False
    swapped = [(t, [replace(d, polygon=d.polygon[:, ::-1]) for d in found]) for t, found in pairs]
    other = score(swapped, result.protocol, result.threshold)
    return other.matched > 2 * result.matched and 4 * other.matched > other.detections


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
