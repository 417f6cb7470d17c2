import json
from itertools import groupby

import numpy as np
import pytest
from PIL import Image

from projects_pbformer.labels import read_labels
from projects_pbformer.synth import Synthesizer, bundled_fonts

FONTS = {font.name: font for font in bundled_fonts()}


def test_the_output_folder_reads_back_as_what_was_rendered(pbformer, tmp_path):
    outcome = pbformer("synth", "--out", tmp_path, "--count", 6, "--size", "400x300", "--seed", 2)
    assert (outcome.status, outcome.err) == (0, "")
    labels = read_labels(tmp_path).require_intact()
    assert len(labels.images) == 6
    synthesizer = Synthesizer(size=(400, 300), seed=2)
    for index, image in enumerate(labels.images):
        sample = synthesizer.render(index)
        assert np.abs(np.asarray(Image.open(image.path), int) - sample.rgb).mean() < 5
        shapes = json.loads(image.path.with_suffix(".json").read_bytes())["shapes"]
        for label, shape, text in zip(image.labels, shapes, sample.texts, strict=True):
            assert label.text == text.text == "".join(c["label"] for c in shape["characters"])
            assert np.allclose(label.polygon, text.polygon, atol=0.01)
            assert np.allclose([c["points"] for c in shape["characters"]], text.boxes, atol=0.01)
        groups = groupby(image.labels, lambda label: label.group)
        lines = [(group, " ".join(word.text for word in words)) for group, words in groups]
        assert lines == list(enumerate(line.text for line in sample.lines))


def test_own_fonts_words_and_backgrounds(pbformer, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffЮля\r\n\r\n海\r\nЩи  Дом\r\n".encode())
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (90, 50), (200, 0, 0)).save(tmp_path / "photos" / "wall.PNG")
    outcome = pbformer(
        *("synth", "--out", tmp_path / "out", "--count", 6, "--size", 320),
        *("--fonts", FONTS["Arimo[wght].ttf"].parent, "--fonts", FONTS["Cinzel[wght].ttf"]),
        *("--words", tmp_path / "words.txt", "--backgrounds", tmp_path / "photos"),
    )
    assert outcome.status == 0
    assert "can't draw 1 of the entries, such as '海'" in outcome.err
    assert "Cinzel[wght].ttf: can draw none" in outcome.err
    images = read_labels(tmp_path / "out").images
    assert {label.text for image in images for label in image.labels} == {"Юля", "Щи", "Дом"}
    pixels = np.array([Image.open(image.path) for image in images])
    assert ((pixels[..., 0] > 150) & (pixels[..., 1:].max(-1) < 25)).mean(axis=(1, 2)).max() > 0.5


def test_a_folder_with_files_is_left_alone(pbformer, tmp_path):
    (tmp_path / "seed0_000000.jpg").write_text("mine")
    outcome = pbformer("synth", "--out", tmp_path)
    assert outcome.status == 1 and "not an empty folder" in outcome.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--fonts", b"no font", "not a TrueType or OpenType font"),
        ("--fonts", b"", "not a TrueType or OpenType font"),
        ("--fonts", None, "no such font file"),
        ("--words", "café".encode("utf-16"), "not UTF-8"),
        ("--words", b" \n", "holds no words"),
        ("--backgrounds", b"no photo", "not a readable"),
        ("--size", None, "WIDTHxHEIGHT"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(pbformer, tmp_path, option, content, cause):
    if content is not None:
        (tmp_path / "given").write_bytes(content)
    outcome = pbformer("synth", "--out", tmp_path / "out", option, tmp_path / "given")
    assert outcome.status == 1 and outcome.err.count("\n") == 1
    assert cause in outcome.err and "given" in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_size_past_the_limit_is_refused(pbformer, tmp_path):
    assert "64 to 4096" in pbformer("synth", "--out", tmp_path, "--size", 99999).err
