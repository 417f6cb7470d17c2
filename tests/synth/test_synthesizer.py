import os
import pickle
import subprocess
import sys
from importlib.metadata import metadata

import numpy as np
import pytest
import shapely

from projects_pbformer.errors import UserError
from projects_pbformer.synth import Synthesizer, bundled_fonts
from projects_pbformer.synth.colours import LUMA
from projects_pbformer.synth.typography.typeface import typeface

FONTS = {font.name: font for font in bundled_fonts()}
LATIN_ONLY, WITH_GREEK = FONTS["PermanentMarker-Regular.ttf"], FONTS["Arimo[wght].ttf"]


@pytest.fixture(scope="module")
def samples():
    synthesizer = Synthesizer(size=(480, 320))
    return [synthesizer.render(index) for index in range(80)]


def test_a_seed_and_an_index_give_one_picture_in_any_process():
    synthesizer = Synthesizer(size=(320, 320), seed=3)
    here = [synthesizer.render(index) for index in range(5)]
    script = (
        "import pickle, sys; synthesizer = pickle.load(sys.stdin.buffer);"
        "pickle.dump(synthesizer.render(4), sys.stdout.buffer)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps(synthesizer),
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    there = pickle.loads(output)
    assert np.array_equal(there.rgb, here[4].rgb)
    assert [t.polygon.tolist() for t in there.texts] == [t.polygon.tolist() for t in here[4].texts]
    assert not np.array_equal(here[4].rgb, here[3].rgb)
    assert not np.array_equal(here[4].rgb, Synthesizer(size=(320, 320), seed=4).render(4).rgb)


def test_labels_lie_inside_and_spell_their_text(samples):
    for sample in samples:
        assert sample.rgb.shape == (320, 480, 3) and sample.rgb.dtype == np.uint8
        for text, label in zip(sample.texts, sample.labels, strict=True):
            assert shapely.box(0, 0, 480, 320).contains(shapely.Polygon(label.polygon))
            assert "".join(character.label for character in text.characters) == label.text


def test_pictures_range_from_empty_to_dense_and_words_from_tiny_to_large(samples):
    counts = [len(sample.texts) for sample in samples]
    assert min(counts) == 0 and 50 < max(counts) <= 150
    outlines = [text.polygon for sample in samples for text in sample.texts]
    heights = [np.linalg.norm(outline[0] - outline[-1]) for outline in outlines]
    assert min(heights) < 10 and max(heights) > 100
    assert sum(len(outline) > 4 for outline in outlines) > 100


def test_every_word_stands_out(samples):
    for sample in samples:
        luma = sample.rgb @ LUMA
        for text in sample.texts:
            (left, top), (right, bottom) = text.polygon.min(0), text.polygon.max(0)
            y, x = np.mgrid[int(top) : int(bottom), int(left) : int(right)]
            inside = shapely.contains_xy(shapely.Polygon(text.polygon), x + 0.5, y + 0.5)
            assert np.ptp(np.percentile(luma[y[inside], x[inside]], [2, 98])) > 30, text.text


def test_line_labels_cover_the_same_words_in_the_same_picture(samples):
    by_line = Synthesizer(size=(480, 320), lines=True)
    for index, words in enumerate(samples[:10]):
        lines = by_line.render(index)
        assert np.array_equal(lines.rgb, words.rgb)
        assert " ".join(t.text for t in lines.texts).split() == [t.text for t in words.texts]
        assert [t.polygon.tolist() for t in words.lines] == [
            t.polygon.tolist() for t in lines.texts
        ]


def test_signs_added_to_a_picture_keep_clear_of_given_polygons():
    background = np.full((300, 400, 3), 90, np.uint8)
    box = np.array([[100, 80], [300, 80], [300, 200], [100, 200]])
    stroke = np.array([[0, 250], [400, 250]])
    synthesizer, added = Synthesizer(), 0
    for index in range(30):
        sample = synthesizer.render(index, background, avoid=[box, stroke])
        assert (sample.rgb[80:200, 100:300] == 90).all() and (sample.rgb[250] == 90).all()
        assert bool(sample.texts) == (sample.rgb != 90).any()
        added += len(sample.texts)
    assert added > 30 and (background == 90).all()


@pytest.mark.parametrize("shape", [(1, 1, 3), (8, 500, 3)])
def test_a_picture_with_no_room_comes_back_as_it_was(shape):
    sample = Synthesizer().render(0, np.zeros(shape, np.uint8))
    assert not sample.texts and not sample.rgb.any()


def test_a_word_is_drawn_only_in_a_font_that_has_its_glyphs():
    words = ["θάλασσα", "sea", "海", "אב2"]
    wording = Synthesizer([LATIN_ONLY, WITH_GREEK], words).wording
    assert wording.undrawable == ["海", "אב2"]
    assert not typeface(LATIN_ONLY).covers("θάλασσα")
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        writer = wording.writer(rng)
        (word,) = writer.write(rng, str.lower)
        seen.add((writer.face is typeface(LATIN_ONLY), word.text))
    assert seen == {(True, "SEA"), (False, "sea"), (False, "θάλασσα")}


def test_words_that_no_font_draws_are_refused():
    with pytest.raises(UserError, match="none of the words, such as '海'"):
        Synthesizer(words=["海"])


def test_bundled_fonts_are_open_and_held_out_by_family():
    training, held_out = ({f.parents[1].name for f in bundled_fonts(h)} for h in (False, True))
    assert training and held_out and not training & held_out
    for package in training | held_out:
        assert metadata(package)["License-Expression"] in ("OFL-1.1", "Apache-2.0")
