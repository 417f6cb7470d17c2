from copy import deepcopy

import torch
from torch import nn

from projects_pbformer.modeling.kernels import Depthwise, Pointwise, StemPool, use_quick_kernels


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
