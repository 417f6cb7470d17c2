"""Every config builds, learns and predicts."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
import shapely
import torch
from detectron2.modeling import build_model
from detectron2.structures import Instances

from projects_pbformer.engine.configs import CONFIGS, load_config
from projects_pbformer.engine.solver import build_optimizer, set_rates
from projects_pbformer.geometry import Band, iou, join_sides, side_namings, signed_area
from projects_pbformer.labels import Label
from projects_pbformer.modeling.structures import Targets
from projects_pbformer.scoring import score
from tests.models import SIZE, arches, tiny_config

PAPER = "paper/total_text.yaml"
EVERY_CONFIG = sorted(
    str(path.relative_to(CONFIGS))
    for path in CONFIGS.glob("*/*.yaml")
    if path.stem not in ("base", "finetune")
)


def example(seed, points=24, texts=2):
    image, polygons = arches(seed)
    sides = np.reshape([side_namings(p, points) for p in polygons[:texts]], (-1, 2, 4, points, 2))
    return {
        "image": torch.tensor(np.asarray(image)).permute(2, 0, 1),
        "instances": Instances((SIZE, SIZE), gt_sides=torch.tensor(sides, dtype=torch.float32)),
        "ignored": torch.zeros(SIZE, SIZE, dtype=torch.bool),
        "mask": torch.zeros(SIZE, SIZE, dtype=torch.int8),
        "line_map": torch.zeros(3, SIZE // 4, SIZE // 4),
        "labels": [Label(polygon) for polygon in polygons[:texts]],
    }


@torch.no_grad()
def predict(model, batch):
    return [output["instances"] for output in model.eval()(batch)]


@pytest.fixture
def meta(monkeypatch):
    """The device whose tensors have shapes but no values. Autocast doesn't know it."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())
    return "meta"


def test_the_papers_model_has_the_papers_sizes(meta):
    model = build_model(load_config(PAPER, ["MODEL.DEVICE", "cpu"])).to(meta).eval()
    images = model.preprocess([{"image": torch.zeros(3, 600, 800)}])
    assert images.shape == (1, 3, 800, 800)
    maps = model.backbone.trunk(images)
    assert [m.shape[1:3] for m in maps] == [(512, 100), (1024, 50), (2048, 25)]
    assert model.backbone.fusion.coarsest(maps[-1]).shape[-1] == 13

    output = model.network(images)
    assert [m.shape[1:] for m in output.pyramid.maps] == [(256, d, d) for d in (128, 64, 32, 16)]
    assert len(model.head.encoder.layers) == 2
    assert [layer.params.shape for layer in output.layers] == [(1, 300, 20)] * 2
    assert model.answers(output)[1].shape == (1, 300, 4, 24, 2)

    trunk = model.train().backbone.trunk.network
    assert not trunk.conv1.weight.requires_grad
    assert trunk.layer1[0].conv1.weight.requires_grad
    assert not trunk.layer4[0].bn1.training


@pytest.mark.parametrize("name", EVERY_CONFIG)
def test_every_config_takes_a_step_and_predicts_valid_polygons(name):
    torch.manual_seed(0)
    cfg = tiny_config(name, MODEL__PBFORMER__SCORE_THRESHOLD=0.0)
    model = build_model(cfg)
    batch = [example(0, cfg.MODEL.SHAPE.POINTS), example(1, cfg.MODEL.SHAPE.POINTS, texts=0)]
    sum(model(batch).values()).backward()
    first_stage = [p for key, p in model.named_parameters() if not key.startswith("second_look")]
    assert all(p.grad.isfinite().all() for p in first_stage)
    torch.optim.AdamW(model.parameters()).step()

    if model.zoom_map:  # the pipeline takes no candidate of an untrained score
        model.head.queries.score.bias.data.zero_()
    instances = predict(model, batch)[0]
    assert len(instances) > 0
    assert instances.has("pred_bands") == cfg.MODEL.SHAPE.NAME.endswith("Band")
    for polygon in instances.pred_polygons:
        assert shapely.Polygon(polygon).is_valid
        assert signed_area(polygon) > 0
        assert 0 <= polygon.min() <= polygon.max() <= SIZE


@pytest.mark.parametrize("name", [PAPER, "paper/dast1500_two_stage.yaml", "fast/mobile.yaml"])
def test_reported_a_batch_with_no_text_uses_every_parameter(name):
    model = build_model(tiny_config(name))
    sum(model([example(0, texts=0), example(1, texts=0)]).values()).backward()
    assert [name for name, p in model.named_parameters() if p.grad is None] == []


