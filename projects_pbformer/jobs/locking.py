"""Letting several runs write into one folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import UserError

_LOCK = ".pbformer-lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs waiting while one chooses a free name and writes its file."""
    from filelock import FileLock  # slow to import, and most runs write no files

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / _LOCK))
        except OSError as error:
            raise UserError(f"{folder}: can't be written: {error.strerror}") from None
        yield
