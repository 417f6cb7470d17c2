"""Which input each output was made from."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from ..errors import UserError
from .inputs import Source

_LEDGER = ".pbformer-sources"

_Request = tuple[str, str, int | None]  # the name that an input wanted, its path, and its page


class Owners:
    """Hands out the names in a folder, so that no input takes one that holds another's work.

    A hidden ledger has a line of JSON for each name that was handed out. A line is added before
    its files are written, and the last for a name counts.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._owners: dict[str, _Request] = {}
        self._names: dict[_Request, str] = {}
        self._read = 0  # bytes of the ledger

    def claim(self, wanted: Path, source: Source, in_use: Callable[[Path], bool]) -> Path:
        """The name that ``source`` had before, or else a free one: x.jpg, x.2.jpg, x.3.jpg...

        Hold the folder's lock from this call until the files are written.
        """
        self._catch_up()
        request = (wanted.as_posix(), path_from(self._folder, source.path), source.page)
        if earlier := self._names.get(request):
            return wanted.with_name(Path(earlier).name)
        numbered = (wanted.with_stem(f"{wanted.stem}.{number}") for number in count(2))
        name = next(name for name in chain([wanted], numbered) if not in_use(name))
        try:
            with (self._folder / _LEDGER).open("a", encoding="ascii") as ledger:
                ledger.write("\n" + json.dumps([name.as_posix(), *request]))  # clear of a cut line
        except OSError as error:
            raise UserError(f"{self._folder}: can't be written: {error.strerror}") from None
        return name

    def _catch_up(self) -> None:
        """Read the lines that any run has added since the last call."""
        with suppress(FileNotFoundError), (self._folder / _LEDGER).open("rb") as ledger:
            ledger.seek(self._read)
            for line in ledger:
                with suppress(ValueError, TypeError):  # cut short by a full disk
                    name, wanted, path, page = json.loads(line)
                    self._give(name, (wanted, path, page))
            self._read = ledger.tell()

    def _give(self, name: str, request: _Request) -> None:
        if name in self._owners:
            self._names.pop(self._owners[name], None)
        self._owners[name], self._names[request] = request, name


def path_from(folder: Path, file: Path) -> str:
    """Relative, so that the outputs and the inputs can be moved together."""
    file, folder = file.parent.resolve() / file.name, folder.resolve()
    same_drive = file.drive == folder.drive
    return Path(os.path.relpath(file, folder) if same_drive else file).as_posix()
