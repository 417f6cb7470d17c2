import numpy as np
import onnx
import pytest
import torch
from detectron2.modeling import build_model

from projects_pbformer import TextDetector
from projects_pbformer.engine.checkpoints import save_weights
from projects_pbformer.engine.models import TorchNetwork
from projects_pbformer.images import read_photo
from tests.models import tiny_config


def saved_model(path, name):
    """A model whose last layers aren't zero, so that every part shows in its answers."""
    torch.manual_seed(0)
    cfg = tiny_config(name, MODEL__WEIGHTS=str(path))
    weights = build_model(cfg).state_dict()
    noisy = {
        k: v + 0.02 * torch.randn_like(v) if v.is_floating_point() else v
        for k, v in weights.items()
    }
    save_weights(path, noisy, cfg)
    return cfg


@pytest.mark.parametrize("name", ["paper/total_text.yaml", "paper/dast1500_two_stage.yaml"])
def test_reported_export_to_onnx_uses_standard_operators(pbformer, tmp_path, name):
    cfg, file = saved_model(tmp_path / "weights.pth", name), tmp_path / "model.onnx"
    assert pbformer("export", tmp_path / "weights.pth", "--out", file).status == 0
    assert {node.domain for node in onnx.load(file).graph.node} == {""}
    assert b"projects_pbformer" not in file.read_bytes()

    exported, original = TextDetector(file).network, TorchNetwork(cfg)
    assert exported.settings == original.settings
    for shape in [(96, 96, 3), (160, 160, 3)]:
        rgb = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)
        (scores, sides), (true_scores, true_sides) = exported(rgb), original(rgb)
        np.testing.assert_allclose(np.sort(scores), np.sort(true_scores), atol=1e-3)
        np.testing.assert_allclose(np.sort(sides, axis=0), np.sort(true_sides, axis=0), atol=0.1)
    assert "exists" in pbformer("export", tmp_path / "weights.pth", "--out", file).err


def test_attention_draws_four_maps_of_a_model_with_cpa(pbformer, tiny_dataset, tmp_path):
    saved_model(tmp_path / "cpa.pth", "paper/total_text.yaml")
    saved_model(tmp_path / "fpn.pth", "fast/mobile.yaml")
    command = "attention", tiny_dataset / "photo0.png", "--out", tmp_path / "maps.png", "--model"
    assert "FPN, not CPA" in pbformer(*command, tmp_path / "fpn.pth").err
    assert pbformer(*command, tmp_path / "cpa.pth").status == 0
    picture = read_photo(tmp_path / "maps.png").rgb
    assert picture.shape == (192, 192, 3)
    assert (picture[50:96, :96] != picture[50:96, 96:]).any()
