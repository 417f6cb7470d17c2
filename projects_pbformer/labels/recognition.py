"""Which format a path holds, and which of its files are labels."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..errors import UserError
from .files import BadRecord, LabelFile
from .formats import Format
from .formats.pdf import PDF
from .formats.tables import SPREADSHEET_SUFFIXES
from .records import DefectKind


def recognise(path: Path, files: list[LabelFile], formats: dict[str, Format]) -> Format:
    """The one format of these files, or a UserError that says why there is none."""
    examples: dict[str, LabelFile] = {}
    counts: Counter[str] = Counter()
    for file in files:
        suited = (f for f in formats.values() if file.suffix in f.suffixes or file.location == path)
        if found := next((each for each in suited if _fits(file, each)), None):
            examples.setdefault(found.name, file)
            counts[found.name] += 1
    for name in list(counts):
        # A damaged file can pass for a more general relative of its format.
        if (general := formats[name].refines) and counts[general] <= counts[name]:
            del counts[general]
    if len(counts) > 1 or any(file.suffix == ".txt" and _is_blank(file) for file in files):
        del counts[PDF.name]  # beside other labels, a PDF is a dataset's paper or the like
    if len(counts) > 1:
        listed = ", ".join(f"{name} ({examples[name].name})" for name in counts)
        raise UserError(f"{path}: holds several formats: {listed}; choose one with --format")
    if counts:
        return formats[next(iter(counts))]
    texts = [file for file in files if file.suffix not in PDF.suffixes]
    if texts and all(file.suffix == ".txt" and _is_blank(file) for file in texts):
        return formats["points"]
    raise UserError(_why_unknown(path, files))


def select(
    path: Path, files: list[LabelFile], chosen: Format, known: list[Format]
) -> list[LabelFile]:
    """The files to read as ``chosen``. Others, such as a README, get a note."""
    selected = []
    suffixes = set(chosen.suffixes)
    if not any(file.suffix in SPREADSHEET_SUFFIXES and _fits(file, chosen) for file in files):
        suffixes -= set(SPREADSHEET_SUFFIXES)  # beside other labels, a list of splits or the like
    for file in files:
        if file.location == path:
            selected.append(file)
        elif file.suffix == ".zip":
            file.report("an archive is read only if its own path is given", None, DefectKind.NOTE)
        elif file.suffix in suffixes and (
            _fits(file, chosen)
            or _is_blank(file)
            or any(each.name == chosen.refines and _fits(file, each) for each in known)
            or (_looks_damaged(file) and not any(_fits(file, f) for f in known))
        ):
            selected.append(file)
        else:
            file.report(f"passed over: not in the {chosen.name} format", None, DefectKind.NOTE)
    if not selected:
        raise UserError(f"{path}: holds no files in the {chosen.name} format")
    return selected


def _fits(file: LabelFile, candidate: Format) -> bool:
    with suppress(BadRecord):
        return candidate.recognises(file)
    return False


def _looks_damaged(file: LabelFile) -> bool:
    """Whether a file of no known format was meant as labels: it is numbered, or can't be parsed."""
    try:
        if file.suffix == ".json":
            file.json  # noqa: B018, for its syntax error
        return bool(
            re.search(r"\d", file.name.stem) or re.search(r"\d\W+\d+\W+\d+\W+\d", file.text)
        )
    except BadRecord:
        return True


def _is_blank(file: LabelFile) -> bool:
    with suppress(BadRecord):
        return not file.lines
    return False


def _why_unknown(path: Path, files: list[LabelFile]) -> str:
    loose = [file for file in files if file.suffix != ".zip"]
    if not loose:
        hint = f"; to read an archive, give its own path, as {files[0].location}" if files else ""
        return f"{path}: holds no label files{hint}"
    file = next((file for file in loose if not _is_blank(file)), loose[0])
    with file.record():
        if file.suffix == ".json":
            file.json  # noqa: B018, for its syntax error
        if not file.lines:
            raise BadRecord("the file is empty")
        number, line = file.lines[0]
        raise BadRecord(f"not a known label format (see --format): {line[:60]!r}", number)
    return str(file.defects[-1])
