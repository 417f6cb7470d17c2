"""The one-call detector."""

from collections.abc import Iterator
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from . import model_files
from .errors import UserError, needs_torch
from .files import digest_of
from .images import ImageLike, Photo, Pixels, as_rgb, from_rgb, read_pages
from .runtime.backends.network import LARGEST_SIZE, SIZE_DIVISIBILITY, Network
from .runtime.effort import effort_named
from .runtime.pipeline import Pipeline
from .runtime.recogniser import Recogniser
from .runtime.results import Page


class TextDetector:
    """Finds the words and lines of an image in reading order, and reads them if asked to.

    Args:
        model: A shipped model's name, a model's folder, or an ``.onnx`` or ``.pth`` file.
        threshold: The least score of a result. By default, the one chosen for the model.
        size: The one long side at which images are seen. By default, it follows from their text.
        device: ``cpu``, ``cuda`` or ``cuda:N``. An exported model runs on the CPU without torch.
        effort: ``fast``, ``normal`` or ``best``.
        read: Whether to read the text. This needs the ``read`` extra, or a ``recogniser``.
        recogniser: Another PP-OCR recogniser's ONNX file, to read with. It implies ``read``.
    """

    def __init__(
        self,
        model: str | PathLike[str] = "mobile",
        threshold: float | None = None,
        size: int | None = None,
        device: str | None = None,
        effort: str = "normal",
        read: bool = False,
        recogniser: str | PathLike[str] | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise UserError(f"the threshold is {threshold}, not from 0 to 1")
        if size is not None and not SIZE_DIVISIBILITY <= size <= LARGEST_SIZE:
            raise UserError(f"the size is {size}, not from {SIZE_DIVISIBILITY} to {LARGEST_SIZE}")
        chosen = effort_named(effort)
        files = (model_files.EXPORTED if device in (None, "cpu") else ()) + model_files.WEIGHTS
        path = model_files.find(model, files)
        head = model_files.head_beside(path)
        self._files = [path, head] if head else [path]
        reader = Recogniser(0, recogniser, head) if read or recogniser is not None else None
        self.exported = path.suffix.lower() == ".onnx"
        self.network = (_open_exported if self.exported else _open_weights)(path, device)
        self.threshold = self.network.settings.threshold if threshold is None else threshold
        self.pipeline = Pipeline(self.network, self.threshold, chosen, size, reader)

    def __call__(self, image: ImageLike) -> Page:
        """Take a path, bytes, an open file, a PIL image, or a BGR array as OpenCV gives it."""
        return self.detect_rgb(as_rgb(image))

    def pages(self, file: ImageLike) -> Iterator[Page]:
        """A result for each page of a PDF or a TIFF, one at a time. Any other image is one page.

        A page that can't be read raises ``UserError``, and the same iterator can then go on.
        """

        def detect(page: Photo | UserError) -> Page:
            if isinstance(page, UserError):
                raise page
            return self.detect_rgb(page.rgb)

        return map(detect, read_pages(file))  # a generator would end at its first error

    def detect_rgb(self, rgb: Pixels) -> Page:
        """Take an RGB, RGBA or grey array, in 8 or 16 bits."""
        return self.pipeline(from_rgb(rgb))

    def fingerprint(self) -> list[object]:
        """All that its results depend on, beside the image."""
        reader, settings = self.pipeline.recogniser, (self.pipeline.effort, self.pipeline.size)
        models = [*map(digest_of, self._files), reader and reader.network.digest]
        return [version("pbformer"), *models, self.threshold, *settings]


def _open_exported(path: Path, device: str | None) -> Network:
    if device not in (None, "cpu"):
        raise UserError(f"{path}: an exported model runs on the CPU; name its folder for {device}")
    from .runtime.backends.onnx_network import OnnxNetwork

    return OnnxNetwork(path)


def _open_weights(path: Path, device: str | None) -> Network:
    with needs_torch(f"{path}: running these weights"):
        from .engine.models import load_model, stored_config
    cfg = stored_config(path)
    cfg.MODEL.DEVICE = device or cfg.MODEL.DEVICE
    return load_model(cfg).for_pipeline()
