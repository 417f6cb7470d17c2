"""The exceptions that the command line reports in one line."""

from collections.abc import Iterator
from contextlib import contextmanager

_TRAINING_MODULES = (
    *("detectron2", "fvcore", "torch"),
    *("onnx", "onnxscript", "scipy", "tensorboard", "timm"),
)


class UserError(Exception):
    """Input that can't be used. The message is one line that names the file and the cause."""


class Interrupted(Exception):
    """A signal stopped a training run, and its checkpoint is saved."""

    def __init__(self, signal_number: int, message: str) -> None:
        super().__init__(message)
        self.status = 128 + signal_number


@contextmanager
def needs_torch(purpose: str) -> Iterator[None]:
    """Wrap imports of the training side, so that a plain pip install says what it lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        missing = str(error.name).split(".")[0]
        if missing not in _TRAINING_MODULES:
            raise
        raise UserError(
            f"{purpose} needs {missing}, which isn't installed: run `make setup` in a clone of "
            "the project, or `pip install '.[train]'` there if you have torch and Detectron2"
        ) from None
