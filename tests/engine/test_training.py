import os
import signal
from types import SimpleNamespace

import pytest
import torch
from detectron2.engine.hooks import CallbackHook
from detectron2.modeling import build_model
from PIL import Image

from projects_pbformer import TextDetector, UserError, model_files
from projects_pbformer.data import load_dataset
from projects_pbformer.engine import trainer as trainer_module
from projects_pbformer.engine.checkpoints import fitted_to, read_weights, save_weights
from projects_pbformer.engine.configs import load_config
from projects_pbformer.engine.evaluator import evaluate
from projects_pbformer.engine.solver import orthogonalise, set_rates
from projects_pbformer.engine.trainer import Trainer
from projects_pbformer.errors import Interrupted
from projects_pbformer.labels import Label
from projects_pbformer.modeling import meta_arch
from projects_pbformer.scoring import Score, score
from tests.models import FULL, arches, tiny_config, tiny_options, write_dataset, write_photo
from tests.posters import poster


@pytest.fixture
def settings(tiny_dataset, tmp_path):
    return {"DATASETS__TRAIN": (str(tiny_dataset),), "OUTPUT_DIR": str(tmp_path / "run")}


@pytest.fixture
def trainer(settings):
    return lambda resume=False, **changes: Trainer(tiny_config(**settings | changes), resume)


@pytest.fixture
def train_net(pbformer, settings):
    def run(*flags, config="configs/fast/mobile.yaml", **changes):
        return pbformer(
            "train", "--config-file", config, *flags, *tiny_options(**settings | changes)
        )

    return run


def rates(trainer):
    trainer.train()
    return {step: rate for rate, step in trainer.storage.history("lr").values()}


def before_step(trainer, step, action):
    trainer.register_hooks([CallbackHook(before_step=lambda t: t.iter + 1 == step and action())])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_keeps_its_optimiser_its_average_and_its_schedule(trainer, tmp_path, number):
    whole = rates(trainer(OUTPUT_DIR=str(tmp_path / "whole")))
    first = trainer(DATALOADER__NUM_WORKERS=1)
    before_step(first, 3, lambda: os.kill(os.getpid(), number))
    with pytest.raises(Interrupted) as stop:
        first.train()
    assert stop.value.status == 128 + number

    second = trainer(resume=True)
    assert second.iter == 3
    assert len(second.optimizer.state) > 50
    torch.testing.assert_close(*(t.optimizer.state_dict()["state"] for t in (first, second)))
    torch.testing.assert_close(*(t.model.state_dict() for t in (first, second)))
    torch.testing.assert_close(*(t.average.model.state_dict() for t in (first, second)))
    assert rates(second) == {3: whole[3]}


def test_reported_resuming_from_4_steps_to_8_at_a_new_rate(trainer):
    trainer().train()
    longer = trainer(resume=True, SOLVER__MAX_ITER=8, SOLVER__BASE_LR=0.008)
    assert rates(longer) == pytest.approx({4: 0.004, 5: 0.003, 6: 0.002, 7: 0.001})
    assert max(group["lr"] for group in longer.optimizer.param_groups) == pytest.approx(0.001)


def test_a_run_starts_from_the_parts_that_fit_and_trains_the_stages_with_a_batch(
    settings, tmp_path
):
    def changed_parts(name, start, **changes):
        changes |= {"MODEL__WEIGHTS": str(start), "OUTPUT_DIR": str(tmp_path / name)}
        run = Trainer(tiny_config(FULL, INPUT__MIN_SIZE_TEST=0, **settings | changes))
        before = {key: value.clone() for key, value in run.model.state_dict().items()}
        run.train()
        after = run.model.state_dict()
        return {key.split(".")[0] for key in before if not after[key].equal(before[key])}

    Trainer(tiny_config(**settings)).train()
    assert changed_parts("look", tmp_path / "run", SOLVER__IMS_PER_BATCH=0) == {"second_look"}
    assert changed_parts("all", tmp_path / "look") == {
        "backbone",
        "head",
        "line_map",
        "second_look",
    }
    first_only = {"MODEL__WEIGHTS": str(tmp_path / "all"), "OUTPUT_DIR": str(tmp_path / "first")}
    assert Trainer(tiny_config(**settings | first_only)).model.second_look is None


def test_the_papers_rate_falls_tenfold_at_its_step(settings):
    cfg = tiny_config("paper/total_text.yaml", SOLVER__STEPS=(3,), **settings)
    assert rates(Trainer(cfg)) == pytest.approx({0: 1e-4, 1: 1e-4, 2: 1e-4, 3: 1e-5})


