"""Writing a file or a folder so that its name never holds half of it."""

import hashlib
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from projects_pbformer.errors import UserError


class _CheckedWriter(io.BufferedWriter):
    """Hides its descriptor: given one, Pillow writes to it directly and misses a short write."""

    def fileno(self) -> int:
        raise io.UnsupportedOperation("fileno")


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[BinaryIO]:
    """Yield a file that takes `path`'s place once the block ends without an error.

    Missing folders are made. Until the end, the bytes are in a hidden `.*.partial` file beside
    `path` or in `scratch`, which stays only if the process is killed. Any `OSError` in the block is
    reported as a failure to write `path`, so read inputs before it.
    """
    partial = _partial_in(scratch or path.parent)
    try:
        for folder in {path.parent, partial.parent}:
            folder.mkdir(parents=True, exist_ok=True)
        with io.FileIO(partial, "x") as raw, _CheckedWriter(raw) as file:
            yield file
            file.flush()
            os.fsync(raw.fileno())
        partial.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder whose files appear in a new or empty `folder` once all are written."""
    # One that exists is kept: it may be a mount point, or the working directory.
    exists = folder.is_dir()
    partial = _partial_in(folder if exists else folder.parent)
    try:
        partial.mkdir(parents=True)
        yield partial
        if exists:
            for file in sorted(partial.iterdir()):
                file.rename(folder / file.name)
        else:
            partial.rename(folder)
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def digest_of(path: Path) -> str:
    """The SHA-256 of a file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def is_vacant(path: Path) -> bool:
    """Whether nothing is there, or only a folder that is empty but for a killed run's partials."""
    if path.is_dir():
        return all(file.match(".*.partial") for file in path.iterdir())
    return not os.path.lexists(path)


def _partial_in(folder: Path) -> Path:
    # Not built from the final name, which may already be as long as a name can be.
    return folder / f".{secrets.token_hex(8)}.partial"


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(f"{path}: can't be written: {error.strerror or error}")
