"""Total-Text's MATLAB files: a cell array with the row ``'x:', X, 'y:', Y, text, orientation``."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np

from ..files import BadRecord, LabelFile
from ..records import Label
from .base import Format, file_per_photo
from .total_text import word

_KEYS = ("polygt", "gt")


def _table(file: LabelFile) -> Any:
    from scipy.io import loadmat  # slow to import, and no other format needs it

    stream = BytesIO(file.load())
    try:
        with warnings.catch_warnings(action="ignore"):
            variables = loadmat(stream, variable_names=_KEYS)
    except NotImplementedError:
        raise BadRecord("a MATLAB 7.3 file; save it with -v7") from None
    except Exception as error:  # SciPy has no one exception for a damaged file
        raise BadRecord(f"not a readable MATLAB file ({error})") from None
    table = next((variables[key] for key in _KEYS if key in variables), None)
    if not isinstance(table, np.ndarray):
        raise BadRecord("has no array called polygt or gt")
    if table.size and (table.dtype != object or table.ndim != 2 or table.shape[1] < 5):
        raise BadRecord(f"expected a cell array of 6 columns, found the shape {table.shape}")
    return table if table.size else []


def _read(file: LabelFile) -> Iterator[Label]:
    for number, (_, xs, _, ys, text, *_) in enumerate(_table(file), 1):
        with file.record(number):
            yield word(xs, ys, "".join(map(str, np.ravel(text))), number)


def _recognises(file: LabelFile) -> bool:
    return file.suffix == ".mat"


TOTAL_TEXT_MAT = Format("total-text-mat", (".mat",), _recognises, file_per_photo(_read))
