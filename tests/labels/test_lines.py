import numpy as np
import pytest

from projects_pbformer.errors import UserError
from projects_pbformer.geometry import iou
from projects_pbformer.labels import Label, join_groups, pair_by_name, read_detections, read_labels
from tests.labels.samples import BLUR, CORNER, WORD, dumps, labelme, write


def box(left, right, **fields):
    return Label(np.array([[left, 0], [right, 0], [right, 20], [left, 20]], float), **fields)


def arc(start, stop):
    turn = np.exp(1j * np.radians(np.linspace(start, stop, 40)))
    ring = np.concatenate([120 * turn, 100 * turn[::-1]])
    return np.stack([ring.real, ring.imag], axis=1)


def detected(*lines, **more):
    texts = [{"polygon": points} for points in (WORD, BLUR, CORNER)]
    listed = [{"polygon": WORD, "words": words} for words in lines]
    return dumps({"image": "scan.pdf", "texts": texts, "lines": listed} | more) + "\n"


def test_labelme_gives_groups(tmp_path):
    shapes = [{"points": WORD, "group_id": group} for group in (0, None, 7)]
    (image,) = read_labels(write(tmp_path / "1.json", labelme(*shapes))).images
    assert [label.group for label in image.labels] == [0, None, 7]


def test_our_detections_give_groups_and_their_pages_stay_apart(tmp_path):
    path = write(tmp_path / "a.jsonl", detected([2, 0], [1], page=1) + detected([0, 1, 2], page=2))
    for read in (read_labels, read_detections):
        groups = {i.name: [w.group for w in i.labels] for i in read(path).require_intact().images}
        assert groups == {"scan.pdf#1": [0, 1, 0], "scan.pdf#2": [0, 0, 0]}


def test_the_corrected_picture_of_a_page_pairs_with_that_page(tmp_path):
    for page in (1, 2):
        origin = {"pbformerSource": {"path": "../../scan.pdf", "page": page}}
        document = {"imagePath": f"00{page}.png", "shapes": []} | origin
        write(tmp_path / f"labels/scan.pdf_pages/00{page}.json", dumps(document))
    found = read_detections(write(tmp_path / "a.jsonl", detected(page=2) + detected(page=1)))
    pairs = pair_by_name(read_labels(tmp_path / "labels").images, found.images).pairs
    assert [(a.name, b.name) for a, b in pairs] == [("001", "scan.pdf#1"), ("002", "scan.pdf#2")]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [([[3]], "3 is no index"), ([[-1]], "-1 is no index"), ([[0], [0]], "in another line")],
)
def test_a_line_with_the_wrong_words_is_broken(tmp_path, lines, cause):
    with pytest.raises(UserError, match=cause):
        read_detections(write(tmp_path / "a.jsonl", detected(*lines))).require_intact()


def test_words_in_any_order_join_to_the_box_around_them():
    loose = box(300, 340)
    words = [box(0, 50, group=0), loose, box(150, 200, group=0), box(90, 94, group=0)]
    line, other = join_groups(words)
    assert sorted(line.polygon.tolist()) == sorted(box(0, 200).polygon.tolist())
    assert other is loose


def test_a_joined_arch_stays_hollow():
    (line,) = join_groups([Label(arc(a, b), group=1) for a, b in [(0, 85), (95, 180)]])
    assert iou(line.polygon, arc(0, 180)) > 0.97


def test_a_line_is_ignored_only_if_all_its_words_are():
    ignored = [(1, True), (1, False), (2, True), (2, True)]
    words = [box(50 * n, 50 * n + 40, group=g, ignored=i) for n, (g, i) in enumerate(ignored)]
    assert [line.ignored for line in join_groups(words)] == [False, True]


def test_words_without_area_dont_stop_the_joining():
    dot = Label(np.array([[5.0, 5.0]]), group=1)
    assert join_groups([dot, dot])[0].degenerate
    assert iou(join_groups([dot, box(0, 9, group=1)])[0].polygon, box(0, 9).polygon) == 1
