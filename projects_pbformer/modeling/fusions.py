"""Cross-scale pixel attention (Section 3.1), and its rivals in Table 4."""

from collections.abc import Sequence
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.layers import get_norm
from torch import Tensor, nn
from torch.nn import functional as F

from .registries import FUSION_REGISTRY


def resize(level: Tensor, size: Sequence[int]) -> Tensor:
    return F.interpolate(level, size=tuple(size), mode="bilinear", align_corners=False)


class Fusion(nn.Module):
    """Brings a trunk's three maps to four levels of one width. Subclasses then :meth:`fuse` them.

    Args:
        channels: The widths of the trunk's maps.
        enlarge: Size of the finest level, in percent. Each other level is half of the one before.
    """

    @configurable
    def __init__(self, *, channels: list[int], width: int, norm: str, enlarge: int) -> None:
        super().__init__()
        self.width = width
        self.enlarge = enlarge
        self.projections = nn.ModuleList(nn.Conv2d(c, width, 1, bias=False) for c in channels)
        self.coarsest = nn.Conv2d(channels[-1], width, 3, stride=2, padding=1, bias=False)
        self.norms = nn.ModuleList(get_norm(norm, width) for _ in range(len(channels) + 1))

    @classmethod
    def from_config(cls, cfg: CfgNode, channels: list[int]) -> dict[str, Any]:
        fusion = cfg.MODEL.FUSION
        return {
            "channels": channels,
            "width": fusion.WIDTH,
            "norm": fusion.NORM,
            "enlarge": fusion.ENLARGE,
        }

    def project(self, maps: list[Tensor]) -> list[Tensor]:
        """Maps of sizes R1 to R3 give levels of sizes D1 to D4.

        The paper enlarges before its 1 x 1 convolutions. They commute, and this order is cheaper.
        """
        levels = [conv(level) for conv, level in zip(self.projections, maps, strict=True)]
        levels.append(self.coarsest(maps[-1]))
        if self.enlarge != 100:
            height, width = (side * self.enlarge // 100 for side in maps[0].shape[2:])
            levels = [
                resize(level, ((height - 1) // 2**i + 1, (width - 1) // 2**i + 1))
                for i, level in enumerate(levels)
            ]
        return [norm(level) for norm, level in zip(self.norms, levels, strict=True)]

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        """Mix four (B, C, h, w) levels, and keep their shapes."""
        raise NotImplementedError

    def forward(self, maps: list[Tensor]) -> list[Tensor]:
        return self.fuse(self.project(maps))


@FUSION_REGISTRY.register()
class NoFusion(Fusion):
    """Deformable DETR's levels, as they are."""

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        return levels


@FUSION_REGISTRY.register()
class CPA(Fusion):
    """Each pixel and channel favours the scale where it is strongest. This adds no parameters."""

    @staticmethod
    def attend(levels: list[Tensor]) -> tuple[Tensor, Tensor]:
        """The paper's F and A, both (L, B, C, D, D), where D is the second level's size."""
        aligned = torch.stack([resize(level, levels[1].shape[2:]) for level in levels])
        return aligned, aligned.softmax(dim=0)

    @classmethod
    def enhance(cls, levels: list[Tensor]) -> list[Tensor]:
        """Each level times its attention, back at its own size."""
        aligned, attention = cls.attend(levels)
        enhanced = (aligned * attention).unbind()
        return [resize(new, old.shape[2:]) for new, old in zip(enhanced, levels, strict=True)]

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        return self.enhance(levels)


@FUSION_REGISTRY.register()
class FPN(Fusion):
    """Top-down fusion. Each level is smoothed before it passes on, so context builds up."""

    @configurable
    def __init__(self, *, width: int, norm: str, **others: Any) -> None:
        super().__init__(width=width, norm=norm, **others)
        # A 3 x 3 convolution on a mobile trunk's widest map would outweigh the rest of the fusion.
        self.coarsest = nn.Sequential(  # type: ignore[assignment]
            nn.Conv2d(self.coarsest.in_channels, width, 1, bias=False),
            nn.Conv2d(width, width, 3, stride=2, padding=1, bias=False),
        )
        self.smooth = nn.ModuleList(
            nn.Sequential(nn.Conv2d(width, width, 3, padding=1, bias=False), get_norm(norm, width))
            for _ in self.norms
        )

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        fused = [self.smooth[-1](levels[-1].relu()).relu()]
        for index in reversed(range(len(levels) - 1)):
            merged = levels[index] + resize(fused[0], levels[index].shape[2:])
            fused.insert(0, self.smooth[index](merged).relu())
        return fused


@FUSION_REGISTRY.register()
class FPNWithCPA(FPN):
    """FPN's levels plus what CPA makes of them. In their place, it would blur the finest."""

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        levels = super().fuse(levels)
        return [old + new for old, new in zip(levels, CPA.enhance(levels), strict=True)]


@FUSION_REGISTRY.register()
class AdaptiveScaleFusion(Fusion):
    """DB++'s ASF (Section 6.2): convolutions predict one spatial mask for each level."""

    @configurable
    def __init__(self, *, width: int, **others: Any) -> None:
        super().__init__(width=width, **others)
        levels = len(self.norms)
        self.mix = nn.Conv2d(levels * width, width // 4, 3, padding=1)
        self.spatial = nn.Sequential(
            nn.Conv2d(1, 1, 3, padding=1), nn.ReLU(), nn.Conv2d(1, 1, 1), nn.Sigmoid()
        )
        self.masks = nn.Sequential(nn.Conv2d(width // 4, levels, 1), nn.Sigmoid())

    def fuse(self, levels: list[Tensor]) -> list[Tensor]:
        mixed = self.mix(torch.cat([resize(level, levels[1].shape[2:]) for level in levels], dim=1))
        masks = self.masks(mixed + self.spatial(mixed.mean(dim=1, keepdim=True))).split(1, dim=1)
        return [
            level * resize(mask, level.shape[2:]) for level, mask in zip(levels, masks, strict=True)
        ]
