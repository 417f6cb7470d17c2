"""Where bf16 is used, and where it must not be."""

import torch
from torch import Tensor, nn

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

    @classmethod
    def adopt(cls, network: nn.Module) -> None:
        """Make those convolutions of a network into this class. Their weights stay."""
        for conv in network.modules():
            depthwise = type(conv) is nn.Conv2d and conv.groups == conv.in_channels > 1
            if depthwise and (conv.stride, conv.kernel_size) != ((1, 1), (3, 3)):
                conv.__class__ = cls
