"""Rewriting the default recogniser as it loads, so that most of its arithmetic is in 8 bits.

Three quarters of its time goes to 1 x 1 convolutions, which are products of matrices. ONNX
Runtime's own quantiser needs sample images for a convolution, or else picks a slow kernel.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

from .onnx_schema import DATA_TYPES, INTS, Model, Node, Tensor

_LEAST_WEIGHTS = 16_000  # a smaller product gains less than quantising its input costs
_LARGEST = 63  # without VNNI, a CPU adds pairs of products in 16 bits, where 127 would overflow
_DOMAIN = "com.microsoft"


def quantised(path: Path) -> bytes:
    """The model in this file, with each large product in int8."""
    model = Model.FromString(path.read_bytes())
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    nodes: list[Any] = []
    for node in graph.node:
        nodes += _in_int8(node, weights) if _is_large_product(node, weights) else [node]
    used = {name for node in nodes for name in node.input}
    graph.ClearField("node")
    graph.ClearField("initializer")
    graph.node.extend(nodes)
    graph.initializer.extend(tensor for name, tensor in weights.items() if name in used)
    model.opset_import.add(domain=_DOMAIN, version=1)
    return model.SerializeToString()


def _is_large_product(node: Any, weights: dict[str, Any]) -> bool:
    """None of this model's 1 x 1 convolutions has a stride, padding or groups."""
    if node.op_type not in ("Conv", "MatMul") or node.input[1] not in weights:
        return False
    sides = weights[node.input[1]].dims
    return math.prod(sides[2:]) == 1 and math.prod(sides) >= _LEAST_WEIGHTS


def _in_int8(node: Any, weights: dict[str, Any]) -> list[Any]:
    """The nodes that replace a product. Their weights are added to the others."""
    (source, name, *bias), (target,) = node.input, node.output
    matrix = np.frombuffer(weights[name].raw_data, np.float32).reshape(weights[name].dims[:2])
    matrix = matrix.T if node.op_type == "Conv" else matrix  # (inputs, outputs)
    scales = np.abs(matrix).max(axis=0).clip(1e-12) / _LARGEST
    own = {f"{name}.int8": np.rint(matrix / scales).astype(np.int8), f"{name}.scales": scales}
    for key, values in own.items():
        kind = DATA_TYPES[values.dtype.name]
        weights[key] = Tensor(
            name=key, dims=values.shape, data_type=kind, raw_data=values.tobytes()
        )

    def product(source: str, target: str) -> Any:
        inputs = [source, *own, "", *bias]
        return Node(op_type="DynamicQuantizeMatMul", input=inputs, output=[target], domain=_DOMAIN)

    if node.op_type == "MatMul":
        return [product(source, target)]
    return [  # ONNX Runtime cancels the transposes between one product and the next
        _transpose(source, f"{target}.in", [0, 2, 3, 1]),
        product(f"{target}.in", f"{target}.out"),
        _transpose(f"{target}.out", target, [0, 3, 1, 2]),
    ]


def _transpose(source: str, target: str, order: list[int]) -> Any:
    attribute = {"name": "perm", "ints": order, "type": INTS}
    return Node(op_type="Transpose", input=[source], output=[target], attribute=[attribute])
