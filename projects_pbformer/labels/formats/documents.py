"""Checked access to JSON documents, which may hold anything anywhere."""

from collections.abc import Callable, Iterator
from typing import Any

from ..files import BadRecord, LabelFile
from .base import numbers, quote

_KINDS = {list: "a list", str: "a string", object: "a value"}
_FLAGS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


def has(record: Any, *keys: str) -> bool:
    return isinstance(record, dict) and all(key in record for key in keys)


def required(record: Any, key: str, kind: type = object) -> Any:
    if not has(record, key):
        raise BadRecord(f'"{key}" is missing from {quote(record)}')
    if not isinstance(record[key], kind):
        raise BadRecord(f'"{key}" should be {_KINDS[kind]}, not {quote(record[key])}')
    return record[key]


def text(record: dict[str, Any], key: str) -> str:
    """A transcription. Tools write one of digits as a number."""
    return "" if record.get(key) is None else str(record[key]).strip()


def flag(record: dict[str, Any], key: str) -> bool:
    value = _FLAGS.get(str(record.get(key) or False).lower())
    if value is None:
        raise BadRecord(f'"{key}" should be true or false, not {quote(record[key])}')
    return value


def number(record: dict[str, Any], key: str) -> float | None:
    if record.get(key) is None:
        return None
    value = numbers(record[key])
    if value.ndim:
        raise BadRecord(f'"{key}" should be one number, not {quote(record[key])}')
    return float(value)


def whole(record: dict[str, Any], key: str) -> int | None:
    value = None if record.get(key) == "" else number(record, key)
    if value is not None and not value.is_integer():
        raise BadRecord(f'"{key}" should be a whole number, not {quote(record[key])}')
    return None if value is None else int(value)


def size(record: dict[str, Any], width: str, height: str) -> tuple[int, int] | None:
    across, down = (round(number(record, key) or 0) for key in (width, height))
    return (across, down) if across > 0 and down > 0 else None


def each[T](
    file: LabelFile, items: list[Any], read: Callable[[Any], T], place: str, line: int | None = None
) -> Iterator[T]:
    """Read a list's objects. A bad one is reported by its place, as ``annotations[7]``."""
    for index, item in enumerate(items):
        with file.record(line, f"{place}[{index}]"):
            if not isinstance(item, dict):
                raise BadRecord(f"expected an object, found {quote(item)}")
            yield read(item)
