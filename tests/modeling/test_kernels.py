from copy import deepcopy

import pytest
import torch
from torch import nn

from projects_pbformer.modeling.kernels import (
    Depthwise,
    Pointwise,
    StemPool,
    Wide,
    has_bf16,
    use_quick_kernels,
)


@torch.no_grad()
def test_quick_layers_give_what_the_plain_ones_do():
    torch.manual_seed(0)
    plain = nn.Sequential(
        nn.MaxPool2d(3, 2, 1),
        nn.Conv2d(4, 6, 1),
        nn.Conv2d(6, 6, 5, groups=6),
        nn.Conv2d(6, 6, 1, stride=2),
    )
    use_quick_kernels(quick := deepcopy(plain))
    assert [type(layer) for layer in quick] == [StemPool, Pointwise, Depthwise, nn.Conv2d]
    images = torch.randn(2, 4, 32, 64).contiguous(memory_format=torch.channels_last)
    torch.testing.assert_close(quick(images), plain(images))
    assert quick[0](images).is_contiguous(memory_format=torch.channels_last)


def test_a_depthwise_layer_learns_in_fp32_under_bf16():
    use_quick_kernels(layer := nn.Conv2d(4, 4, 5, groups=4))
    level = torch.randn(2, 4, 9, 9).bfloat16().requires_grad_()
    with torch.autocast("cpu", torch.bfloat16):
        result = layer(level)
    assert result.equal(nn.Conv2d.forward(layer, level.float()).bfloat16())


@pytest.mark.parametrize("native", [False, True])
def test_a_gpu_trains_in_bf16_only_if_it_has_it(monkeypatch, native):
    def supported(including_emulation=True):
        return native or including_emulation

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", supported)
    assert has_bf16("cuda:0") is native


@pytest.mark.parametrize("size", [(1, 1), (8, 12), (7, 10)])
@pytest.mark.parametrize("bias", [False, True])
def test_a_wide_layer_has_a_plain_one_s_values_and_gradients(size, bias):
    torch.manual_seed(0)
    plain = nn.Conv2d(128, 136, 3, padding=1, bias=bias)
    use_quick_kernels(wide := deepcopy(plain))
    assert type(wide) is Wide
    level, gradient = torch.randn(2, 128, *size, requires_grad=True), torch.randn(2, 136, *size)

    def run(layer):
        result = layer(level)
        return result, *torch.autograd.grad(result, [level, *layer.parameters()], gradient)

    assert not run(wide)[0].equal(run(plain)[0])  # so it took its own way
    torch.testing.assert_close(run(wide), run(plain), atol=1e-3, rtol=1e-3)
