"""PDF pages as training data."""

import numpy as np
import shapely

from projects_pbformer.data import load_dataset
from projects_pbformer.data.maps import line_map
from projects_pbformer.data.scene import Scene
from projects_pbformer.data.wear import worn
from tests.documents import typeset_pdf

ROWS = "".join(f"BT /F 12 Tf 20 {y} Td (Sum of it - 1 to pay) Tj ET " for y in (40, 90, 140))


def page(folder):
    (folder / "a.pdf").write_bytes(typeset_pdf(["", ROWS]))
    return Scene.of_record(load_dataset(str(folder))[1])


def test_a_worn_pages_labels_stay_on_its_ink(tmp_path):
    clean = page(tmp_path)
    assert (len(clean.texts), len(clean.lines), clean.exact_lines) == (21, 3, True)
    for seed in range(12):
        scene = worn(clean, np.random.default_rng(seed))
        y, x = np.indices(scene.photo.rgb.shape[:2]) + 0.5
        inside = shapely.contains_xy(shapely.union_all(shapely.polygons(scene.lines.rings)), x, y)
        dark = scene.photo.rgb[..., 1] < 0.8 * np.median(scene.photo.rgb)
        assert dark[inside].mean() > 0.1 > 2 * dark[~inside].mean()


def test_the_line_map_has_each_lines_middle_height_and_angle(tmp_path):
    turn = np.array([[np.cos(0.3), -np.sin(0.3), 100], [np.sin(0.3), np.cos(0.3), 0]])
    lines = page(tmp_path).lines.moved(turn)
    nearness, heights, angles = line_map(lines, lines[:0], 640)
    for top, bottom in lines.rails()[:, :, 5]:
        x, y = ((top + bottom) / 8).astype(int)
        assert nearness[y, x] > 0.9 > 0.1 > nearness[y + 6, x]
        assert np.allclose([heights[y, x], angles[y, x]], [np.hypot(*top - bottom), 0.3], 0.03)
