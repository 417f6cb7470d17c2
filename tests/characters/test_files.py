import json
import string
import zipfile

import numpy as np
import pytest
from PIL import Image

from projects_pbformer.characters import CharacterModel
from projects_pbformer.characters.samples import read_centres, read_crops
from projects_pbformer.characters.trees import read_trees
from projects_pbformer.errors import UserError


def test_the_shipped_model_has_a_tree_for_each_letter_and_digit():
    trees = read_trees()
    assert set(trees) == set(string.ascii_letters + string.digits)
    assert CharacterModel.load().has_trees(trees)


def test_a_model_survives_its_file(tmp_path):
    model = CharacterModel.load().only(np.array([12, 3]))
    model.save(tmp_path / "model")
    loaded = CharacterModel.load(tmp_path / "model")
    assert loaded.labels.tolist() == ["C", "3"]
    assert all(np.array_equal(a, getattr(loaded, name)) for name, a in model._arrays().items())


def test_other_files_are_refused(tmp_path):
    np.savez(tmp_path / "later.npz", version=2)
    np.savez(tmp_path / "other.npz", weights=[1])
    (tmp_path / "text.npz").write_text("hello")
    causes = {"later": "later release", "other": "not a", "text": "not a", "absent": "No such"}
    for name, cause in causes.items():
        with pytest.raises(UserError, match=f"{name}.npz: .*{cause}"):
            CharacterModel.load(tmp_path / f"{name}.npz")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no trees"),
        ("T = [[1, 2", "not TOML"),
        ("T = [[50, 50]]", "x, y, parent"),
        ("T = []", "x, y, parent"),
        ("[T]\nparts = 1", "x, y, parent"),
        ("T = [[50, 50, 1]]", "root's parent"),
        ("T = [[50, 50, 0], [0, 0, 2]]", "earlier part"),
        ("T = [[150, 50, 0]]", "percentages"),
    ],
)
def test_a_wrong_tree_is_named(tmp_path, text, cause):
    (tmp_path / "trees.toml").write_text(text)
    with pytest.raises(UserError, match=f"trees.toml: .*{cause}"):
        read_trees(tmp_path / "trees.toml")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"label": "?"}, "no tree"),
        ({"box": [9, 9, 1, 1]}, "a box is"),
        ({"parts": [[1, 1]]}, "has 3 parts"),
        ({"parts": [[5, 15], [5, 2], [500, 28]]}, "far outside"),
        ({"line": [30, 0]}, "a line is"),
        ({"image": None}, "has no 'image'"),
    ],
)
def test_wrong_centres_are_named_by_line(tmp_path, change, cause):
    good = {"image": "a.png", "label": "I", "box": [0, 0, 9, 30], "parts": [[5, 9]] * 3}
    bad = {key: value for key, value in (good | change).items() if value is not None}
    path = tmp_path / "centres.jsonl"
    path.write_bytes(f"\ufeff{json.dumps(good)}\r\n\r\n{json.dumps(bad)}".encode())
    with pytest.raises(UserError, match=f"centres.jsonl:3: .*{cause}"):
        read_centres(path, read_trees())


def test_crops_come_from_a_folder_or_from_one_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in ("train/A/1.png", "train/B/1.JPG", "train/B/.hidden.png", "test/C/1.png"):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("L", (9, 12)).save(tmp_path / name)
            archive.write(tmp_path / name, name)
    for path in (tmp_path / "train", tmp_path / "set.zip" / "train"):
        assert [(c.label, c.rgb.shape) for c in read_crops(path, "AB")] == [
            (x, (12, 9, 3)) for x in "AB"
        ]
    for path in (tmp_path / "set.zip", tmp_path / "absent"):  # never both splits at once
        with pytest.raises(UserError, match="no crops"):
            read_crops(path, "AB")
