"""Runs that write into one folder at the same time, and names that tempt a second file."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from projects_pbformer import Page
from projects_pbformer.images import read_photo
from projects_pbformer.jobs.inputs import Source
from projects_pbformer.jobs.labelme import LabelMeFolder
from projects_pbformer.jobs.outputs import CropFolder, DrawingFolder
from projects_pbformer.labels import read_labels


def photo(path, grey=0):
    path.parent.mkdir(exist_ok=True)
    rgb = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
    rgb[0, 0] = grey
    Image.fromarray(rgb).save(path)
    return Source(path, Path(path.name)), rgb


@pytest.mark.parametrize("kind", ["drawn", "crops", "labelme"])
def test_runs_at_the_same_time_keep_each_others_files(tmp_path, kind):
    out = tmp_path / "out"
    photos = [photo(tmp_path / f"camera{grey}/x.png", grey) for grey in range(8)]
    runs = [
        {
            "drawn": lambda: DrawingFolder(out, []).save,
            "crops": lambda: lambda s, rgb, run=CropFolder(out, []): run.save(s, [rgb]),  # noqa: B008
            "labelme": lambda: lambda s, rgb, run=LabelMeFolder(out): run.save(s, rgb, Page()),  # noqa: B008
        }[kind]()
        for _ in photos
    ]
    with ThreadPoolExecutor(len(runs)) as pool:
        list(pool.map(lambda save, given: save(*given), runs, photos))
    files = [out / json.loads(file.read_bytes())["imagePath"] for file in out.glob("*.json")]
    greys = sorted(read_photo(file).rgb[0, 0, 0] for file in files or out.glob("*.png"))
    assert greys == list(range(8))


@pytest.mark.parametrize("name", ["x.png", "back\\slash.png"])
def test_a_photo_gets_one_labelme_file_from_any_runs(tmp_path, name):
    source, rgb = photo(tmp_path / "photos" / name)
    out = tmp_path / "out"
    for run in [LabelMeFolder(out), LabelMeFolder(out)]:
        run.save(source, rgb, Page())
    LabelMeFolder(out).save(source, rgb, Page())
    (image,) = read_labels(out).images
    assert image.path.samefile(source.path)
