"""Writing a model as one ONNX file of standard operators."""

import json
import logging
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from detectron2.config import CfgNode
from onnx import helper, numpy_helper
from torch import Tensor, nn

from ..modeling import PBFormer
from ..runtime import onnx_network
from ..runtime.network_io import SIZE_DIVISIBILITY, canvas_size
from .models import load_model, save_model, settings_of


class _Exported(nn.Module):
    def __init__(self, model: PBFormer) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        images = (
            image.permute(2, 0, 1)[None].float() - self.model.pixel_mean
        ) / self.model.pixel_std
        scores, sides = self.model.answers(self.model.network(images))
        return scores[0], sides[0]


def export_folder(cfg: CfgNode, folder: Path) -> None:
    """Write ``model.pth``, ``config.yaml``, and the ``model.onnx`` of those very weights."""
    cfg = cfg.clone()
    cfg.defrost()
    save_model(folder, load_model(cfg), cfg)
    cfg.MODEL.WEIGHTS = str(folder / "model.pth")
    export_onnx(cfg, folder / "model.onnx")


def export_onnx(cfg: CfgNode, path: Path) -> None:
    """Export ``MODEL.WEIGHTS``. The graph takes any height and width that are multiples of 32."""
    cfg = cfg.clone()
    cfg.merge_from_list(["MODEL.DEVICE", "cpu"])
    model = load_model(cfg).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
    example = torch.zeros(*canvas_size(256, 384, square=False), 3, dtype=torch.uint8)
    sides = {axis: SIZE_DIVISIBILITY * torch.export.Dim(name) for axis, name in enumerate("hw")}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Exported(model).eval(),
            (example,),
            input_names=["image"],
            output_names=["scores", "sides"],
            dynamic_shapes=(sides,),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    exported = program.model_proto
    for node in exported.graph.node:  # stack traces, with the paths of the exporting machine
        node.ClearField("metadata_props")
    _store_as_fp16(exported.graph)

    padding = [round(value) for value in cfg.MODEL.PIXEL_MEAN]
    metadata = {"format": onnx_network.FORMAT, "padding": padding} | asdict(settings_of(cfg, model))
    helper.set_model_props(exported, {onnx_network.METADATA_KEY: json.dumps(metadata)})
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(exported, path)


def _store_as_fp16(graph: onnx.GraphProto) -> None:
    """Halve the file. A runtime widens the weights again as it loads them."""
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size >= 4096 and np.abs(values).max() < 6e4:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.fp16"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
