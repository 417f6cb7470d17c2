"""The same two texts in every format, and ways to put files and photos on disk."""

import json
import zipfile
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.io import savemat

WORD = [[10, 20], [70, 20], [70, 40], [10, 40]]
BLUR = [[5, 50], [25, 50], [25, 58], [5, 58]]
CORNER = [[8, 8], [40, 8], [40, 24], [8, 24]]  # off centre, so that every turn moves it
TEXT = "Café, 路上"
LINE = [[10 + 10 * i, 20 + i] for i in range(7)] + [[70 - 10 * i, 46 - i] for i in range(7)]
BOTH = [(WORD, TEXT, False), (BLUR, "###", True)]


class Sample(NamedTuple):
    file: str
    content: str | bytes
    labels: list  # of (polygon, text, ignored)
    name: str = "img_1"


def flat(points):
    return np.ravel(points).tolist()


def commas(points):
    return ",".join(map(str, flat(points)))


def dumps(document):
    return json.dumps(document, ensure_ascii=False)


def matlab(key="polygt", **options):
    table = np.empty((2, 6), object)
    for row, (points, text) in zip(table, [(WORD, TEXT), (BLUR, "#")], strict=True):
        xs, ys = np.array(points, np.int16).T
        row[:] = "x:", xs, "y:", ys, text, "h"
    stream = BytesIO()
    savemat(stream, {key: table}, **options)
    return b"MATLAB 5.0 MAT-file".ljust(116) + stream.getvalue()[116:]  # without today's date


def coco(*annotations, **image):
    images = [{"id": 7, "file_name": "img_1.jpg", **image}]
    return dumps({"images": images, "annotations": [{"image_id": 7, **a} for a in annotations]})


def labelme(*shapes, photo="img_1.jpg"):
    return dumps({"version": "5.4.1", "imagePath": photo, "shapes": shapes})


def region(id, points, size=(80, 60), **value):
    """One of Label Studio's results. Without points, ``value`` has the shape."""
    percent = np.multiply(points or [[0, 0]], 100) / size
    percent = percent if (percent % 1).any() else percent.astype(int)
    shape = {"points": percent.tolist()} if points else {}
    return {"id": id, "original_width": size[0], "original_height": size[1], "value": shape | value}


def task(*results, photo="img_1.jpg", **more):
    return {"id": 1, "data": {"ocr": photo}, "annotations": [{"result": results}]} | more


SAMPLES = {
    "total-text": Sample(
        "poly_gt_img_1.txt",
        f"x: [[10 70 70 10]], y: [[20 20 40 40]], ornt: [u'h'], transcriptions: [u'{TEXT}']\n"
        "x: [[ 5 25\n  25  5]], y: [[50 50 58 58]], ornt: [u'#'], transcriptions: [u'#']\n",
        [(WORD, TEXT, False), (BLUR, "#", True)],
    ),
    "total-text-mat": Sample(
        "poly_gt_img_1.mat", matlab(), [(WORD, TEXT, False), (BLUR, "#", True)]
    ),
    "ctw1500": Sample(
        "img_1.txt", f"10,20,70,46,{commas(np.subtract(LINE, [10, 20]))}\n", [(LINE, "", False)]
    ),
    "ctw1500-xml": Sample(
        "img_1.xml",
        f'<Annotataions>\n<image file="img_1.jpg">\n<box>\n<label>\n {TEXT}\n</label>\n'
        f'<segs>\n {commas(LINE)}\n</segs>\n<pts x="1" y="2" />\n</box>\n</image>\n</Annotataions>',
        [(LINE, TEXT, False)],
    ),
    "points": Sample("gt_img_1.txt", f"{commas(WORD)},{TEXT}\n{commas(BLUR)},###\n", BOTH),
    "mlt": Sample("gt_img_1.txt", f"{commas(WORD)},Mixed,{TEXT}\n{commas(BLUR)},None,###\n", BOTH),
    "msra-td500": Sample(
        "img_1.gt",
        "0 0 10 20 60 20 0.0\n1 1 5 50 20 8 0.0\n",
        [(WORD, "", False), (BLUR, "", True)],
    ),
    "art": Sample(
        "labels.json",
        dumps(
            {"img_1": [{"points": p, "transcription": t, "illegibility": i} for p, t, i in BOTH]}
        ),
        BOTH,
    ),
    "coco": Sample(
        "train.json",
        coco(*({"segmentation": [flat(p)], "text": t, "iscrowd": int(i)} for p, t, i in BOTH)),
        BOTH,
    ),
    "coco-results": Sample(
        "results.json",
        dumps([{"image_id": 7, "segmentation": [flat(WORD)], "score": 0.75}]),
        [(WORD, "", False)],
        name="7",
    ),
    "mmocr": Sample(
        "train.json",
        dumps(
            {
                "data_list": [
                    {
                        "img_path": "img_1.jpg",
                        "instances": [
                            {"polygon": flat(p), "text": t, "ignore": i} for p, t, i in BOTH
                        ],
                    }
                ]
            }
        ),
        BOTH,
    ),
    "paddleocr": Sample(
        "Label.txt",
        "img_1.jpg\t" + dumps([{"transcription": t, "points": p} for p, t, _ in BOTH]) + "\n",
        BOTH,
    ),
    "labelme": Sample(
        "img_1.json",
        labelme(
            {"label": TEXT, "shape_type": "polygon", "points": WORD},
            {"label": "###", "shape_type": "rectangle", "points": [BLUR[2], BLUR[0]]},
        ),
        BOTH,
    ),
    "label-studio": Sample(
        "project-1.json",
        dumps(
            [
                task(
                    *(
                        region(t, p, (100, 100), **v)
                        for p, t, _ in BOTH
                        for v in ({}, {"text": [t]})
                    )
                )
            ]
        ),
        BOTH,
    ),
    "pbformer": Sample(
        "found.jsonl",
        '{"image": "img_1.jpg", "width": 80, "height": 60, "orientation": 1, "texts": '
        + dumps([{"score": 0.75, "polygon": WORD, "text": TEXT}])
        + "}\n",
        [(WORD, TEXT, False)],
    ),
}
TEXT_FORMATS = [name for name, sample in SAMPLES.items() if isinstance(sample.content, str)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_sample(folder, format):
    return write(folder / SAMPLES[format].file, SAMPLES[format].content)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def write_photo(path, orientation=1):
    """80 x 60 stored pixels: black, and white where CORNER lies on them."""
    image, exif = Image.new("RGB", (80, 60)), Image.Exif()
    image.paste("white", (*CORNER[0], *CORNER[2]))
    exif[274] = orientation
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif)
    return path


def contents(image):
    return [(label.polygon.round(6).tolist(), label.text, label.ignored) for label in image.labels]


def kinds(label_set):
    return [str(defect.kind) for defect in label_set.defects]
