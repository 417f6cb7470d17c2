"""The pictures, crops and LabelMe files of one run, and where they go.

Each kind has a folder that mirrors the inputs, so no two outputs share a path. Pictures are only
ever replaced in a folder that we made and marked, and that holds no input.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image

from ..errors import UserError
from ..images import IMAGE_SUFFIXES, Pixels
from .inputs import OUTPUT_MARK, Source

CROP_MARGIN = 0.05
"""Round a crop, as a share of its text's height."""

_MARK_TEXT = "pbformer detect replaces the pictures here, and doesn't take them for photos.\n"


class PictureFolder:
    """A folder of our own pictures, which a later run may replace."""

    def __init__(self, path: Path, inputs: Sequence[Path]) -> None:
        self.path = path
        self.saved = 0
        self.latest = path
        real = path.resolve()
        for given in inputs:
            if given.resolve().is_relative_to(real):
                raise UserError(f"{given}: lies where outputs go; choose another --out")
        if path.exists() and not (path / OUTPUT_MARK).exists() and any(path.iterdir()):
            raise UserError(f"{path}: holds files that pbformer didn't write; choose another --out")

    def save_drawing(self, source: Source, rgb: Pixels) -> None:
        """Under the photo's own name and in its format, or as a JPEG if its name tells none."""
        known = source.name.suffix.lower() in IMAGE_SUFFIXES
        self._save(source.name, rgb, None if known else "JPEG")

    def save_crops(self, source: Source, crops: Iterable[Pixels]) -> None:
        """As ``a.jpg_000.png`` and so on. Those beyond the last, from an earlier run, go."""

        def name(index: int) -> Path:
            return Path(f"{source.name}_{index:03}.png")

        index = 0
        for crop in crops:
            self._save(name(index), crop, "PNG")
            index += 1
        while (stale := self.path / name(index)).exists():
            stale.unlink()
            index += 1

    def _save(self, name: Path, rgb: Pixels, format: str | None) -> None:
        self.latest = self.path / name
        self.latest.parent.mkdir(parents=True, exist_ok=True)
        if not self.saved:
            (self.path / OUTPUT_MARK).write_text(_MARK_TEXT, encoding="utf-8")
        self.latest.unlink(missing_ok=True)  # never write through a link
        lossless = name.suffix.lower() in (".png", ".tif", ".tiff", ".bmp")
        options = {"compress_level": 3} if lossless else {"quality": 92, "subsampling": 0}
        Image.fromarray(rgb).save(self.latest, format, **options)
        self.saved += 1
