from collections import Counter
from itertools import islice

import numpy as np
import pytest
import shapely
from PIL import Image

from projects_pbformer import UserError
from projects_pbformer.data import TrainingMapper, build_train_loader, training_splits
from projects_pbformer.data.conventions import as_on_signs
from projects_pbformer.data.scene import Scene
from projects_pbformer.data.strips import strip_inputs
from projects_pbformer.legacy.strips import Column
from projects_pbformer.synth import bundled_fonts
from projects_pbformer.synth.typography.curves import Arc, Straight
from projects_pbformer.synth.typography.lettering import Row
from projects_pbformer.synth.typography.typeface import typeface
from tests.models import FULL, tiny_config, write_dataset


def test_sources_are_drawn_by_their_weights_and_not_their_sizes(tmp_path):
    sources = str(write_dataset(tmp_path / "few", 1)), str(write_dataset(tmp_path / "many", 9))
    cfg = tiny_config(DATASETS__TRAIN=sources, DATASETS__WEIGHTS=(3, 1), DATASETS__HOLD_OUT=0.0)
    batches = islice(build_train_loader(cfg, training_splits(cfg)[0], [0]), 500)
    few = Counter(x["file_name"].startswith(sources[0]) for batch in batches for x in batch)
    assert few[True] / few.total() == pytest.approx(0.75, abs=0.05)


def test_a_source_of_lines_teaches_lines_and_no_merged_words(tmp_path):
    Image.new("RGB", (200, 100)).save(tmp_path / "img_1.png")
    rows = "10,10,190,10,190,30,10,30,ICED TEA\n10,60,70,60,70,80,10,80,12.50\n"
    (tmp_path / "gt_img_1.txt").write_text(rows)
    names = (str(tmp_path),)
    (record,), _ = training_splits(tiny_config(DATASETS__TRAIN=names, DATASETS__LINES=names))
    scene = Scene.of_record(record)
    assert (scene.texts.ignored.tolist(), len(scene.lines)) == ([True, False], 2)

    rng = np.random.default_rng(0)
    columns = np.concatenate([strip_inputs(scene, 8, rng)["gt_columns"] for _ in range(10)])
    seen = set(map(tuple, columns[..., [Column.SCORE, Column.IN_LINE]].reshape(-1, 2).tolist()))
    assert {(-1, 1), (1, 1), (0, 0)} <= seen  # a line's columns, a word's, and those beside them


def test_text_too_thin_to_outline_still_teaches_where_to_zoom(tiny_dataset):
    crops = {"INPUT__CROPS__ZOOM": (0.15, 0.15), "INPUT__CROPS__DISTANT": 1.0}
    cfg = tiny_config(FULL, DATASETS__TRAIN=(str(tiny_dataset),), **crops)
    mapper, record = TrainingMapper(cfg), training_splits(cfg)[0][0]
    crops = [mapper(record, rng=np.random.default_rng(seed)) for seed in range(20)]
    assert any(len(x["instances"]) < 2 and 0 < x["line_map"][1].max() < 5 for x in crops)


@pytest.mark.parametrize("other", ["DATASETS__VAL", "DATASETS__TEST"])
def test_a_training_copy_of_a_scored_photo_is_left_out(tmp_path, caplog, other):
    train = write_dataset(tmp_path / "train")
    copies = write_dataset(tmp_path / "copies", 1)
    (copies / "photo0.png").write_bytes((train / "photo2.png").read_bytes())
    cfg = tiny_config(DATASETS__TRAIN=(str(train),), **{other: (str(copies),)})
    kept = [record["file_name"] for split in training_splits(cfg) for record in split]
    assert [str(train / f"photo{n}.png") in kept for n in range(4)] == [True, True, False, True]
    assert f"1 of DATASETS.TRAIN's photos left out: {train / 'photo2.png'} is in" in caplog.text


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"DATASETS__WEIGHTS": (1, 2)}, "one positive number"),
        ({"DATASETS__LINES": ("x",)}, "has x"),
    ],
)
def test_weights_and_lines_must_name_the_sources(tiny_dataset, changes, cause):
    with pytest.raises(UserError, match=cause):
        training_splits(tiny_config(DATASETS__TRAIN=(str(tiny_dataset),), **changes))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("061)724-5245", "061 724 5245"),
        ("AC/DC", "AC DC"),
        ("-7.60", "-7.60"),
        ("(it's)", "(it's)"),
    ],
)
@pytest.mark.parametrize("curve", [Straight(), Arc(4)])
def test_a_word_on_a_sign_ends_at_a_hyphen_and_still_holds_its_letters(text, parts, curve):
    whole = Row([typeface(bundled_fonts()[0]).shape(text)]).along(curve).words
    words = list(as_on_signs(whole))
    assert [word.text for word in words] == parts.split()
    for word in words:
        inside = shapely.contains_xy(shapely.Polygon(word.polygon), *whole[0].boxes.mean(axis=1).T)
        assert "".join(np.array(whole[0].letters)[inside]) == word.text
