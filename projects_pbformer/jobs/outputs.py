"""The drawings and crops of one run, and where they go.

Each kind has a folder that mirrors the inputs. A picture is only ever replaced by one of the same
input, in a folder that we made and marked, and that holds no input.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import UserError
from ..images import Pixels
from .inputs import INPUT_SUFFIXES, OUTPUT_MARK, Source
from .locking import locked
from .owners import Owners
from .pictures import FORMATS, mark, write_picture

_PHONE_SUFFIXES = (".heic", ".heif", ".hif", ".avif")


class PictureFolder:
    """A folder of our own pictures.

    Attributes:
        renamed: How many inputs found their name taken by another's pictures.
        latest_renamed: The last of them, and the name that it got.
    """

    def __init__(self, path: Path, inputs: Sequence[Path]) -> None:
        self.path = path
        self.saved = 0
        self.latest = path
        self.renamed = 0
        self.latest_renamed = (path, path)
        real = path.resolve()
        for given in inputs:
            if given.resolve().is_relative_to(real):
                raise UserError(f"{given}: lies where outputs go; choose another --out")
        # A run that was killed while it wrote the mark leaves only a partial file.
        files = list(path.iterdir()) if path.exists() else []
        if not all(f.match(".*.partial") for f in files) and not (path / OUTPUT_MARK).exists():
            raise UserError(f"{path}: holds files that pbformer didn't write; choose another --out")
        self._owners = Owners(path)

    @contextmanager
    def _claim(
        self, wanted: Path, source: Source, in_use: Callable[[Path], bool]
    ) -> Iterator[Path]:
        """A name for this input's files, which no other run takes while the block writes them."""
        mark(self.path)
        with locked(self.path):
            name = self._owners.claim(wanted, source, in_use)
            if name != wanted:
                self.renamed += 1
                self.latest_renamed = (source.path, self.path / name)
            yield name

    def _save(self, path: Path, rgb: Pixels) -> None:
        write_picture(path, rgb)
        self.latest = path
        self.saved += 1


class DrawingFolder(PictureFolder):
    def save(self, source: Source, rgb: Pixels) -> None:
        """Under the photo's own name, with a suffix added if we don't write its format."""
        suffix, wanted = source.name.suffix.lower(), source.page_name
        if source.page or (suffix in INPUT_SUFFIXES and suffix not in FORMATS):
            wanted = Path(f"{wanted}{'.jpg' if suffix in _PHONE_SUFFIXES else '.png'}")
        with self._claim(wanted, source, lambda name: os.path.lexists(self.path / name)) as name:
            self._save(self.path / name, rgb)


class CropFolder(PictureFolder):
    def __init__(self, path: Path, inputs: Sequence[Path]) -> None:
        super().__init__(path, inputs)
        self._earlier: dict[Path, list[int]] = defaultdict(list)  # by name: its crops' indices
        for file in path.rglob("*.png"):
            if match := re.fullmatch(r"(.+)_(\d{3,})", file.stem, re.DOTALL | re.ASCII):
                self._earlier[file.relative_to(path).with_name(match[1])].append(int(match[2]))

    def save(self, source: Source, crops: Iterable[Pixels]) -> None:
        """As ``a.jpg_000.png`` and so on. Those beyond the last, from an earlier run, go."""
        with self._claim(source.page_name, source, self._in_use) as name:
            count = 0
            for count, crop in enumerate(crops, 1):
                self._save(self._file(name, count - 1), crop)
            for index in self._earlier.pop(name, ()):
                if index >= count:
                    self._file(name, index).unlink(missing_ok=True)

    def _in_use(self, name: Path) -> bool:
        return name in self._earlier or os.path.lexists(self._file(name, 0))

    def _file(self, name: Path, index: int) -> Path:
        return self.path / f"{name}_{index:03}.png"
