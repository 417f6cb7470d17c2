"""Parts in any pairing, and on a canvas of any size."""

from itertools import product

import pytest
import torch
from detectron2.modeling import build_model

from projects_pbformer import UserError
from projects_pbformer.engine.configs import dump_config, parse_config
from projects_pbformer.modeling import DECODER_REGISTRY, ENCODER_REGISTRY, QUERIES_REGISTRY
from projects_pbformer.modeling.dense_proposals import _strides
from projects_pbformer.modeling.shapes import axes
from projects_pbformer.modeling.structures import Pyramid
from tests.modeling.test_models import PAPER, example
from tests.models import tiny_config

REGISTRIES = ENCODER_REGISTRY, QUERIES_REGISTRY, DECODER_REGISTRY
PAIRINGS = list(product(*([name for name, _ in registry] for registry in REGISTRIES)))


@pytest.mark.parametrize(("encoder", "queries", "decoder"), PAIRINGS)
def test_a_pairing_trains_every_parameter_or_is_refused(encoder, queries, decoder):
    parts = {"ENCODER": encoder, "QUERIES": queries, "DECODER": decoder}
    model = build_model(tiny_config(PAPER, **{f"MODEL.PB_HEAD.{k}": v for k, v in parts.items()}))
    if queries == "LearnedQueries" and decoder != "DeformableDecoder":
        with pytest.raises(UserError, match=f"{decoder} corrects proposals"):
            model.check_trainable()
        return
    model.check_trainable()
    sum(model([example(0), example(1)]).values()).backward()
    assert [name for name, p in model.named_parameters() if p.grad is None] == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"MODEL.FUSION.NAME": "FPN"}, "isn't a ResNet with CPA"),
        ({"MODEL.TRUNK.NAME": "test_efficientnet"}, "isn't a ResNet with CPA"),
        ({"MODEL.PBFORMER.ZOOM": True}, "ENLARGE 100"),
        ({"MODEL.PB_HEAD.HEADS": 5}, "5 heads"),
    ],
)
def test_parts_that_dont_fit_are_refused(changes, cause):
    with pytest.raises(UserError, match=cause):
        build_model(tiny_config(PAPER, **changes))


def pyramid_with_a_patch(width, height):
    """The same features in the top left corner of a canvas of any size, and zeros around them."""
    torch.manual_seed(1)
    maps = [torch.zeros(1, 32, height // s, width // s) for s in (8, 16, 32, 64)]
    for level, side in zip(maps, (16, 8, 4, 2), strict=True):
        level[..., :side, :side] = torch.randn(32, side, side)
    return Pyramid(maps, torch.tensor([width, height]).float(), width * height)


def test_the_papers_encoder_sees_a_place_alike_on_any_canvas():
    torch.manual_seed(0)
    encoder = build_model(tiny_config(PAPER)).head.encoder.requires_grad_(False)
    for parameter in encoder.parameters():  # at first, positions have no say
        parameter += 0.05 * torch.randn_like(parameter)
    small, large = (encoder(pyramid_with_a_patch(*size)) for size in [(896, 896), (1280, 1024)])
    corners = (pyramid.maps[0][..., :8, :8] for pyramid in (small, large))
    torch.testing.assert_close(*corners, atol=1e-3, rtol=0)


@pytest.mark.parametrize(("queries", "side"), [("LearnedQueries", 80), ("TwoStageQueries", 40)])
def test_the_papers_first_guesses_are_as_large_on_any_canvas(queries, side):
    head = build_model(tiny_config(PAPER, MODEL__PB_HEAD__QUERIES=queries)).head
    for size in [(128, 128), (640, 320)]:
        made = head.queries(pyramid_with_a_patch(*size))
        first = head.shape.sample((made.proposals or made.first_guess).params[0, 0])
        torch.testing.assert_close(axes(first), side * torch.eye(2), atol=0.01, rtol=0)


def test_the_papers_decoder_corrects_by_as_many_pixels_on_any_canvas():
    head = build_model(tiny_config(PAPER)).head.requires_grad_(False)
    head.decoder.deltas[-1].bias.fill_(0.25)
    for size in [(128, 128), (640, 320)]:
        pyramid = pyramid_with_a_patch(*size)
        queries = head.queries(pyramid)
        moves = head.decoder(queries, pyramid)[0].params - queries.first_guess.params
        torch.testing.assert_close(moves, torch.full_like(moves, 20), atol=1e-3, rtol=0)


def test_dense_proposals_know_the_cells_that_cpa_enlarges():
    model = build_model(tiny_config(PAPER, MODEL__PB_HEAD__QUERIES="DenseProposals"))
    output = model.network(torch.zeros(1, 3, 800, 800))
    assert _strides(output.pyramid).unique().tolist() == [6.25, 12.5, 25, 50]
    assert output.layers[0].logits.shape[1] == 12 * 800**2 // 640**2


def test_a_stored_model_keeps_the_units_and_the_backbone_that_it_was_trained_with():
    stored = "MODEL: {BACKBONE: {NAME: build_cpa_resnet_backbone}, FUSION: {NAME: FPN}}\n"
    cfg = parse_config(stored)
    assert (cfg.MODEL.PB_HEAD.CANVAS, cfg.MODEL.BACKBONE.NAME) == (0, "build_fused_backbone")
    assert parse_config(dump_config(cfg)) == cfg
