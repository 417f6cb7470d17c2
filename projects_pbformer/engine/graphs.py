"""From a torch module to a small ONNX graph."""

import logging
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn


def trace(
    network: nn.Module,
    inputs: dict[str, Tensor],
    axes: dict[int, Any],
    outputs: list[str],
    quantise: Callable[[onnx.ModelProto], onnx.ModelProto] | None = None,
) -> onnx.ModelProto:
    """``axes`` are those of every input whose size may change."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=(axes,) * len(inputs),
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    exported = quantise(program.model_proto) if quantise else program.model_proto
    for node in exported.graph.node:  # stack traces, with the paths of the exporting machine
        node.ClearField("metadata_props")
    constants = [buffer for name, buffer in network.named_buffers() if "running_" not in name]
    _store_as_fp16(exported.graph, constants)
    return exported


def _store_as_fp16(graph: onnx.GraphProto, constants: list[Tensor]) -> None:
    """Halve the file. A runtime widens the weights again as it loads them.

    The geometry's ``constants`` multiply coordinates, where fp16's error would be whole pixels.
    The exporter may have renamed or transposed them, so they are known by their values.
    """
    exact = {np.sort(constant.numpy(), axis=None).tobytes() for constant in constants}
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        large = values.dtype == np.float32 and values.size >= 4096 and np.abs(values).max() < 6e4
        if large and np.sort(values, axis=None).tobytes() not in exact:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.fp16"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
