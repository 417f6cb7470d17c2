"""Steering torch to the kernels that a CPU runs well."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import full_precision


def has_bf16(device: str) -> bool:
    """Whether the device computes in bf16. A CPU that only emulates it is far slower for it."""
    return device.startswith("cuda") or torch.cpu._is_avx512_bf16_supported()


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


def use_quick_convolutions(network: nn.Module) -> None:
    """Give a network's convolutions these classes where they suit. Their weights stay."""
    for conv in network.modules():
        if type(conv) is not nn.Conv2d:
            continue
        form = conv.kernel_size, conv.stride
        if conv.groups == conv.in_channels > 1 and form != ((3, 3), (1, 1)):
            conv.__class__ = Depthwise
        elif conv.groups == 1 and form == ((1, 1), (1, 1)) and conv.padding == (0, 0):
            conv.__class__ = Pointwise
