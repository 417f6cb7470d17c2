import errno

import numpy as np
import onnx
import pytest
import torch
from detectron2.modeling import build_model

from projects_pbformer import TextDetector
from projects_pbformer.engine.checkpoints import save_weights
from projects_pbformer.engine.graphs import _store_as_fp16
from projects_pbformer.images import read_photo
from tests.models import tiny_config


def saved_model(path, name, **changes):
    """A model whose last layers aren't zero, so that every part shows in its answers."""
    torch.manual_seed(0)
    cfg = tiny_config(name, MODEL__WEIGHTS=str(path), **changes)
    weights = build_model(cfg).state_dict()
    noisy = {
        k: v + 0.02 * torch.randn_like(v) if v.is_floating_point() else v
        for k, v in weights.items()
    }
    save_weights(path, noisy, cfg)
    return cfg


@pytest.mark.parametrize(
    ("name", "decoder_layers"),  # each layer takes seconds to export
    [
        ("paper/total_text.yaml", 2),
        ("paper/dast1500_two_stage.yaml", 1),
        ("fast/resnet18.yaml", 1),
        ("fast/resnet50_pretrain.yaml", 1),
    ],
)
def test_reported_export_to_onnx_uses_standard_operators(pbformer, tmp_path, name, decoder_layers):
    layers = {"MODEL__PB_HEAD__ENCODER_LAYERS": 1, "MODEL__PB_HEAD__DECODER_LAYERS": decoder_layers}
    saved_model(tmp_path / "weights.pth", name, **layers)
    file = tmp_path / "model.onnx"
    assert pbformer("export", tmp_path / "weights.pth", "--out", file).status == 0
    assert {node.domain for node in onnx.load(file).graph.node} == {""}
    assert b"projects_pbformer" not in file.read_bytes()

    exported, original = (TextDetector(f).network for f in (file, tmp_path / "weights.pth"))
    assert exported.settings == original.settings
    for shape in [(96, 96, 3), (160, 160, 3)]:
        rgb = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)
        (scores, sides, _), (true_scores, true_sides, _) = exported(rgb), original(rgb)
        # Queries may come in another order, so each is paired by its outline.
        distances = np.abs(true_sides[:, None] - sides).max(axis=(2, 3, 4))
        assert distances.min(axis=1).max() < 0.1
        np.testing.assert_allclose(scores[distances.argmin(axis=1)], true_scores, atol=1e-3)
    assert "exists" in pbformer("export", tmp_path / "weights.pth", "--out", file).err


def test_weights_are_halved_and_the_geometrys_constants_are_not():
    weight, constant = torch.rand(2, 20, 256)
    tensors = {"weight": weight, "transposed": constant.T}
    stored = [onnx.numpy_helper.from_array(v.numpy(), name) for name, v in tensors.items()]
    graph = onnx.helper.make_graph([], "graph", [], [], stored)
    _store_as_fp16(graph, [constant])
    assert [tensor.name for tensor in graph.initializer] == ["weight.fp16", "transposed"]


def test_attention_draws_four_maps_of_a_model_with_cpa(pbformer, tiny_dataset, tmp_path):
    saved_model(tmp_path / "cpa.pth", "paper/total_text.yaml")
    saved_model(tmp_path / "fpn.pth", "fast/mobile.yaml")
    command = "attention", tiny_dataset / "photo0.png", "--out", tmp_path / "maps.png", "--model"
    assert "FPN, not CPA" in pbformer(*command, tmp_path / "fpn.pth").err
    assert pbformer(*command, tmp_path / "cpa.pth").status == 0
    picture = read_photo(tmp_path / "maps.png").rgb
    assert picture.shape == (192, 192, 3)
    assert (picture[50:96, :96] != picture[50:96, 96:]).any()


def test_an_export_that_fails_midway_leaves_the_folder_as_it_was(pbformer, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    saved_model(tmp_path / "weights.pth", "fast/mobile.yaml")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/model.pth").write_text("earlier")
    monkeypatch.setattr("projects_pbformer.engine.export.export_onnx", full_disk)
    outcome = pbformer(
        "export", tmp_path / "weights.pth", "--out", tmp_path / "model", "--overwrite"
    )
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert {f.name: f.read_text() for f in (tmp_path / "model").iterdir()} == {
        "model.pth": "earlier"
    }