def test_the_clock_can_end_a_run(trainer):
    timed = trainer(SOLVER__MAX_ITER=10**9, SOLVER__MAX_MINUTES=1e-6)
    assert list(rates(timed)) == [0]


def test_the_best_weights_and_their_threshold_outlive_a_resume(trainer, monkeypatch):
    scores = iter([(0.5, 0.3), (0.8, 0.35), (0.6, 0.4), (0.7, 0.45)])

    def scripted(*_):
        f_measure, threshold = next(scores)
        return Score(f_measure, f_measure, f_measure, 1, 1, 1, "iou", threshold)

    monkeypatch.setattr(trainer_module, "choose_threshold", scripted)
    trainer(TEST__EVAL_PERIOD=2).train()
    resumed = trainer(resume=True, TEST__EVAL_PERIOD=2, SOLVER__MAX_ITER=8)
    resumed.train()
    assert read_weights(resumed.folder / "model_best.pth")["f_measure"] == 0.8
    assert TextDetector(resumed.folder).threshold == 0.35


def test_reported_a_nan_names_the_photos_and_leaves_the_checkpoint(trainer):
    broken = trainer(SOLVER__CHECKPOINT_PERIOD=1)
    bias = broken.model.head.queries.deltas.bias.data
    before_step(broken, 3, lambda: bias.fill_(torch.nan))
    with pytest.raises(UserError, match=r"step 3 .* isn't finite, on .*photo\d\.png"):
        broken.train()
    state = read_weights(broken.folder / "checkpoint.pth")["trainer"]
    assert all(value.isfinite().all() for value in state["weights"].values())


def test_training_then_evaluating_through_the_command_line(train_net, tmp_path, tiny_dataset):
    test_set = (str(write_dataset(tmp_path / "test", 2)),)
    trained = train_net(DATASETS__TEST=test_set)
    assert trained.status == 0
    assert "iou protocol" in trained.out.splitlines()[-1]
    config = (tmp_path / "run/config.yaml").read_text()

    scored = train_net("--eval-only", "--resume", DATASETS__TEST=test_set, TEST__PROTOCOL="tiou")
    assert "tiou protocol" in scored.out
    assert len(next(tmp_path.glob("run/inference/*.jsonl")).read_text().splitlines()) == 2
    again = train_net(SOLVER__BASE_LR=1.0)
    assert (again.status, again.err.count("\n")) == (1, 1)
    assert "holds another run" in again.err
    assert (tmp_path / "run/config.yaml").read_text() == config


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"DATASETS__TRAIN": ("ctw1500_train",)}, "the dataset ctw1500_train isn't there"),
        ({"DATASETS__TEST": ("nowhere",)}, "nowhere: neither a registered dataset nor a path"),
        ({"TEST__PROTOCOL": "best"}, "TEST.PROTOCOL is 'best'"),
        ({"MODEL__WEIGHTS": "gone.pth"}, "gone.pth: no such file"),
        ({"MODEL__FUSION__NAME": "BiFPN"}, "'BiFPN', which isn't one of"),
        ({"SOLVER__RATE": 1}, "Non-existent key: SOLVER.RATE"),
    ],
)
def test_a_mistake_is_one_line_before_the_first_step(train_net, tmp_path, changes, cause):
    outcome = train_net(**changes)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
    assert not (tmp_path / "run").exists()


def test_a_photo_that_is_cut_short_fails_before_the_first_step(trainer, tmp_path):
    photo = write_dataset(tmp_path / "photos") / "photo1.png"
    photo.write_bytes(photo.read_bytes()[:200])
    with pytest.raises(UserError, match=r"photo1\.png: damaged or truncated"):
        trainer(DATASETS__TRAIN=(str(photo.parent),))


def test_reported_own_labels_with_4_points_train_and_score(train_net, tmp_path):
    for seed, split in enumerate(("a", "b")):
        (tmp_path / split).mkdir()
        for index in range(2):
            arches([seed, index])[0].save(tmp_path / split / f"img_{index}.jpg")
            (tmp_path / split / f"gt_img_{index}.txt").write_text("10,10,70,10,70,30,10,30,WORD")
    outcome = train_net(
        DATASETS__TRAIN=(str(tmp_path / "a"),), DATASETS__TEST=(str(tmp_path / "b"),)
    )
    assert outcome.status == 0
    assert "2 truths" in outcome.out.splitlines()[-1]


