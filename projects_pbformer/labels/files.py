"""Label files, loose or zipped, and the defects that readers find in them."""

import json
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import UserError
from .records import Defect, DefectKind

MAX_FILE_BYTES = 2**30
MAX_ARCHIVE_BYTES = 2**29  # of label files, unpacked
MAX_ARCHIVE_FILES = 200_000

# What the zipfile module raises for a damaged, encrypted or exotic archive.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


class BadRecord(Exception):
    """A record or a file that can't be read. Its message is the cause."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(eq=False)
class LabelFile:
    """One file that may hold labels.

    Attributes:
        name: Its path within the folder or archive that was asked for.
        location: Its whole path. That of an archive's member leads through the archive.
    """

    name: PurePosixPath
    location: Path
    load: Callable[[], bytes]
    defects: list[Defect] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @cached_property
    def text(self) -> str:
        try:
            return re.sub(r"\r+\n?", _one_break, self.load().decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise BadRecord("not UTF-8 text; save the file as UTF-8", line) from None

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Each line that holds something, stripped, with its number."""
        lines = enumerate(self.text.split("\n"), 1)
        # Joining files leaves byte-order marks inside; a blank row may keep its separators.
        stripped = ((number, line.lstrip("\ufeff").strip()) for number, line in lines)
        return [(number, line) for number, line in stripped if line.strip(',;" \t\x1a')]

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text)

    def report(self, cause: str, line: int | None, kind: DefectKind) -> None:
        self.defects.append(Defect(str(self.location), line, cause, kind))

    @contextmanager
    def record(self, line: int | None = None, place: str = "") -> Iterator[None]:
        """Read one record, at a line or a place in a document. If it is bad, report and go on."""
        try:
            yield
        except BadRecord as error:
            cause = f"{place}: {error}" if place else str(error)
            self.report(cause, line or error.line, DefectKind.BROKEN)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BadRecord(f"not JSON: {error.msg}, column {error.colno}", error.lineno) from None
    except (RecursionError, ValueError):
        raise BadRecord("JSON that is nested too deeply or has an endless number") from None


def is_clutter(name: PurePosixPath | Path) -> bool:
    """Hidden files, and what macOS adds to an archive."""
    return any(part.startswith(".") or part == "__MACOSX" for part in name.parts)


def files_under(folder: Path, suffixes: frozenset[str]) -> list[Path]:
    """A folder's files at any depth, through links too, in order."""
    found, seen, pending = [], set(), [folder]
    while pending:
        current = pending.pop()
        if (real := current.resolve()) in seen:
            continue
        seen.add(real)
        for path in current.iterdir():
            if is_clutter(Path(path.name)):
                continue
            if path.is_dir():
                pending.append(path)
            elif path.suffix.lower() in suffixes:
                found.append(path)
    return sorted(found)


@contextmanager
def open_files(path: Path, suffixes: frozenset[str]) -> Iterator[list[LabelFile]]:
    """One file of any name, or those in a folder or a zip archive that have these suffixes."""
    if path.is_dir():
        yield [_loose(file, path) for file in files_under(path, suffixes)]
    elif not path.exists():
        raise UserError(f"{path}: no such file or folder")
    elif path.suffix.lower() == ".zip":
        try:
            archive = zipfile.ZipFile(path)
        except _ZIP_ERRORS as error:
            raise UserError(f"{path}: not a readable zip archive ({error})") from None
        with archive:
            yield _members(archive, path, suffixes)
    elif path.suffix.lower() in {".tar", ".gz", ".tgz", ".bz2", ".xz", ".rar", ".7z"}:
        raise UserError(f"{path}: only zip archives are read in place; unpack this one")
    else:
        yield [_loose(path, path.parent)]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. Of a repeated key, a plain parser would keep one value in silence."""
    record = dict(pairs)
    if len(record) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise BadRecord(f"the key {key[:60]!r} occurs twice in one object")
    return record


def _one_break(match: re.Match[str]) -> str:
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])


def _loose(path: Path, root: Path) -> LabelFile:
    def load() -> bytes:
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise UserError(f"{path}: over the limit of {MAX_FILE_BYTES >> 20} MiB; split it")
            return path.read_bytes()
        except OSError as error:
            raise BadRecord(f"can't be read: {error.strerror}") from None

    return LabelFile(PurePosixPath(path.relative_to(root).as_posix()), path, load)


def _members(archive: zipfile.ZipFile, path: Path, suffixes: frozenset[str]) -> list[LabelFile]:
    def load(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as stream:
                return stream.read(member.file_size + 1)  # bounded, even if the size is false
        except _ZIP_ERRORS as error:
            cause = "it is encrypted" if member.flag_bits & 1 else error
            raise BadRecord(f"can't be unpacked: {cause}") from None

    files, size = [], 0
    for member in archive.infolist():
        parts = re.split(r"[/\\]", member.filename)
        name = PurePosixPath(*(part for part in parts if part != ".."))
        if parts[-1] and name.suffix.lower() in suffixes and not is_clutter(name):
            files.append(LabelFile(name, path / name, partial(load, member)))
            size += member.file_size
    if size > MAX_ARCHIVE_BYTES or len(files) > MAX_ARCHIVE_FILES:
        raise UserError(
            f"{path}: over the limit of {MAX_ARCHIVE_BYTES >> 20} MiB in {MAX_ARCHIVE_FILES:,} "
            "label files for an archive; unpack it"
        )
    return sorted(files, key=lambda file: file.name)
