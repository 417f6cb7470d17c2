"""Writing a file so that its name never holds half of it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from projects_pbformer.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes `path`'s place once the block ends without an error.

    Missing folders are made. Until the end, the bytes are in a hidden `.*.partial` file beside
    `path`, which stays only if the process is killed. Any `OSError` in the block is reported as a
    failure to write `path`, so read inputs before it.
    """
    # Not built from the final name, which may already be as long as a name can be.
    partial = path.parent / f".{secrets.token_hex(8)}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise UserError(f"{path}: can't be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
