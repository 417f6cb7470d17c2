"""The part of MATLAB's level 5 files that labels need: cells, strings and real arrays.

SciPy's ``loadmat`` is not used, because one wrong byte in a file can make it end the process.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..files import BadRecord

MAX_VARIABLE_BYTES = 2**24

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15  # types of elements
_NUMBERS = {1: "i1", 2: "u1", 3: "<i2", 4: "<u2", 5: "<i4", 6: "<u4", 7: "<f4", 9: "<f8", 12: "<i8"}
_ENCODINGS = {2: "latin-1", 4: "utf-16-le", 16: "utf-8", 17: "utf-16-le", 18: "utf-32-le"}
_CELL, _CHAR, _NUMERIC = 1, 4, range(6, 16)  # classes of arrays


def variables(data: bytes) -> dict[str, Any]:
    """A cell array becomes a list of rows, and a numeric one a flat list. Others become None."""
    if data[_HEADER - 4 : _HEADER] != b"\x00\x01IM":
        raise BadRecord("not a readable MATLAB file; save it with -v7")
    try:
        return dict(_array(element) for element in _elements(memoryview(data)[_HEADER:]))
    except (ValueError, LookupError, RecursionError, struct.error, zlib.error):
        raise BadRecord("a damaged or truncated MATLAB file") from None


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The type and the content of each element in turn."""
    while data:
        kind, size = struct.unpack_from("<II", data)
        start, end = 8, 8 + size + -size % 8
        if kind >> 16:  # a small element packs its size and content into the tag
            kind, size, start, end = kind & 0xFFFF, kind >> 16, 4, 8
        content = data[start:end][:size]
        if len(content) != size:
            raise ValueError
        if kind == _COMPRESSED:
            yield from _elements(_unpack(content))
        else:
            yield kind, content
        data = data[start + size if kind == _COMPRESSED else end :]


def _unpack(content: memoryview) -> memoryview:
    stream = zlib.decompressobj()
    data = stream.decompress(content, MAX_VARIABLE_BYTES)
    if not stream.eof:
        raise BadRecord(f"a variable is cut short, or over {MAX_VARIABLE_BYTES >> 20} MiB")
    return memoryview(data)


def _array(element: tuple[int, memoryview]) -> tuple[str, Any]:
    kind, content = element
    if kind != _MATRIX:
        raise ValueError
    if not content:
        return "", []
    (_, flags), (_, shape), (_, spelt), *parts = _elements(content)
    name, (rows, *others) = str(spelt, "latin-1"), np.frombuffer(shape, "<i4").tolist()
    if flags[0] == _CELL:
        cells = [_array(part)[1] for part in parts]  # column by column
        if len(cells) != np.prod([rows, *others]):
            raise ValueError
        return name, [cells[row::rows] for row in range(min(rows, len(cells)))]
    if flags[0] == _CHAR:
        return name, "".join(str(part, _ENCODINGS[kind]) for kind, part in parts)
    if flags[0] in _NUMERIC:
        return name, np.frombuffer(parts[0][1], _NUMBERS[parts[0][0]]).tolist()
    return name, None
