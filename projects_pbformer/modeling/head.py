"""The PB transformer head: an encoder, a source of queries, a decoder and a shape."""

from dataclasses import dataclass
from typing import Any

from detectron2.config import CfgNode, configurable
from detectron2.utils import comm
from torch import Tensor, distributed, nn

from . import registries
from .losses import SetCriterion
from .queries import QuerySource
from .registries import build
from .shapes import Shape
from .structures import Predictions, Pyramid, Targets


@dataclass
class HeadOutput:
    layers: list[Predictions]  # of each decoder layer, the answer last
    proposals: Predictions | None
    pyramid: Pyramid


@registries.HEAD_REGISTRY.register()
class PBTransformerHead(nn.Module):
    """From a pyramid to a set of scored shapes, with no NMS."""

    @configurable
    def __init__(
        self,
        *,
        encoder: nn.Module,
        queries: QuerySource,
        decoder: nn.Module,
        shape: Shape,
        criterion: SetCriterion,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.queries = queries
        self.decoder = decoder
        self.shape = shape
        self.criterion = criterion

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        head = cfg.MODEL.PB_HEAD
        shape = build(registries.SHAPE_REGISTRY, cfg.MODEL.SHAPE.NAME, cfg)
        return {
            "encoder": build(registries.ENCODER_REGISTRY, head.ENCODER, cfg),
            "queries": build(registries.QUERIES_REGISTRY, head.QUERIES, cfg, shape),
            "decoder": build(registries.DECODER_REGISTRY, head.DECODER, cfg, shape),
            "shape": shape,
            "criterion": SetCriterion(cfg, shape),
        }

    def forward(self, pyramid: Pyramid) -> HeadOutput:
        pyramid = self.encoder(pyramid)
        queries = self.queries(pyramid)
        return HeadOutput(self.decoder(queries, pyramid), queries.proposals, pyramid)

    def losses(self, output: HeadOutput, sides: list[Tensor], ignored: Tensor) -> dict[str, Tensor]:
        """Eq. 11 on every decoder layer, and the proposals' loss, per text of the whole batch.

        Args:
            sides: For each image, (texts, 2, 4, K, 2): two namings of each text's sides.
            ignored: (B, H, W) bool, the don't-care regions.
        """
        shape, canvas = self.shape, output.pyramid.canvas
        sides, filler = [shape.orient(s) for s in sides], shape.sample(shape.unit_box)
        targets = Targets.pad(sides, ignored, filler, self.criterion.crowd)
        stages = {
            str(index): self.criterion(layer, targets, canvas)
            for index, layer in enumerate(output.layers)
        }
        if output.proposals is not None:
            stages["proposals"] = self.queries.losses(
                output.proposals, output.pyramid, targets, self.criterion
            )

        texts = (targets.real * targets.weights).sum() / comm.get_world_size()
        if comm.get_world_size() > 1:
            distributed.all_reduce(texts)
        return {
            f"loss_{name}_{stage}": loss / texts.clamp(min=1)
            for stage, losses in stages.items()
            for name, loss in losses.items()
        }