@pytest.mark.parametrize(
    "name", [PAPER, "ablations/points_cpa.yaml", "ablations/bezier_cpa.yaml", "fast/mobile.yaml"]
)
def test_a_few_images_are_overfitted(name):
    torch.manual_seed(0)
    cfg = tiny_config(
        name,
        SOLVER__OPTIMIZER="Muon",
        SOLVER__BASE_LR=0.01,
        SOLVER__LR_SCHEDULER_NAME="WarmupLinearLR",
    )
    model, batch, steps = build_model(cfg), [example(i) for i in range(3)], 200
    optimizer = build_optimizer(cfg, model)
    for step in range(steps):
        set_rates(optimizer, cfg, step, step / steps)
        optimizer.zero_grad()
        sum(model(batch).values()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), cfg.SOLVER.MAX_GRADIENT_NORM)
        optimizer.step()

    found = predict(model, batch)
    detections = [[Label(polygon) for polygon in each.pred_polygons] for each in found]
    truths = [image["labels"] for image in batch]
    assert score(list(zip(truths, detections, strict=True))).f_measure >= 0.9
    if found[0].has("pred_bands"):
        outline = join_sides(Band.from_coefficients(found[0].pred_bands[0]).sample()) * SIZE
        assert iou(outline, found[0].pred_polygons[0]) > 0.97


@pytest.mark.parametrize("name", [PAPER, "fast/mobile.yaml"])
@pytest.mark.parametrize("training", [False, True])
def test_the_network_compiles_as_one_graph(name, training, monkeypatch):
    model = build_model(tiny_config(name, MODEL__PBFORMER__COMPILE=True)).train(training)
    images = model.preprocess([example(0), example(1)])
    torch.compiler.reset()
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="eager"))  # no C++
    compiled = model.run_network(images)
    torch.testing.assert_close(model.answers(compiled), model.answers(model.network(images)))


@pytest.mark.parametrize("name", [PAPER, "fast/mobile.yaml"])
def test_geometry_stays_in_fp32_under_bf16(name):
    model = build_model(tiny_config(name))
    model.bf16 = True
    batch = [example(0), example(1)]
    output = model.run_network(model.preprocess(batch))
    assert {(p.logits.dtype, p.params.dtype) for p in output.layers} == {(torch.float32,) * 2}
    assert sum(model(batch).values()).isfinite()


@pytest.mark.parametrize("name", [PAPER, "fast/mobile.yaml"])
def test_only_the_matcher_waits_for_the_device(name, meta, monkeypatch):
    """A tensor on the meta device has no values, so anything else that asks for one raises."""

    def match(costs, counts):
        return torch.zeros(costs.shape[:2], dtype=torch.long, device="meta")

    monkeypatch.setattr("projects_pbformer.modeling.losses.hungarian_match", match)
    losses = build_model(tiny_config(name)).to(meta)([example(0), example(1, texts=1)])
    assert {loss.device.type for loss in losses.values()} == {"meta"}


def test_bf16_is_for_training_and_leaves_predictions_alone():
    model = build_model(tiny_config()).eval()
    images = model.preprocess([example(0)])
    model.bf16 = True
    assert model.run_network(images).pyramid.maps[0].dtype == torch.float32
    assert model.train().run_network(images).pyramid.maps[0].dtype == torch.bfloat16


@pytest.mark.parametrize("trunk", ["test_convnext", "test_byobnet", "test_efficientnet"])
def test_any_trunk_can_have_its_first_stages_frozen(trunk):
    model = build_model(tiny_config(MODEL__TRUNK__NAME=trunk, MODEL__BACKBONE__FREEZE_AT=2))
    learning = [p.requires_grad for p in model.backbone.trunk.parameters()]
    assert (learning[0], learning[-1]) == (False, True)


def test_a_crowded_image_counts_as_one_with_few_texts():
    crowded, alone = example(0), example(1, texts=1)
    crowded["instances"] = Instances.cat([crowded["instances"]] * 20)
    model = build_model(tiny_config(MODEL__PB_LOSS__CROWD=4))
    sides = [x["instances"].gt_sides for x in (crowded, alone)]
    filler = model.head.shape.sample(model.head.shape.unit_box)
    weights = Targets.pad(sides, torch.zeros(2, 1, 1), filler, crowd=4).weights
    assert weights[:, 0].tolist() == pytest.approx([0.1, 1])
    assert sum(model([crowded, alone]).values()).isfinite()


def test_the_manuals_example_adds_a_fusion_and_a_shape():
    page = (CONFIGS.parent / "docs/paper.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python\n")[1].split("```")[0], names)
    model, batch = names["model"].cpu(), [example(0), example(1)]
    sum(model(batch).values()).backward()
    model.threshold = 0
    assert {len(polygon) for polygon in predict(model, batch)[0].pred_polygons} <= {4, 5, 6}
    assert model.head.shape.size == 8
