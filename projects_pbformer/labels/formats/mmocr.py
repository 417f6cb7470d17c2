"""MMOCR 1.x: ``{"data_list": [{"img_path", "instances": [{"polygon", "ignore", "text"}]}]}``."""

from collections.abc import Iterator
from typing import Any

from ..files import LabelFile
from ..records import Label, LabelledImage
from .base import Format, box, each_file, image_in, polygon
from .documents import each, flag, has, required, size, text


def _label(record: dict[str, Any]) -> Label:
    only_box = "bbox" in record and not record.get("polygon")
    points = box(record["bbox"]) if only_box else polygon(required(record, "polygon"))
    return Label(points, text(record, "text"), flag(record, "ignore"))


def _read(file: LabelFile) -> Iterator[LabelledImage]:
    def image(record: dict[str, Any]) -> LabelledImage:
        name = required(record, "img_path", str)
        labels = each(file, required(record, "instances", list), _label, f"{name}: instances")
        return image_in(file, name, labels, size=size(record, "width", "height"))

    return each(file, required(file.json, "data_list", list), image, "data_list")


MMOCR = Format("mmocr", (".json",), lambda file: has(file.json, "data_list"), each_file(_read))
