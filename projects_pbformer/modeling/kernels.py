"""Steering torch to the kernels that a CPU runs well."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from . import winograd
from .layers import full_precision

_WINOGRAD_CHANNELS = 128  # with fewer, its transforms cost what its products save


def has_bf16(device: str) -> bool:
    """Whether the device computes in bf16. One that only emulates it is far slower for it."""
    if device.startswith("cuda"):
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


class Depthwise(nn.Conv2d):
    """A convolution that stays in fp32 on a CPU.

    oneDNN has no bf16 kernel for the gradients of a depthwise convolution that is strided or wider
    than 3. Its fallback takes half of a MobileNet's training step.
    """

    def forward(self, level: Tensor) -> Tensor:
        if level.dtype != torch.bfloat16 or level.is_cuda or not level.requires_grad:
            return super().forward(level)
        with full_precision(level):
            return super().forward(level.float()).bfloat16()


class Pointwise(nn.Conv2d):
    """A 1 x 1 convolution that predicts on a CPU as a product of matrices.

    oneDNN would compile a kernel for each layer and each size of image, and sizes seldom repeat.
    """

    def forward(self, level: Tensor) -> Tensor:
        if torch.is_grad_enabled() or not level.is_cpu or torch.compiler.is_compiling():
            return super().forward(level)
        cells = F.linear(level.permute(0, 2, 3, 1), self.weight.flatten(1), self.bias)
        return cells.permute(0, 3, 1, 2)


class Wide(nn.Conv2d):
    """A 3 x 3 convolution of many channels, which trains in a CPU's fp32 by Winograd's method."""

    def forward(self, level: Tensor) -> Tensor:
        plain = level.is_cpu and not (
            torch.is_autocast_enabled("cpu") or torch.compiler.is_compiling()
        )
        if not (plain and level.requires_grad and level.dtype == torch.float32):
            return super().forward(level)
        level = winograd.convolve(level, self.weight)
        return level if self.bias is None else level + self.bias[:, None, None]


class StemPool(nn.MaxPool2d):
    """A ResNet's pooling, along one axis and then the other, where no gradient needs its indices.

    torch always finds them, which on a CPU takes a tenth of a training step.
    """

    def forward(self, level: Tensor) -> Tensor:
        if level.requires_grad or not level.is_cpu or torch.compiler.is_compiling():
            return super().forward(level)
        for _ in range(2):  # a canvas's sides are even
            evens, odds = level[:, :, ::2], level[:, :, 1::2]
            level = torch.maximum(evens, odds)
            level[:, :, 1:].clamp_(min=odds[:, :, :-1])
            level = level.transpose(2, 3)
        return level


def use_quick_kernels(network: nn.Module) -> None:
    """Give a network's layers these classes where they suit. Their weights stay."""
    for layer in network.modules():
        if type(layer) is nn.MaxPool2d:
            if (layer.kernel_size, layer.stride, layer.padding) == (3, 2, 1):
                layer.__class__ = StemPool
        elif type(layer) is nn.Conv2d:
            form = layer.kernel_size, layer.stride
            if layer.groups == layer.in_channels > 1 and form != ((3, 3), (1, 1)):
                layer.__class__ = Depthwise
            elif layer.groups == 1 and form == ((1, 1), (1, 1)) and layer.padding == (0, 0):
                layer.__class__ = Pointwise
            elif _is_wide(layer):
                layer.__class__ = Wide


def _is_wide(layer: nn.Conv2d) -> bool:
    form = layer.kernel_size, layer.stride, layer.padding, layer.dilation, layer.groups
    narrowest = min(layer.in_channels, layer.out_channels)
    return form == ((3, 3), (1, 1), (1, 1), (1, 1), 1) and narrowest >= _WINOGRAD_CHANNELS
