"""Finding the photos of a label set, and placing its labels on them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..errors import UserError
from ..images import IMAGE_SUFFIXES, photo_header
from .files import files_under, is_clutter
from .pairing import match_images
from .records import Defect, DefectKind, LabelledImage

# In the datasets' own layouts, the name of a label folder (or file) and that of its photos.
_LAYOUTS = (
    (r"txt_format|mat_format", "Images"),  # Total-Text
    (r"text_label_curve", "text_image"),  # CTW1500
    (r"ctw1500_train_labels", "train_images"),
    (r"gt_ctw1500", "test_images"),
    (r"ch4_training_localization_transcription_gt", "ch4_training_images"),  # ICDAR 2015
    (r"Challenge4_Test_Task1_GT", "ch4_test_images"),
    (r"(.+)_(gts?|labels)", r"\1_images"),  # DB, ArT
    (r"(train|val|test)(_.*)?", r"\1_images"),  # AdelaiDet and its successors
    (r"gts?|labels?|annotations?", "images"),
    (r"gts?|labels?|annotations?", "image"),
    (r"gts?|labels?|annotations?", "imgs"),
)


def find_photos(
    images: list[LabelledImage], folder: Path | None
) -> tuple[list[LabelledImage], list[Defect]]:
    """Give each image its photo, from ``folder`` or else from beside the labels.

    A reader's ``path`` is only a first guess. Labels without any photos are no defect, unless
    a folder was named.
    """
    if any(image.page for image in images):
        pages, defects = _in_their_files([image for image in images if image.page], folder)
        others = [image for image in images if not image.page]
        placed, more = find_photos(others, folder) if others else ([], [])
        return pages + placed, defects + more
    found, photos = _in_folder(images, folder) if folder else _beside_labels(images)
    if not found and not folder:
        return [replace(image, path=None) for image in images], []
    placed, defects = [], []
    for index, image in enumerate(images):
        if index in found:
            image = _place(image, found[index], defects)
        else:
            cause = f"found no photo for {image.name}, or more than one"
            defects.append(Defect(image.source, None, cause, DefectKind.NO_PHOTO))
            image = replace(image, path=None)
        placed.append(image)
    for photo in sorted(photos - set(found.values())):
        cause = "has no labels, so it is left out; a photo without text needs an empty record"
        defects.append(Defect(str(photo), None, cause, DefectKind.NO_LABELS))
    return placed, defects


def _in_their_files(
    pages: list[LabelledImage], folder: Path | None
) -> tuple[list[LabelledImage], list[Defect]]:
    """Pages of PDFs and TIFFs. A PDF that gave its own labels is already in place."""
    placed = []
    defects: list[Defect] = []
    for image in pages:
        if image.path and str(image.path) != image.source:
            below = PurePosixPath(image.name).parent / image.path.name
            files = [folder / below, folder / below.name] if folder else [image.path]
            if file := next(filter(Path.is_file, files), None):
                image = _place(image, file, defects)
            else:
                cause = f"found no {below.name} for {image.name}"
                defects += [Defect(image.source, None, cause, DefectKind.NO_PHOTO)] * bool(folder)
                image = replace(image, path=None)
        placed.append(image)
    return placed, defects


def _in_folder(images: list[LabelledImage], folder: Path) -> tuple[dict[int, Path], set[Path]]:
    if not folder.is_dir():
        raise UserError(f"{folder}: not a folder of photos")
    photos = files_under(folder, frozenset(IMAGE_SUFFIXES))
    names = [photo.relative_to(folder).as_posix() for photo in photos]
    matches = match_images(images, names)
    return {i: photos[j] for i, j in matches.items()}, set(photos)


def _beside_labels(images: list[LabelledImage]) -> tuple[dict[int, Path], set[Path]]:
    """Images whose labels lead to one folder are looked for together, in its likely places."""
    groups = defaultdict(list)
    for index, image in enumerate(images):
        guess = image.path and image.path.parent
        groups[guess, Path(image.source).parent, PurePosixPath(image.name).parent].append(index)
    found: dict[int, Path] = {}
    seen: set[Path] = set()
    for indices in groups.values():
        group = [replace(images[i], name=PurePosixPath(images[i].name).name) for i in indices]
        for folder in _likely_folders(images[indices[0]]):
            photos = _photos_in(folder)
            if matches := match_images(group, [photo.name for photo in photos]):
                found |= {indices[i]: photos[j] for i, j in matches.items()}
                seen.update(photos)
                break
    return found, seen


def _likely_folders(image: LabelledImage) -> Iterator[Path]:
    source = Path(os.path.abspath(image.source))  # noqa: PTH100, as resolve() would follow links
    stated = PurePosixPath(image.name).parent
    if image.path:
        yield image.path.parent
    yield source.parent / stated
    yield source.parent
    for path in (source.parent, source):
        for depth in range(1, min(4, len(path.parts))):
            above, (part, *below) = path.parts[:-depth], path.parts[-depth:]
            for pattern, photos in _LAYOUTS:
                if match := re.fullmatch(pattern, Path(part).stem, re.IGNORECASE):
                    yield Path(*above, match.expand(photos), *below)
                    yield Path(*above, match.expand(photos), stated)
    for base in (source.parent / "images", source.parent / "imgs", source.parent.parent):
        if stated.parts or base != source.parent.parent:
            yield base / stated


def _photos_in(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208
    except (OSError, ValueError):
        return []
    photos = (Path(name) for name in names)
    return [folder / p for p in photos if p.suffix.lower() in IMAGE_SUFFIXES and not is_clutter(p)]


def _place(image: LabelledImage, photo: Path, defects: list[Defect]) -> LabelledImage:
    """Read a photo's header. A size in the label file must be the viewed or the stored one."""
    try:
        width, height, orientation = photo_header(photo, image.page)
    except UserError as error:
        cause = str(error).removeprefix(f"{photo}: ")
        defects.append(Defect(str(photo), None, cause, DefectKind.NO_PHOTO))
        return replace(image, path=None)
    size = width, height
    if image.in_pixels and image.size not in (None, size, size[::-1] if orientation > 4 else size):
        stated = "{} x {}".format(*image.size or ())
        cause = f"the labels are for a photo of {stated}, but {photo} is {width} x {height}"
        defects.append(Defect(image.source, None, cause, DefectKind.BROKEN))
        image = replace(image, size=None)
    return replace(image.on_photo(size, orientation), path=photo)
