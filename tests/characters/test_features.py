import cv2
import numpy as np
import pytest

from projects_pbformer.characters import CharacterModel
from projects_pbformer.characters.hog import hog, inverted, to_grey, turned
from projects_pbformer.characters.learning.margin import score
from projects_pbformer.characters.pyramid import MARGIN, Level


@pytest.fixture
def grey():
    noise = np.random.default_rng(0).uniform(0, 255, (80, 120)).astype(np.float32)
    return cv2.GaussianBlur(noise, (0, 0), 1.5)


def test_features_are_inverted_and_turned_without_their_image(grey):
    assert np.allclose(inverted(hog(grey)), hog(255 - grey), atol=0.03)
    assert np.allclose(turned(hog(grey)), hog(grey[::-1, ::-1].copy()), atol=0.03)


def test_colours_of_equal_brightness_keep_their_contrast():
    rgb = np.array([[(200, 60, 60), (60, 131, 60)]], np.uint8)
    assert np.ptp(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)) <= 1
    assert np.ptp(to_grey(rgb)) > 80


@pytest.mark.parametrize("size", [14, 28, 70])
@pytest.mark.parametrize("turn", [False, True])
def test_a_level_maps_back_to_its_image(size, turn):
    image = np.zeros((200, 300), np.float32)
    image[70:90, 180:200] = 200
    level = Level.of(image, np.array([150, 100]), np.array([300, 200]), size, 1.3)
    level = level.turned() if turn else level
    energy = (level.features**2).sum(axis=-1)
    middle = (np.indices(energy.shape)[::-1] * energy).sum(axis=(1, 2)) / energy.sum()
    found = level.origin + level.step * (middle + 0.5 - MARGIN)
    assert np.abs((found - (190, 80)) / level.step).max() < 0.25


def test_inference_agrees_with_scoring_its_placements_one_by_one(grey):
    model, features = CharacterModel.load(), hog(grey)
    scores, messages = model.infer(features)
    trees = np.arange(len(model.labels))
    x, y = trees % scores.shape[2], trees % scores.shape[1]
    placed = messages.backtrack(trees, np.c_[x, y])
    assert np.allclose(score(model, features, placed), scores[trees, y, x], atol=1e-4)
