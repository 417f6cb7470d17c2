import json

import cv2
import numpy as np
import pytest

from projects_pbformer.characters import CharacterFinder, CharacterModel
from projects_pbformer.synth import bundled_fonts

# An alphabet that no font has: each tree's edges are its strokes.
TREES = {
    "tee": [[50, 0, 0], [0, 0, 1], [100, 0, 1], [50, 100, 1]],
    "vee": [[50, 100, 0], [0, 0, 1], [100, 0, 1]],
    "⌐": [[0, 0, 0], [100, 0, 1], [0, 100, 1]],
}


def draw(page, label, left, random):
    """Draw a sign in white, and return its parts' centres."""
    parts = np.array(TREES[label])
    centres = parts[:, :2] * (0.22, 0.3) + (left, 15) + random.normal(0, 0.7, (len(parts), 2))
    pixels = centres.round().astype(int).tolist()
    for centre, parent in zip(pixels[1:], parts[1:, 2], strict=True):
        cv2.line(page, centre, pixels[parent - 1], (255, 255, 255), 3, cv2.LINE_AA)
    return centres


@pytest.fixture
def alphabet(tmp_path):
    """Trees, labelled centres, and crops with only their labels."""
    random, records = np.random.default_rng(0), []
    trees = "\n".join(f'"{label}" = {parts}' for label, parts in TREES.items())
    (tmp_path / "trees.toml").write_text(trees, encoding="utf-8")
    for index, label in enumerate(list(TREES) * 3):
        page = np.zeros((60, 60, 3), np.uint8)
        centres = draw(page, label, 19, random)
        (tmp_path / "crops" / label).mkdir(parents=True, exist_ok=True)
        cv2.imencode(".png", page[8:52, 8:52])[1].tofile(tmp_path / f"crops/{label}/{index}.png")
        cv2.imwrite(tmp_path / f"{index}.png", page)
        box = [*centres.min(axis=0) - 2, *centres.max(axis=0) + 2]
        records.append(
            {"image": f"{index}.png", "label": label, "box": box, "parts": centres.tolist()}
        )
    (tmp_path / "centres.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_an_alphabet_of_ones_own_is_learned_from_centres(pbformer, alphabet):
    common = ["--trees", alphabet / "trees.toml", "--centres", alphabet / "centres.jsonl"]
    common += ["--rendered", 0, "--steps", 60]
    first, second = alphabet / "first.npz", alphabet / "second.npz"
    assert pbformer("characters", "train", *common, "--out", first).status == 0
    more = ["--start", first, "--crops", alphabet / "crops", "--out", second]
    assert pbformer("characters", "train", *common, *more).status == 0

    scored = pbformer(
        "characters", "score", "--model", second, "--crops", alphabet / "crops", "--json"
    )
    assert json.loads(scored.out) == {"crops": 1.0}
    page, word = np.zeros((60, 160, 3), np.uint8), ["vee", "⌐", "tee", "vee"]
    centres = [draw(page, x, 15 + 34 * i, np.random.default_rng(i)) for i, x in enumerate(word)]
    found = CharacterFinder(second)(page, np.array([[9, 9], [145, 9], [145, 51], [9, 51]]))
    assert [character.label for character in found] == word
    for character, true in zip(found, centres, strict=True):
        assert np.abs(np.mean(character.parts, axis=1) - true).max() < 7


def test_fonts_and_transcribed_words_train_the_same_model_twice(pbformer, tmp_path):
    assert pbformer("synth", "--out", tmp_path / "set", "--count", 2, "--size", 320).status == 0
    options = ["--font", bundled_fonts()[0], "--rendered", 20, "--words", tmp_path / "set"]
    for name in "ab":
        arguments = [*options, "--start", "latin", "--steps", 2, "--out", tmp_path / name]
        assert pbformer("characters", "train", *arguments).status == 0
    a, b = (CharacterModel.load(tmp_path / name).filters for name in "ab")
    assert np.array_equal(a, b)
    assert not np.array_equal(a, CharacterModel.load().filters)
    scored = pbformer("characters", "score", "--words", tmp_path / "set", "--json")
    assert json.loads(scored.out)["characters"] > 0.6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score", "nothing to score"),
        ("score --crops crops", "no tree is labelled 'tee'"),
        ("train --out trees.toml", "won't be written over"),
        ("train --out m.npz --crops crops", "no tree is labelled 'tee'"),
        ("train --out m.npz --font 0.png", "0.png"),
        ("train --out m.npz --trees trees.toml --rendered 0", "an example of: tee vee"),
        ("train --out m.npz --trees trees.toml --start latin", "other trees"),
    ],
)
def test_a_mistake_gets_one_line(pbformer, alphabet, monkeypatch, arguments, cause):
    monkeypatch.chdir(alphabet)
    outcome = pbformer("characters", *arguments.split())
    assert outcome.status == 1
    assert cause in outcome.err.splitlines()[-1]
    assert not (alphabet / "m.npz").exists()
