"""Small label sets on disk."""

import json

from PIL import Image

WORD = "42,31,182,31,182,60,42,60"
CORNERS = [[42, 31], [182, 31], [182, 60], [42, 60]]
# The same word as a viewer shows it, in a photo that is stored 200 wide and 100 high.
VIEWED = {
    1: ((200, 100), CORNERS),
    3: ((200, 100), [[158, 69], [18, 69], [18, 40], [158, 40]]),
    6: ((100, 200), [[69, 42], [69, 182], [40, 182], [40, 42]]),
}


def point_lists(folder, **files):
    folder.mkdir()
    for name, text in files.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


def photo(path, orientation=1):
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", (200, 100), "grey").save(path, exif=exif)


def record(image, *texts, orientation=1):
    """A line of `pbformer detect`, with the word as its one text unless it is given others."""
    (width, height), corners = VIEWED[orientation]
    texts = [{"score": 0.9, "polygon": corners} | text for text in texts or [{}]]
    return {
        "image": image,
        "width": width,
        "height": height,
        "orientation": orientation,
        "texts": texts,
    }


def json_lines(path, *records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path
