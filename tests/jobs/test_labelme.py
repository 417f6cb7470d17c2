import pytest

from projects_pbformer.geometry import Band, four_sides, iou, join_sides
from projects_pbformer.jobs.labelme import editable_outline
from tests.runtime.shapes import arc, box, rotated


@pytest.mark.parametrize("scale", [0.1, 1, 20])
@pytest.mark.parametrize(
    ("polygon", "most"),
    [
        (rotated(box(0, 0, 300, 50), 20), 4),
        (arc((0, 0), 200, 260, -30, 30), 10),
        (arc((0, 0), 200, 240, -70, 70), 16),
    ],
)
def test_a_band_needs_few_points(polygon, most, scale):
    outline = join_sides(Band.fit(four_sides(polygon * scale)).sample())
    editable = editable_outline(outline)
    assert len(editable) <= most
    assert iou(editable, outline) > 0.88
