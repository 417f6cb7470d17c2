import numpy as np
import pytest

from projects_pbformer.characters import CharacterModel
from projects_pbformer.characters.hog import CELL
from projects_pbformer.characters.learning import glyphs
from projects_pbformer.characters.learning.alignment import align
from projects_pbformer.characters.learning.margin import subgradient
from projects_pbformer.characters.pyramid import MARGIN
from projects_pbformer.characters.regions import VIEWS, Region, View, band_strip
from projects_pbformer.characters.trees import read_trees
from projects_pbformer.synth import bundled_fonts
from tests.characters.pictures import FONT, written


def rendered(count, font=FONT):
    return list(glyphs.rendered_lines(read_trees(), [font], count, np.random.default_rng(0)))


def test_generated_centres_stay_on_the_distorted_ink(monkeypatch):
    inks = []
    monkeypatch.setattr(
        glyphs, "photographed", lambda ink, _: inks.append(ink) or ink * np.float32(1)
    )
    near = []
    for line, ink in zip(rendered(10), inks, strict=True):
        for x, y in ((line.centres + MARGIN) * 2 * CELL).astype(int):
            near.append(ink[y - 1 : y + 2, x - 1 : x + 2].max() > 100)
    assert np.mean(near) > 0.98


def test_a_font_of_capitals_gives_no_small_letters():
    font = next(path for path in bundled_fonts() if path.name.startswith("LuckiestGuy"))
    labels = np.array(list(read_trees()))
    assert not any(label.islower() for line in rendered(10, font) for label in labels[line.trees])


@pytest.mark.parametrize("latent", [False, True])
@pytest.mark.parametrize("name", ["filters", "springs", "biases"])
def test_the_subgradient_is_the_slope_of_the_loss(name, latent):
    model, lines = CharacterModel.load(), rendered(3)
    before = subgradient(model, lines, latent)
    slope = getattr(before, name)
    getattr(model, name)[:] -= 1e-3 * slope / np.linalg.norm(slope)
    fall = before.loss - subgradient(model, lines, latent).loss
    assert fall == pytest.approx(1e-3 * np.linalg.norm(slope), rel=0.1)


def test_a_transcription_is_aligned_to_its_letters():
    rgb, outline, boxes = written("HARBOUR", "white", "black")
    model = CharacterModel.load()
    strip = band_strip(rgb, outline)
    trees = np.array([model.labels.tolist().index(letter) for letter in "HARBOUR"])
    found = align(model, Region.of_strip(strip), trees, 0.62, 1.0, VIEWS)
    grid = np.c_[found.columns, np.full(7, 2)]
    middles = strip.to_photo(found.level.origin + found.level.step * grid)
    assert found.view == View(light=True, turned=False)
    assert np.abs(middles - np.mean(boxes, axis=1))[:, 0].max() < 9
