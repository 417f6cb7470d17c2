"""The folder of ``read --out``: a file for each input, whole or not at all.

Each has a hidden record of what it was made from. That is written first, and names the contents
that the file is about to have and those that it had, so a run may be killed at any moment.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import UserError
from ..files import digest_of, replacing
from .inputs import Source
from .locking import locked
from .owners import path_from

_HIDDEN = ".pbformer-read"


@dataclass(frozen=True)
class _Record:
    """All but ``path`` are digests."""

    path: str
    input: str
    settings: str
    output: str
    earlier_output: str | None


class TextFolder:
    """
    Args:
        settings: All that a result depends on, beside its input.

    Attributes:
        saved, done: How many inputs this run has written, and how many it found done.
    """

    def __init__(self, path: Path, suffix: str, settings: Iterable[object]) -> None:
        if os.path.lexists(path) and not path.is_dir():
            raise UserError(f"{path}: is a file, and --out takes a folder")
        self.path, self._suffix = path, suffix
        self._settings = hashlib.sha256(repr(list(settings)).encode()).hexdigest()
        self._hidden = path / _HIDDEN
        self._digests: dict[Path, str] = {}  # of the inputs that are being read
        self.saved = self.done = 0
        with locked(self._hidden):
            shutil.rmtree(self._hidden / "partial", ignore_errors=True)

    def pending(self, sources: Iterable[Source | UserError]) -> Iterator[Source | UserError | None]:
        """Each input that must be read, an error if it mustn't be, or None if it is done."""
        for source in sources:
            try:
                yield source if isinstance(source, UserError) or self._begin(source) else None
            except UserError as error:
                yield error

    def save(self, source: Source, text: str) -> None:
        content, target, scratch = text.encode(), self._file(source), self._hidden / "partial"
        digest = self._digests.pop(source.name)
        with locked(self._hidden):
            last_record, earlier = self._state(source)
            self._check_replaceable(source, digest, last_record, earlier)
            output = hashlib.sha256(content).hexdigest()
            record = _Record(self._path_to(source), digest, self._settings, output, earlier)
            with replacing(self._record_file(source), scratch) as file:
                file.write(json.dumps(asdict(record)).encode())
            with replacing(target, scratch) as file:
                file.write(content)
        self.saved += 1

    def summary(self) -> Iterator[str]:
        files = "1 file" if self.saved == 1 else f"{self.saved:,} files"
        yield f"wrote {files} in {self.path}" + f"; {self.done:,} already done" * bool(self.done)

    def _begin(self, source: Source) -> bool:
        """Whether it must be read. A file that someone has corrected counts as done."""
        if not source.is_file:
            cause = "--out takes files, not a pipe" if source.is_pipe else "no such file"
            raise UserError(f"{source.path}: {cause}")
        if source.name in self._digests:  # it was named twice
            return False
        digest, (record, present) = digest_of(source.path), self._state(source)
        if (
            record
            and (record.input, record.settings) == (digest, self._settings)
            and present
            and (present == record.output or present != record.earlier_output)
        ):
            self.done += 1
            return False
        self._check_replaceable(source, digest, record, present)
        self._digests[source.name] = digest
        return True

    def _state(self, source: Source) -> tuple[_Record | None, str | None]:
        """The record, and the digest of what is there: None for nothing, and empty for no file."""
        target, record = self._file(source), None
        with suppress(OSError, ValueError, TypeError):
            record = _Record(**json.loads(self._record_file(source).read_bytes()))
        if target.is_file():
            return record, digest_of(target)
        return record, "" if os.path.lexists(target) else None

    def _check_replaceable(
        self, source: Source, digest: str, record: _Record | None, present: str | None
    ) -> None:
        """What is there, if anything, must be what we made of this input."""
        if present is None:
            return
        if not (record and present):
            cause = "pbformer didn't write it"
        elif present not in (record.output, record.earlier_output):
            cause = "it has been changed since pbformer wrote it"
        elif record.path != self._path_to(source) and record.input != digest:
            cause = f"it was made from another input, {os.path.normpath(self.path / record.path)}"
        else:
            return
        raise UserError(
            f"{self._file(source)}: is kept, as {cause}; move it, or choose another --out"
        )

    def _file(self, source: Source) -> Path:
        return self.path / f"{source.name}{self._suffix}"

    def _record_file(self, source: Source) -> Path:
        """Not named as its output is, or a search for ``*.txt`` would find it."""
        name = hashlib.sha256(os.fsencode(f"{source.name.as_posix()}{self._suffix}")).hexdigest()
        return self._hidden / name[:2] / name[2:32]

    def _path_to(self, source: Source) -> str:
        return path_from(self.path, source.path)
