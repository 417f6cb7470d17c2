"""A backbone is an ImageNet trunk and a fusion of its levels."""

from typing import Any, Self

import timm
from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling import BACKBONE_REGISTRY, Backbone
from torch import Tensor, nn

from ..errors import UserError
from .fusions import Fusion
from .registries import FUSION_REGISTRY, build


class Trunk(nn.Module):
    """A timm model's maps at strides 8, 16 and 32. Building one downloads nothing."""

    def __init__(self, name: str, freeze_at: int, frozen_bn: bool) -> None:
        super().__init__()
        if not timm.is_model(name):
            raise UserError(f"MODEL.TRUNK.NAME is {name!r}, which timm doesn't know")
        self.name = name
        self.network = self._create(pretrained=False)
        self.channels: list[int] = self.network.feature_info.channels()

        modules = dict(self.network.named_modules())
        self._frozen = [m for m in modules.values() if frozen_bn and isinstance(m, nn.BatchNorm2d)]
        if freeze_at:
            stages = self.network.feature_info.info
            if freeze_at > len(stages):
                raise UserError(f"MODEL.BACKBONE.FREEZE_AT is over {name}'s {len(stages)} stages")
            # timm flattens some trunks, which turns "stages.0" into "stages_0".
            flat = {key.replace(".", "_"): module for key, module in modules.items()}
            stage = flat[stages[freeze_at - 1]["module"].replace(".", "_")]
            ordered = list(modules.values())
            early = ordered[: ordered.index(list(stage.modules())[-1]) + 1]
            self._frozen += [m for m in early if list(m.parameters(recurse=False))]
        for module in self._frozen:
            module.requires_grad_(False)
        self.train()

    def _create(self, pretrained: bool) -> Any:
        return timm.create_model(
            self.name, pretrained, features_only=True, out_indices=(-3, -2, -1)
        )

    def load_imagenet_weights(self) -> None:
        self.network.load_state_dict(self._create(pretrained=True).state_dict())

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self._frozen:
            module.eval()
        return self

    def forward(self, images: Tensor) -> list[Tensor]:
        return self.network(images)


class FusedBackbone(Backbone):
    """Four maps of one width, ``p3`` to ``p6``. Their strides are nominal: CPA enlarges them."""

    def __init__(self, trunk: Trunk, fusion: Fusion) -> None:
        super().__init__()
        self.trunk = trunk
        self.fusion = fusion
        self._out_feature_strides = {f"p{level}": 2**level for level in range(3, 7)}
        self._out_features = list(self._out_feature_strides)
        self._out_feature_channels = dict.fromkeys(self._out_features, fusion.width)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return dict(zip(self._out_features, self.fusion(self.trunk(images)), strict=True))


@BACKBONE_REGISTRY.register()
def build_fused_backbone(cfg: CfgNode, input_shape: ShapeSpec) -> FusedBackbone:
    """Any ``MODEL.TRUNK`` with any ``MODEL.FUSION``."""
    own = cfg.MODEL.TRUNK
    trunk = Trunk(own.NAME, cfg.MODEL.BACKBONE.FREEZE_AT, own.FROZEN_BN)
    return FusedBackbone(trunk, build(FUSION_REGISTRY, cfg.MODEL.FUSION.NAME, cfg, trunk.channels))


@BACKBONE_REGISTRY.register()
def build_cpa_resnet_backbone(cfg: CfgNode, input_shape: ShapeSpec) -> FusedBackbone:
    """The paper's backbone: a ResNet of any depth, with CPA."""
    if not is_cpa_resnet(cfg):
        raise UserError(
            f"{cfg.MODEL.TRUNK.NAME} with {cfg.MODEL.FUSION.NAME} isn't a ResNet with CPA: "
            "set MODEL.BACKBONE.NAME to build_fused_backbone"
        )
    return build_fused_backbone(cfg, input_shape)


def is_cpa_resnet(cfg: CfgNode) -> bool:
    return cfg.MODEL.FUSION.NAME == "CPA" and "resnet" in cfg.MODEL.TRUNK.NAME