def test_the_papers_recipe_trains_on_real_total_text(real_data, tmp_path):
    cfg = tiny_config("paper/total_text.yaml", DATASETS__TRAIN=("total_text_val",))
    cfg.merge_from_list(["OUTPUT_DIR", str(tmp_path), "DATASETS.HOLD_OUT", 0.05])
    assert len(rates(Trainer(cfg))) == 4


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_orthogonalising_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    matrices = torch.randn(shape) * torch.arange(1, shape[1] + 1) * torch.tensor([[[1]], [[100]]])
    values = torch.linalg.svdvals(orthogonalise(matrices))
    assert 0.6 < values.min() < values.max() < 1.25


def test_validation_sees_a_page_as_detect_does_with_a_model_that_does_not_zoom(tmp_path):
    folder = model_files.ROOT / "mobile"
    cfg = load_config("fast/mobile.yaml", ["INPUT.PAGE_SIZE_TEST", 2048, "MODEL.DEVICE", "cpu"])
    model = build_model(cfg).eval()
    model.load_state_dict(fitted_to(model, read_weights(folder / "model.pth")["model"]))
    save_weights(tmp_path / "weights.pth", model.state_dict(), cfg)
    rgb, labels = poster()
    write_photo(tmp_path / "page", "x", Image.fromarray(rgb), [label.polygon for label in labels])

    validated = evaluate(cfg, model, load_dataset(str(tmp_path / "page")))
    found = [Label(text.polygon) for text in TextDetector(tmp_path / "weights.pth").detect_rgb(rgb)]
    assert validated.matched == score([(labels, found)]).matched > 80


def test_a_tracer_takes_the_place_of_another_second_look_or_comes_from_another_model(
    settings, tmp_path
):
    def run(name, look, **changes):
        options = {"OUTPUT_DIR": str(tmp_path / name), "MODEL__SECOND_LOOK__NAME": look}
        return Trainer(tiny_config(FULL, **settings | options | changes))

    (old := run("old", "StripTransformer")).train()
    (new := run("new", "LineTracer", MODEL__WEIGHTS=tmp_path / "old")).train()
    third = run(
        "third",
        "LineTracer",
        MODEL__WEIGHTS=tmp_path / "old",
        MODEL__SECOND_LOOK__WEIGHTS=tmp_path / "new",
    )
    for part, source in {"backbone": old, "second_look": new}.items():
        expected = getattr(source.average.model, part).state_dict()
        torch.testing.assert_close(getattr(third.model, part).state_dict(), expected)


def test_a_resumed_run_does_not_find_its_proposals_again(settings, tmp_path, monkeypatch):
    Trainer(tiny_config(FULL, **settings)).train()
    changes = {"OUTPUT_DIR": tmp_path / "next", "MODEL__WEIGHTS": tmp_path / "run"}
    first = Trainer(cfg := tiny_config(FULL, **settings | changes))
    first.save_checkpoint()
    monkeypatch.delattr(trainer_module, "find_proposals")
    assert len(first._proposals) == 3
    torch.testing.assert_close(Trainer(cfg, resume=True)._proposals, first._proposals)


def test_under_amp_both_stages_compute_in_bf16_and_keep_fp32_weights(settings, monkeypatch):
    monkeypatch.setattr(meta_arch, "has_bf16", lambda device: True)
    run, seen = Trainer(tiny_config(FULL, SOLVER__AMP__ENABLED=True, **settings)), set()
    for layer in (run.model.head.queries.tower, run.model.second_look.layers):
        layer.register_forward_hook(lambda layer, _, output: seen.add((layer, output.dtype)))
    before = run.model.second_look.output.weight.clone()
    run.train()
    assert [dtype for _, dtype in seen] == [torch.bfloat16] * 2
    assert {weight.dtype for weight in run.model.parameters()} == {torch.float32}
    assert not run.model.second_look.output.weight.equal(before)


def test_a_linear_rate_is_level_until_its_share_of_the_run_is_left():
    def rates(share):
        cfg = tiny_config(SOLVER__DECAY_SHARE=share, SOLVER__BASE_LR=1.0)
        return [set_rates(SimpleNamespace(param_groups=[]), cfg, 0, x) for x in (0, 0.5, 0.75, 1)]

    assert rates(1.0) == [1, 0.5, 0.25, 0]
    assert rates(0.5) == [1, 1, 0.5, 0]
    assert rates(0.0) == [1, 1, 1, 1]
