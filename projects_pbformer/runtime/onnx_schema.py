"""The few fields of ONNX's file format that quantising touches. Protobuf keeps all the others.

The ``onnx`` package has them all, but it is 24 MB, and takes longer to import than a photo to read.
"""

from typing import Any

from google.protobuf import descriptor_pb2, message_factory

# Each field's number and type. A star makes it a list.
_MESSAGES = {
    "Model": {"graph": (7, "Graph"), "opset_import": (8, "*Opset")},
    "Opset": {"domain": (1, "string"), "version": (2, "int64")},
    "Graph": {"node": (1, "*Node"), "initializer": (5, "*Tensor")},
    "Node": {
        "input": (1, "*string"),
        "output": (2, "*string"),
        "op_type": (4, "string"),
        "attribute": (5, "*Attribute"),
        "domain": (7, "string"),
    },
    "Attribute": {"name": (1, "string"), "ints": (8, "*int64"), "type": (20, "int32")},
    "Tensor": {
        "dims": (1, "*int64"),
        "data_type": (2, "int32"),
        "name": (8, "string"),
        "raw_data": (9, "bytes"),
    },
}
INTS = 7  # an attribute's type
DATA_TYPES = {"float32": 1, "int8": 3}


def _classes() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="onnx.proto")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for key, (number, stated) in fields.items():
            kind, label = stated.lstrip("*"), "REPEATED" if "*" in stated else "OPTIONAL"
            typed = {"type_name": kind} if kind in _MESSAGES else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=key, number=number, label=f"LABEL_{label}", **typed)
    return message_factory.GetMessages([file])


Model, Node, Tensor = map(_classes().__getitem__, ("Model", "Node", "Tensor"))
