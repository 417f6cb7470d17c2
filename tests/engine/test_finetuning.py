import pytest
from detectron2.modeling import build_model

from projects_pbformer.data import load_dataset
from projects_pbformer.data.datasets import hold_out
from projects_pbformer.engine import finetuning, trainer
from projects_pbformer.engine.evaluator import choose_threshold
from projects_pbformer.engine.finetuning import _training_config
from projects_pbformer.engine.verdict import Kept, judge
from projects_pbformer.scoring import Score
from tests.models import tiny_config, write_dataset


@pytest.mark.parametrize(
    "truths, trained, blend, kept",
    [
        (40, 0.78, 0.71, Kept.START),  # what chance gives on a few photos
        (40, 0.78, 0.76, Kept.BLEND),
        (40, 0.90, 0.00, Kept.TRAINED),
        (2000, 0.74, 0.00, Kept.TRAINED),
        (2000, 0.65, 0.99, Kept.START),
    ],
)
def test_only_a_gain_beyond_chance_replaces_the_starting_model(truths, trained, blend, kept):
    def scored(f):
        return Score(f, f, f, 1, truths, 1, "iou", 0.5)

    assert judge(scored(0.71), scored(trained), lambda: scored(blend)).kept is kept


def test_photos_without_text_leave_the_threshold(tiny_dataset):
    cfg = tiny_config(MODEL__PBFORMER__SCORE_THRESHOLD=0.45)
    empty = [record | {"annotations": []} for record in load_dataset(str(tiny_dataset))]
    assert choose_threshold(cfg, build_model(cfg).eval(), empty).threshold == 0.45


def test_some_text_is_held_out_and_some_is_trained_on(tmp_path):
    order = hold_out(load_dataset(str(write_dataset(tmp_path, 8))), 0.0)[0]
    rest, held = hold_out([r | {"annotations": []} for r in order[:6]] + order[6:], 0.15)
    assert [sum(bool(r["annotations"]) for r in part) for part in (rest, held)] == [1, 1]


@pytest.mark.parametrize(
    "name, rate", [("fast/mobile.yaml", 7e-4), ("paper/total_text.yaml", 1e-4)]
)
def test_the_rate_suits_the_models_optimiser(tiny_dataset, tmp_path, name, rate):
    dataset = (str(tiny_dataset),)
    cfg = _training_config(tiny_config(name), [dataset], load_dataset(dataset), 1, tmp_path)
    assert rate == cfg.SOLVER.BASE_LR


def test_progress_shows_the_f_that_the_verdict_goes_by(tiny_dataset, tmp_path, monkeypatch):
    def scored(f):
        return lambda *_: Score(f, f, f, 1, 1, 1, "iou", 0.5)

    monkeypatch.setattr(finetuning, "evaluate", scored(0.657))
    monkeypatch.setattr(trainer, "choose_threshold", scored(0.837))
    run = trainer.Trainer(tiny_config(DATASETS__TRAIN=(str(tiny_dataset),), OUTPUT_DIR=tmp_path))
    shown = set()
    run.register_hooks([finetuning._Monitor(lambda _, status: shown.add(status))])
    run.train()
    assert shown == {"training", "held-out F 0.657"}
