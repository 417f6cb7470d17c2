"""Writing a model as one ONNX file of standard operators."""

import base64
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import torch
from detectron2.config import CfgNode
from onnx import helper
from torch import Tensor, nn

from ..files import filling, replacing
from ..legacy import strips as old_strips
from ..model_files import HEAD
from ..modeling import PBFormer
from ..modeling.strip_transformer import StripTransformer
from ..modeling.tracer import LineTracer
from ..runtime.backends import onnx_network
from ..runtime.backends.network import SIZE_DIVISIBILITY, Answers, canvas_size
from ..runtime.detection import strips
from .graphs import trace
from .models import load_model, save_model
from .quantising import first_stage_in_int8, tracer_in_int8


class _FirstStage(nn.Module):
    def __init__(self, model: PBFormer) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        model = self.model
        # Arithmetic on a last axis of three colours wouldn't be vectorised.
        mean, std = (
            x.flatten().repeat(SIZE_DIVISIBILITY) for x in (model.pixel_mean, model.pixel_std)
        )
        runs = (image.view(-1, len(mean)).float() - mean) / std
        images = runs.view(1, *image.shape).permute(0, 3, 1, 2)
        return tuple(values[0] for values in model.answers(model.network(images)))


class _SecondLook(nn.Module):
    def __init__(self, look: LineTracer | StripTransformer) -> None:
        super().__init__()
        self.look = look

    def forward(self, strips: Tensor, aspects: Tensor | None = None) -> Tensor:
        inputs = (strips, aspects)[: len(self.look.inputs)]
        return self.look.answers(self.look(*inputs))


def export_folder(cfg: CfgNode, folder: Path, head: Path | None = None) -> None:
    """Write ``model.pth``, ``config.yaml``, the ``model.onnx`` of those weights, and their head."""
    cfg = cfg.clone()
    cfg.defrost()
    model = load_model(cfg)
    with filling(folder) as partial:  # so that a folder never holds the files of two models
        save_model(partial, model, cfg)
        cfg.MODEL.WEIGHTS = str(partial / "model.pth")
        export_onnx(cfg, partial / "model.onnx")
        if head:
            shutil.copyfile(head, partial / HEAD)


def export_onnx(cfg: CfgNode, path: Path) -> None:
    """Export ``MODEL.WEIGHTS``. The graph takes any height and width that are multiples of 32."""
    cfg = cfg.clone()
    cfg.merge_from_list(["MODEL.DEVICE", "cpu"])
    model = load_model(cfg).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
    image = torch.zeros(*canvas_size(256, 384, square=False), 3, dtype=torch.uint8)
    sides = {axis: SIZE_DIVISIBILITY * torch.export.Dim(name) for axis, name in enumerate("hw")}
    outputs = list(Answers._fields[: 3 if model.zoom_map else 2])
    int8 = cfg.MODEL.PBFORMER.INT8 and model.settings.traces
    first, second = (first_stage_in_int8, tracer_in_int8) if int8 else (None, None)
    exported = trace(_FirstStage(model), {"image": image}, sides, outputs, first)

    padding = [round(value) for value in cfg.MODEL.PIXEL_MEAN]
    settings = {"format": onnx_network.FORMAT, "padding": padding} | asdict(model.settings)
    metadata = {onnx_network.METADATA_KEY: json.dumps(settings)}
    if model.second_look:
        strip = strips if model.settings.traces else old_strips
        examples = image.new_zeros(5, strip.HEIGHT, strip.WIDTH, 3), torch.ones(5)
        inputs = dict(zip(model.second_look.inputs, examples, strict=False))
        count = {0: torch.export.Dim("strips")}
        look = trace(_SecondLook(model.second_look), inputs, count, ["columns"], second)
        metadata[onnx_network.SECOND_LOOK_KEY] = base64.b64encode(look.SerializeToString()).decode()
    helper.set_model_props(exported, metadata)
    with replacing(path) as file:
        file.write(exported.SerializeToString())
