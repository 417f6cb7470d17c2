"""Files that earlier releases wrote: a tiny model of bright bars, in each stored format.

``answers.json`` holds the score and the box of each text that the same release found with it.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from detectron2.config import get_cfg
from detectron2.engine import DefaultPredictor

from projects_pbformer import TextDetector, add_pbformer_config, model_zoo
from projects_pbformer.engine import configs
from projects_pbformer.engine.checkpoints import read_weights
from projects_pbformer.engine.models import stored_config
from projects_pbformer.engine.trainer import Trainer
from tests.stored import pictures

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers.json").read_text())


def assert_same(scores, polygons, answers):
    found = [[s, *p.min(axis=0), *p.max(axis=0)] for s, p in zip(scores, polygons, strict=True)]
    assert len(found) == len(answers)
    for answer in answers:  # whose outlines were simplified by up to 0.3 pixels
        assert np.abs(np.subtract(found, answer) * (30, 1, 1, 1, 1)).max(axis=1).min() < 0.3


@pytest.mark.parametrize("file", ANSWERS)
@pytest.mark.parametrize("picture", ["photo", "page"])
def test_a_stored_model_gives_the_answers_that_it_gave(file, picture):
    texts = TextDetector(HERE / file, threshold=0.2).detect_rgb(getattr(pictures, picture)())
    assert_same([t.score for t in texts], [t.polygon for t in texts], ANSWERS[file][picture])


def test_a_stored_model_runs_pages_twice_in_the_default_predictor_too():
    assert ANSWERS["0.3/model.pth"]["page"] != ANSWERS["0.1/model.pth"]["page"]
    cfg = model_zoo.get_config(HERE / "0.3")
    cfg.MODEL.PBFORMER.SCORE_THRESHOLD = 0.2
    found = DefaultPredictor(cfg)(pictures.page())["instances"]
    expected = TextDetector(HERE / "0.3/model.pth", threshold=0.2).detect_rgb(pictures.page())
    assert len(found) > 0
    assert {round(s, 3) for s in found.scores.tolist()} >= {round(t.score, 3) for t in expected}


def test_a_stored_checkpoint_resumes(tiny_dataset, tmp_path):
    shutil.copy(HERE / "0.3/checkpoint.pth", tmp_path)
    cfg = stored_config(tmp_path / "checkpoint.pth")
    cfg.merge_from_list(["OUTPUT_DIR", str(tmp_path), "SOLVER.MAX_ITER", 252])
    cfg.DATASETS.TRAIN = (str(tiny_dataset),)
    trainer = Trainer(cfg, resume=True)
    assert (trainer.iter, len(trainer.optimizer.state) > 50) == (250, True)
    trainer.train()
    assert read_weights(tmp_path / "checkpoint.pth")["trainer"]["iteration"] == 252


@pytest.mark.parametrize("file", ["0.1", "0.3", "0.3/checkpoint.pth"])
def test_a_changed_default_leaves_a_stored_model_as_it_was(file, monkeypatch):
    def changed(cfg):
        add_pbformer_config(cfg)
        cfg.MODEL.SHAPE.ORDER, cfg.MODEL.PBFORMER.ZOOM = 3, True

    before = stored_config(HERE / file)
    monkeypatch.setattr(configs, "add_pbformer_config", changed)
    assert configs.default_config().MODEL.SHAPE.ORDER == 3
    assert stored_config(HERE / file) == before


def test_every_key_of_ours_is_stored_and_has_an_implied_value():
    def keys(node):
        return {
            (key, *rest)
            for key, value in node.items()
            for rest in (keys(value) if isinstance(value, dict) else [()])
        }

    ours = keys(configs.default_config()) - keys(get_cfg())
    assert ("MODEL", "SHAPE", "ORDER") in ours
    assert ours <= keys(yaml.safe_load(configs.dump_config(configs.default_config())))
    assert ours <= keys(
        yaml.safe_load(Path(configs.__file__).with_name("implied.yaml").read_text())
    )
