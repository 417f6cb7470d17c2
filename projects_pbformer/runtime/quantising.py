"""Rewriting a recogniser's graph as it loads, so that most of its arithmetic is in 8 bits.

Three quarters of the recogniser's time goes to 1 x 1 convolutions, which are products of matrices.
ONNX Runtime's own quantiser needs sample images for a convolution, or else picks a slow kernel.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

_LEAST_WEIGHTS = 16_000  # a smaller product gains less than quantising its input costs
_LARGEST = 63  # without VNNI, a CPU adds pairs of products in 16 bits, where 127 would overflow
_DOMAIN = "com.microsoft"

Weights = dict[str, onnx.TensorProto]


def quantised(path: Path) -> bytes:
    """The model in this file, with each large product in int8."""
    model = onnx.load(path)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        nodes += _in_int8(node, weights) if _is_large_product(node, weights) else [node]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in weights.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    return model.SerializeToString()


def _is_large_product(node: onnx.NodeProto, weights: Weights) -> bool:
    if node.op_type not in ("Conv", "MatMul") or node.input[1] not in weights:
        return False
    sides = weights[node.input[1]].dims
    plain = all(a.i <= 1 and max(a.ints, default=1) <= 1 for a in node.attribute)
    return plain and np.prod(sides[2:]) == 1 and np.prod(sides) >= _LEAST_WEIGHTS


def _in_int8(node: onnx.NodeProto, weights: Weights) -> list[onnx.NodeProto]:
    """The nodes that replace a product. Their weights are added to the others."""
    (source, name, *bias), (target,) = node.input, node.output
    matrix = numpy_helper.to_array(weights[name])
    matrix = matrix[:, :, 0, 0].T if node.op_type == "Conv" else matrix  # (inputs, outputs)
    scales = np.abs(matrix).max(axis=0).clip(1e-12) / _LARGEST
    own = {f"{name}.int8": np.rint(matrix / scales).astype(np.int8), f"{name}.scales": scales}
    weights |= {key: numpy_helper.from_array(values, key) for key, values in own.items()}

    def product(source: str, target: str) -> onnx.NodeProto:
        inputs = [source, *own, "", *bias]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain=_DOMAIN)

    if node.op_type == "MatMul":
        return [product(source, target)]
    return [  # ONNX Runtime cancels the transposes between one product and the next
        helper.make_node("Transpose", [source], [f"{target}.in"], perm=[0, 2, 3, 1]),
        product(f"{target}.in", f"{target}.out"),
        helper.make_node("Transpose", [f"{target}.out"], [target], perm=[0, 3, 1, 2]),
    ]
