"""Turning dense convolutions into int8, which is two to three times as fast."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions, quantization

from ..data.outlines import Outlines
from ..images import Pixels
from ..images.mipmap import Mipmap
from ..runtime.detection.arcs import Arcs
from ..runtime.detection.strips import cut
from ..synth import Sample, Synthesizer

_PICTURES = 24  # rendered ones, on which the activations' ranges are measured
_BETWEEN_CONVOLUTIONS = ("Add", "Relu")
_WIDE = 64  # channels


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, name: str, examples: Iterator[Pixels]) -> None:
        self._inputs = ({name: example} for example in examples)

    def get_next(self) -> dict[str, Pixels] | None:
        return next(self._inputs, None)


def tracer_in_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """All its convolutions, and what joins them."""
    return _quantised(model, map(_strips, _samples()), lambda _: True, moving_average=True)


def first_stage_in_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """Only its wide 3 x 3 convolutions. A MobileNet's own would lose accuracy, and gain no time."""
    pictures = (sample.rgb for sample in _samples())
    return _quantised(model, pictures, lambda shape: shape[1] >= _WIDE and shape[2:] == [3, 3])


def _samples() -> Iterator[Sample]:
    return (x for x in map(Synthesizer(size=(384, 384)).render, range(_PICTURES)) if x.texts)


def _quantised(
    model: onnx.ModelProto,
    examples: Iterator[Pixels],
    is_chosen: Callable[[list[int]], bool],
    moving_average: bool = False,
) -> onnx.ModelProto:
    """``is_chosen`` takes the shape of a convolution's weights."""
    with TemporaryDirectory() as scratch:
        folded, result = Path(scratch, "folded.onnx"), Path(scratch, "int8.onnx")
        options = SessionOptions()
        options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        logging.disable(logging.WARNING)  # it advises the folding that was just done
        try:
            quantization.quantize_static(
                folded,
                result,
                _Examples(model.graph.input[0].name, examples),
                nodes_to_quantize=_convolutional(onnx.load(folded).graph, is_chosen),
                op_types_to_quantize=["Conv", *_BETWEEN_CONVOLUTIONS],
                per_channel=True,
                reduce_range=True,  # without VNNI, a CPU adds pairs of products in 16 bits
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"CalibMovingAverage": moving_average},
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(result)


def _convolutional(graph: onnx.GraphProto, is_chosen: Callable[[list[int]], bool]) -> list[str]:
    """The names of the convolutions, and of the simple nodes whose inputs all come from those."""
    shapes = {weight.name: list(weight.dims) for weight in graph.initializer}
    names: list[str] = []
    outputs: set[str] = set()
    for node in graph.node:
        if (node.op_type == "Conv" and is_chosen(shapes[node.input[1]])) or (
            node.op_type in _BETWEEN_CONVOLUTIONS and outputs >= set(node.input)
        ):
            names.append(node.name)
            outputs.update(node.output)
    return names


def _strips(sample: Sample) -> Pixels:
    words = Outlines.of_rendered(sample.texts)[np.arange(min(len(sample.texts), 8))]
    return cut(Mipmap(sample.rgb), Arcs.of_rails(words.rails()))
