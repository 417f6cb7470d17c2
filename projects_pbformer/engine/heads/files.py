"""A head as one ONNX file, which both runs it and lets training go on from it."""

import json
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from ...files import replacing
from ...runtime.recognition.heads import FORMAT, METADATA_KEY
from ...runtime.recognition.ppocr import FEATURES
from ..graphs import trace
from .network import ColumnClassifier


def save_head(network: ColumnClassifier, labels: Sequence[str], path: Path) -> None:
    inputs, axes = {"features": torch.zeros(64, FEATURES)}, {0: torch.export.Dim("columns")}
    with_softmax = nn.Sequential(network, nn.Softmax(dim=1))
    exported = trace(with_softmax, inputs, axes, ["probabilities"])
    settings = {"format": FORMAT, "labels": list(labels), "dilations": network.dilations}
    helper.set_model_props(exported, {METADATA_KEY: json.dumps(settings)})
    with replacing(path) as file:
        file.write(exported.SerializeToString())


def load_head(path: Path) -> tuple[ColumnClassifier, list[str]]:
    """The network, and its labels."""
    exported = onnx.load(path)
    settings = json.loads({x.key: x.value for x in exported.metadata_props}[METADATA_KEY])
    weights = {
        x.name.removeprefix("0.").removesuffix(".fp16"): torch.tensor(numpy_helper.to_array(x))
        for x in exported.graph.initializer
    }
    classes, width = weights["classify.weight"].shape
    network = ColumnClassifier(classes, width, settings["dilations"])
    network.load_state_dict({name: weights[name] for name in network.state_dict()})
    return network, settings["labels"]
