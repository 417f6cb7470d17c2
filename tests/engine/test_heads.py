from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image

from projects_pbformer.data import load_dataset
from projects_pbformer.engine.heads import own, recipe
from projects_pbformer.engine.heads.examples import spelled
from projects_pbformer.engine.heads.files import load_head, save_head
from projects_pbformer.engine.heads.network import ColumnClassifier
from projects_pbformer.engine.heads.rendered import RenderedLines, shipped_alphabet
from projects_pbformer.engine.heads.router import script_of
from projects_pbformer.engine.heads.trunk import Trunk
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.runtime.recogniser import Recogniser
from projects_pbformer.runtime.recognition.alphabets import LETTERS
from projects_pbformer.runtime.recognition.heads import Head, shipped
from projects_pbformer.runtime.recognition.ppocr import FEATURES, PPOCR, cut_strip
from projects_pbformer.synth import bundled_fonts
from projects_pbformer.synth.text.languages import LANGUAGES
from tests.layout.pages import rails_of
from tests.models import write_photo
from tests.posters import typeset
from tests.runtime.shapes import box

pytest.importorskip("rapidocr")


def test_a_head_s_file_runs_as_its_network_does_and_loads_again(tmp_path):
    torch.manual_seed(0)
    network, features = ColumnClassifier(3, 32, (1, 5)), torch.randn(37, FEATURES)
    for weight in network.parameters():  # the exporter would store equal ones once
        weight.data += 0.01 * torch.randn_like(weight)
    save_head(network, ["", "a", " "], file := tmp_path / "head.onnx")
    expected, (loaded, labels) = network(features).softmax(1).detach(), load_head(file)
    assert np.allclose(Head(file)(features.numpy()), expected, atol=2e-3)
    assert torch.allclose(loaded(features).softmax(1), expected, atol=2e-3)
    assert labels == Head(file).labels == ["", "a", " "]


def test_strips_that_are_laid_end_to_end_do_not_see_each_other():
    network, features = ColumnClassifier(3, 16, (1, 4)), torch.randn(24, FEATURES)
    inside = torch.ones(24, 1, dtype=torch.bool).index_fill(0, torch.arange(10, 14), False)
    assert torch.allclose(network(features, inside)[:10], network(features[:10]), atol=1e-5)


def test_training_sees_the_features_that_reading_does():
    photo = Mipmap(
        np.asarray(Image.effect_mandelbrot((200, 60), (-2, -1, 1, 1), 50).convert("RGB"))
    )
    (rails,) = rails_of([box(10, 10, 180, 40)])
    read = PPOCR()(cut_strip(photo, rails))[1]
    assert np.allclose(Trunk()(photo, rails).float(), read, rtol=0.01, atol=1e-3)


@pytest.mark.parametrize("script", LETTERS)
def test_a_shipped_head_has_the_recipe_s_alphabet(script):
    assert shipped(script).labels == shipped_alphabet(script)


def test_labels_are_as_they_are_seen():
    assert spelled("שלום (12)", "hebrew", True) == "(12) םולש"
    words = "42", "café", "Debian은", "tiền", "安全", "ไทย", "தமிழ்", "«да»"
    scripts = "native", "native", "korean", "latin", "native", "thai", "unknown", "cyrillic"
    assert tuple(script_of(word, "native") for word in words) == scripts


@pytest.mark.parametrize("name", ["router", "cyrillic"])
def test_the_recipe_learns(tmp_path, monkeypatch, capsys, name):
    for folder in ("fonts", "text"):
        (tmp_path / folder).mkdir()
    for font in bundled_fonts()[:2]:
        (tmp_path / "fonts" / font.name).symlink_to(font)
    for script, languages in LANGUAGES.items():
        for language in languages:
            text = "мама мыла раму" if script == "cyrillic" else "crème brûlée 12"
            (tmp_path / f"text/{language}.txt").write_text(text, "utf-8")
    monkeypatch.setitem(recipe.PLANS, name, recipe.Plan(32, 30))
    monkeypatch.setattr(recipe, "REAL_PHOTOS", ())
    monkeypatch.setattr(recipe, "_REPORT_EVERY", 10)
    recipe.train_shipped(name, RenderedLines(tmp_path), tmp_path)
    first, *_, last = (float(row.split()[-1]) for row in capsys.readouterr().out.splitlines())
    assert last < 0.7 * first and Head(tmp_path / f"{name}.onnx").labels


def test_a_user_s_head_learns_what_their_signs_stand_for(tmp_path, monkeypatch):
    rng, cipher = np.random.default_rng(0), str.maketrans("KWS", "აბგ")
    for index in range(16):
        word = "".join(rng.permutation(list("KWS"))[: rng.integers(2, 4)])
        rgb, (label,) = typeset((160, 70), [((20, 15), word, 30)])
        polygons, meaning = [label.polygon], word.translate(cipher)
        write_photo(tmp_path / "photos", str(index), Image.fromarray(rgb), polygons, meaning)
    records = load_dataset(str(tmp_path / "photos"))
    monkeypatch.setattr(own, "time", SimpleNamespace(monotonic=count().__next__))  # a step a second
    head = own.OwnHead(records[:10], records[10:], None)
    verdict = head.train(1, bundled_fonts()[:1], tmp_path / "head.onnx", lambda done: None)
    assert (verdict.before, verdict.trained, verdict.gained) == (0, 1, True)
    assert Recogniser(head=tmp_path / "head.onnx")(rgb, label.polygon).text == meaning
