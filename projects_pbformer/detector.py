"""The one-call detector."""

from collections.abc import Iterator
from os import PathLike

from . import model_zoo
from .errors import UserError, needs_torch
from .images import ImageLike, Photo, Pixels, as_rgb, from_rgb, read_pages
from .runtime import pages
from .runtime.network_io import (
    LARGEST_SIZE,
    SIZE_DIVISIBILITY,
    Network,
    fitting_scale,
    resize,
    to_texts,
)
from .runtime.reading_order import in_reading_order
from .runtime.results import Text


class TextDetector:
    """Finds the texts in an image, in reading order.

    Args:
        model: A shipped model's name, a model's folder, or an ``.onnx`` or ``.pth`` file.
        threshold: The least score of a result. By default, the one chosen for the model.
        size: The long side that images are resized to. By default, the model's own rule,
            which may run a scan or a screenshot a second time, larger.
        device: ``cpu``, ``cuda`` or ``cuda:N``. An exported model runs on the CPU without torch.
    """

    def __init__(
        self,
        model: str | PathLike[str] = "mobile",
        threshold: float | None = None,
        size: int | None = None,
        device: str | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise UserError(f"the threshold is {threshold}, not from 0 to 1")
        if size is not None and not SIZE_DIVISIBILITY <= size <= LARGEST_SIZE:
            raise UserError(f"the size is {size}, not from {SIZE_DIVISIBILITY} to {LARGEST_SIZE}")
        self.network = _open_network(model, device)
        settings = self.network.settings
        self.threshold = settings.threshold if threshold is None else threshold
        self.limits = (size, size) if size else (settings.short_side, settings.long_side)
        self.page_side = 0 if size else settings.page_side

    def __call__(self, image: ImageLike) -> list[Text]:
        """Take a path, bytes, an open file, a PIL image, or a BGR array as OpenCV gives it."""
        return self.detect_rgb(as_rgb(image))

    def pages(self, file: ImageLike) -> Iterator[list[Text]]:
        """A result for each page of a PDF or a TIFF, one at a time. Any other image is one page.

        A page that can't be read raises ``UserError``, and the same iterator can then go on.
        """

        def detect(page: Photo | UserError) -> list[Text]:
            if isinstance(page, UserError):
                raise page
            return self.detect_rgb(page.rgb)

        return map(detect, read_pages(file))  # a generator would end at its first error

    def detect_rgb(self, rgb: Pixels) -> list[Text]:
        """Take an RGB, RGBA or grey array, in 8 or 16 bits."""
        rgb = from_rgb(rgb)
        # The model's own threshold decides what is a page, so that the user's only filters.
        usual = self.network.settings.threshold
        texts = self._run(rgb, self.limits, min(self.threshold, usual))
        sure = [text for text in texts if text.score >= usual]
        scale = fitting_scale(rgb.shape[0], rgb.shape[1], *self.limits)
        if size := pages.page_size(rgb, sure, scale, self.page_side):
            texts = pages.combine(sure, self._run(rgb, (size, size), self.threshold), scale)
        return in_reading_order([text for text in texts if text.score >= self.threshold])

    def _run(self, rgb: Pixels, limits: tuple[int, int], threshold: float) -> list[Text]:
        resized = resize(rgb, *limits)
        scores, sides = self.network(resized)
        sizes = (resized.shape[1], resized.shape[0]), (rgb.shape[1], rgb.shape[0])
        return to_texts(scores, sides, threshold, *sizes, self.network.settings.band_order)


def _open_network(model: str | PathLike[str], device: str | None) -> Network:
    on_cpu = device in (None, "cpu")
    path = model_zoo.find(model) if on_cpu else model_zoo.find(model, model_zoo.WEIGHTS)
    if path.suffix.lower() == ".onnx":
        if not on_cpu:
            raise UserError(
                f"{path}: an exported model runs on the CPU; name its folder for {device}"
            )
        from .runtime.onnx_network import OnnxNetwork

        return OnnxNetwork(path)

    with needs_torch(f"{path}: running these weights"):
        from .engine.models import TorchNetwork, stored_config
    cfg = stored_config(path)
    cfg.MODEL.DEVICE = device or cfg.MODEL.DEVICE
    return TorchNetwork(cfg)
