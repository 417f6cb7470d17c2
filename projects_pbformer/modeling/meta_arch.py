"""The one meta-architecture. The paper's model, the fast ones and the ablations are its configs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.modeling import META_ARCH_REGISTRY, Backbone, build_backbone
from detectron2.structures import Instances
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import UserError
from ..runtime.backends.network import Settings, canvas_size
from ..runtime.effort import effort_named
from ..runtime.pipeline import Pipeline
from .fine_text import FineTextMap
from .head import HeadOutput, PBTransformerHead
from .instances import to_instances
from .kernels import has_bf16, use_quick_kernels
from .line_map import LineMap
from .networks import TorchNetwork
from .registries import HEAD_REGISTRY, SECOND_LOOK_REGISTRY, build
from .strip_transformer import StripTransformer
from .structures import Pyramid
from .text_mask import TextMask
from .tracer import LineTracer

Inputs = list[dict[str, Any]]


@META_ARCH_REGISTRY.register()
class PBFormer(nn.Module):
    """Figure 2: a backbone and a PB transformer head.

    Args:
        fine_text, line_map, text_mask, second_look: Optional parts, which the paper doesn't have.
        settings: How images reach the network, and which answers are results.
        bf16: Whether the networks train under autocast. Geometry and the loss stay in fp32.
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
        fine_text: FineTextMap | None = None,
        line_map: LineMap | None = None,
        text_mask: TextMask | None = None,
        second_look: LineTracer | StripTransformer | None = None,
        pixel_mean: list[float],
        pixel_std: list[float],
        settings: Settings,
        effort: str = "normal",
        bf16: bool = False,
        compiled: bool = False,
    ) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = head
        self.fine_text = fine_text
        self.line_map = line_map
        self.text_mask = text_mask
        self.second_look = second_look
        self.settings = replace(settings, band_order=head.shape.band_order)
        self.threshold = settings.threshold
        self.effort = effort_named(effort)
        self.bf16 = bf16
        self.compiled = compiled
        self.register_buffer("pixel_mean", torch.tensor(pixel_mean).view(3, 1, 1), persistent=False)
        self.register_buffer("pixel_std", torch.tensor(pixel_std).view(3, 1, 1), persistent=False)
        use_quick_kernels(self)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        own, look = cfg.MODEL.PBFORMER, cfg.MODEL.SECOND_LOOK.NAME
        if own.ZOOM and cfg.MODEL.FUSION.ENLARGE != 100:
            raise UserError("MODEL.PBFORMER.ZOOM needs cells of 8 pixels: MODEL.FUSION.ENLARGE 100")
        width, mask_weight = cfg.MODEL.FUSION.WIDTH, cfg.MODEL.PB_LOSS.MASK_WEIGHT
        return {
            "backbone": build_backbone(cfg),
            "head": build(HEAD_REGISTRY, cfg.MODEL.PB_HEAD.NAME, cfg),
            "fine_text": FineTextMap(width) if own.ZOOM and not own.LINE_MAP else None,
            "line_map": LineMap(width) if own.ZOOM and own.LINE_MAP else None,
            "text_mask": TextMask(width, mask_weight) if mask_weight else None,
            "second_look": build(SECOND_LOOK_REGISTRY, look, cfg) if look else None,
            "pixel_mean": cfg.MODEL.PIXEL_MEAN,
            "pixel_std": cfg.MODEL.PIXEL_STD,
            "settings": Settings(
                threshold=own.SCORE_THRESHOLD,
                short_side=cfg.INPUT.MIN_SIZE_TEST,
                long_side=cfg.INPUT.MAX_SIZE_TEST,
                square=own.SQUARE,
                band_order=None,
                page_side=cfg.INPUT.PAGE_SIZE_TEST,
                zooms=own.ZOOM,
                looks_again=bool(look),
                maps_lines=own.ZOOM and own.LINE_MAP,
                traces=look == LineTracer.__name__,
            ),
            "effort": own.EFFORT,
            "bf16": cfg.SOLVER.AMP.ENABLED and has_bf16(cfg.MODEL.DEVICE),
            "compiled": own.COMPILE,
        }

    @property
    def device(self) -> torch.device:
        return self.pixel_mean.device

    @property
    def zoom_map(self) -> LineMap | FineTextMap | None:
        return self.line_map or self.fine_text

    def forward(self, inputs: Inputs) -> dict[str, Tensor] | list[dict[str, Instances]]:
        """Losses in training, and otherwise ``{"instances": ...}`` for each image.

        Args:
            inputs: For each image, ``image`` (3, H, W) in 0..255. In training also ``instances``
                with ``gt_sides`` (T, 2, 4, K, 2), and an ``ignored`` mask (H, W). Otherwise the
                ``height`` and ``width`` of the photo, in whose pixels the results are. An image
                that the caller has resized is seen at that size alone.
                The second look trains on entries of their own, from ``data.strips``.
        """
        if not self.training:
            return [self._through_pipeline(x) for x in inputs]
        crops, strips = ([x for x in inputs if key in x] for key in ("image", "strips"))
        return (self._first_losses(crops) if crops else {}) | (
            self._second_losses(strips) if strips else {}
        )

    def check_trainable(self) -> None:
        """Refuse parts that don't fit together. Stored weights of any such model still load."""
        queries, decoder = self.head.queries, self.head.decoder
        if getattr(decoder, "needs_proposals", False) and not queries.proposes:
            names = type(decoder).__name__, type(queries).__name__
            raise UserError("{} corrects proposals, and {} makes none".format(*names))

    def for_pipeline(self) -> TorchNetwork:
        return TorchNetwork(self.settings, self._first_stage, self.second_look, self.device)

    def _first_stage(self, image: Tensor) -> list[Tensor]:
        return self.answers(self.run_network(self.preprocess([{"image": image}])))

    def _through_pipeline(self, inputs: dict[str, Any]) -> dict[str, Instances]:
        rgb = inputs["image"].to("cpu", torch.uint8).permute(1, 2, 0).contiguous().numpy()
        photo = inputs.get("height", rgb.shape[0]), inputs.get("width", rgb.shape[1])
        resized = max(rgb.shape[:2]) if photo != rgb.shape[:2] else None
        page = Pipeline(self.for_pipeline(), self.threshold, self.effort, resized)(rgb)
        stretch = photo[1] / rgb.shape[1], photo[0] / rgb.shape[0]
        texts = [replace(text, polygon=text.polygon * stretch) for text in page]
        return {"instances": to_instances(texts, photo, self.settings.band_order).to(self.device)}

    def _second_losses(self, inputs: Inputs) -> dict[str, Tensor]:
        assert self.second_look
        *strips, truth = (
            torch.cat([x[key] for x in inputs]).to(self.device, non_blocking=True)
            for key in (*self.second_look.inputs, "gt_columns")
        )
        with self.autocast():
            columns = self.second_look(*strips)
        return self.second_look.losses(columns, truth)

    def _first_losses(self, inputs: Inputs) -> dict[str, Tensor]:
        output = self.run_network(self.preprocess(inputs))
        sides = [x["instances"].gt_sides.to(self.device, non_blocking=True) for x in inputs]
        ignored = self._stack([x["ignored"].to(self.device, non_blocking=True) for x in inputs])
        losses = self.head.losses(output, sides, ignored)
        if zoom_map := self.zoom_map:
            truth = torch.stack([x["line_map"] for x in inputs]).to(self.device)
            with self.autocast():
                maps = zoom_map(output.pyramid.maps[0])
            losses |= zoom_map.losses(maps, truth)
        if self.text_mask:
            masks = self._stack([x["mask"].to(self.device, non_blocking=True) for x in inputs])
            with self.autocast():
                logits = self.text_mask(output.pyramid.maps[0])
            losses |= self.text_mask.losses(logits, masks)
        return losses

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16 and self.training)

    def preprocess(self, inputs: Inputs) -> Tensor:
        """(B, 3, H, W): normalised, and padded with the mean colour."""
        images = [x["image"].to(self.device, non_blocking=True) for x in inputs]
        batch = self._stack(images, lambda rgb: (rgb - self.pixel_mean) / self.pixel_std)
        return batch.contiguous(memory_format=torch.channels_last)

    def network(self, images: Tensor) -> HeadOutput:
        """All that has weights, as one graph of tensors."""
        height, width = images.shape[2:]
        canvas = torch.stack([images.new_full((), side) for side in (width, height)])
        return self.head(Pyramid(list(self.backbone(images).values()), canvas, width * height))

    def run_network(self, images: Tensor) -> HeadOutput:
        graphs = images.is_cuda and not self.training
        network = _compiled_network(graphs) if self.compiled else PBFormer.network
        with self.autocast():
            return network(self, images)

    def answers(self, output: HeadOutput) -> list[Tensor]:
        """The fields of the runtime's ``Answers``, for a batch."""
        last = output.layers[-1]
        answers = [last.logits.sigmoid(), self.head.shape.sample(last.params)]
        if zoom_map := self.zoom_map:
            answers.append(zoom_map.answers(zoom_map(output.pyramid.maps[0])))
        return answers

    def _stack(
        self, images: list[Tensor], before_padding: Callable[[Tensor], Tensor] = lambda x: x
    ) -> Tensor:
        heights, widths = zip(*(image.shape[-2:] for image in images), strict=True)
        height, width = canvas_size(max(heights), max(widths), self.settings.square)
        alike = (before_padding(torch.stack([*run])) for _, run in groupby(images, Tensor.size))
        return torch.cat(
            [F.pad(run, (0, width - run.shape[-1], 0, height - run.shape[-2])) for run in alike]
        )


@cache
def _compiled_network(cuda_graphs: bool) -> Callable[[PBFormer, Tensor], HeadOutput]:
    mode = "reduce-overhead" if cuda_graphs else "default"
    compiled = torch.compile(PBFormer.network, fullgraph=True, mode=mode)
    # The count of queries is read from a tensor, which torch 2.9 traces only if asked to.
    return torch._dynamo.config.patch(capture_scalar_outputs=True)(compiled)
