"""The one meta-architecture. The paper's model, the fast ones and the ablations are its configs."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.modeling import META_ARCH_REGISTRY, Backbone, build_backbone
from detectron2.structures import Instances
from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.network_io import canvas_size, to_texts
from .head import HeadOutput, PBTransformerHead
from .instances import to_instances
from .registries import HEAD_REGISTRY, build
from .structures import Pyramid

Inputs = list[dict[str, Any]]


@META_ARCH_REGISTRY.register()
class PBFormer(nn.Module):
    """Figure 2: a backbone and a PB transformer head.

    Args:
        square: Whether images are padded to a square.
        threshold: The least score of a result.
        bf16: Whether the network runs under autocast. Geometry and the loss stay in fp32.
        compiled: Whether the network runs through ``torch.compile``.
    """

    pixel_mean: Tensor
    pixel_std: Tensor

    @configurable
    def __init__(
        self,
        *,
        backbone: Backbone,
        head: PBTransformerHead,
        pixel_mean: list[float],
        pixel_std: list[float],
        square: bool,
        threshold: float,
        bf16: bool = False,
        compiled: bool = False,
    ) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = head
        self.square = square
        self.threshold = threshold
        self.bf16 = bf16
        self.compiled = compiled
        self.register_buffer("pixel_mean", torch.tensor(pixel_mean).view(3, 1, 1), persistent=False)
        self.register_buffer("pixel_std", torch.tensor(pixel_std).view(3, 1, 1), persistent=False)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {
            "backbone": build_backbone(cfg),
            "head": build(HEAD_REGISTRY, cfg.MODEL.PB_HEAD.NAME, cfg),
            "pixel_mean": cfg.MODEL.PIXEL_MEAN,
            "pixel_std": cfg.MODEL.PIXEL_STD,
            "square": cfg.MODEL.PBFORMER.SQUARE,
            "threshold": cfg.MODEL.PBFORMER.SCORE_THRESHOLD,
            "bf16": cfg.SOLVER.AMP.ENABLED and cfg.MODEL.DEVICE.startswith("cuda"),
            "compiled": cfg.MODEL.PBFORMER.COMPILE,
        }

    @property
    def device(self) -> torch.device:
        return self.pixel_mean.device

    def forward(self, inputs: Inputs) -> dict[str, Tensor] | list[dict[str, Instances]]:
        """Losses in training, and otherwise ``{"instances": ...}`` for each image.

        Args:
            inputs: For each image, ``image`` (3, H, W) in 0..255. In training also ``instances``
                with ``gt_sides`` (T, 2, 4, K, 2), and an ``ignored`` mask (H, W). Otherwise the
                ``height`` and ``width`` of the photo, in whose pixels the results are.
        """
        output = self.run_network(self.preprocess(inputs))
        if not self.training:
            return self.postprocess(output, inputs)
        sides = [x["instances"].gt_sides.to(self.device, non_blocking=True) for x in inputs]
        ignored = self._stack([x["ignored"].to(self.device, non_blocking=True) for x in inputs])
        return self.head.losses(output, sides, ignored)

    def preprocess(self, inputs: Inputs) -> Tensor:
        """(B, 3, H, W): normalised, and padded with the mean colour."""
        images = [x["image"].to(self.device, non_blocking=True) for x in inputs]
        batch = self._stack([(image - self.pixel_mean) / self.pixel_std for image in images])
        return batch.contiguous(memory_format=torch.channels_last)

    def network(self, images: Tensor) -> HeadOutput:
        """All that has weights, as one graph of tensors."""
        canvas = torch.stack(
            [images.new_full((), side) for side in (images.shape[3], images.shape[2])]
        )
        return self.head(Pyramid(list(self.backbone(images).values()), canvas))

    def run_network(self, images: Tensor) -> HeadOutput:
        graphs = images.is_cuda and not self.training
        network = _compiled_network(graphs) if self.compiled else PBFormer.network
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            return network(self, images)

    def answers(self, output: HeadOutput) -> tuple[Tensor, Tensor]:
        """The last layer's (B, Q) scores and (B, Q, 4, K, 2) sides."""
        last = output.layers[-1]
        return last.logits.sigmoid(), self.head.shape.sample(last.params)

    def postprocess(self, output: HeadOutput, inputs: Inputs) -> list[dict[str, Instances]]:
        all_scores, all_sides = (values.detach().cpu().numpy() for values in self.answers(output))
        order, results = self.head.shape.band_order, []
        for x, scores, sides in zip(inputs, all_scores, all_sides, strict=True):
            _, height, width = x["image"].shape
            photo = x.get("width", width), x.get("height", height)
            texts = to_texts(scores, sides, self.threshold, (width, height), photo, order)
            results.append({"instances": to_instances(texts, photo[::-1], order).to(self.device)})
        return results

    def _stack(self, images: list[Tensor]) -> Tensor:
        heights, widths = zip(*(image.shape[-2:] for image in images), strict=True)
        height, width = canvas_size(max(heights), max(widths), self.square)
        return torch.stack(
            [F.pad(i, (0, width - i.shape[-1], 0, height - i.shape[-2])) for i in images]
        )


@cache
def _compiled_network(cuda_graphs: bool) -> Callable[[PBFormer, Tensor], HeadOutput]:
    mode = "reduce-overhead" if cuda_graphs else "default"
    return torch.compile(PBFormer.network, fullgraph=True, mode=mode)
