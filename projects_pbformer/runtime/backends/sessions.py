"""ONNX Runtime sessions that behave inside other people's programs."""

import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime

# A forked child has none of its parent's threads, and freeing a session would wait for them.
_INHERITED: list[onnxruntime.InferenceSession] = []

if os.getenv("ORT_DISABLE_TELEMETRY") == "1":  # in case it had loaded before that was set
    onnxruntime.disable_telemetry_events()


def default_threads() -> int:
    """``OMP_NUM_THREADS``, or else one for each core that this process may use.

    Left to count for itself, ONNX Runtime pins a thread to each of the machine's cores.
    """
    outermost = os.getenv("OMP_NUM_THREADS", "").partition(",")[0].strip()  # as in "4,2"
    return int(outermost) if outermost.isdigit() and int(outermost) else cv2.getNumberOfCPUs()


class Session:
    """One model on the CPU. It can be pickled, and opens again in a forked process.

    Args:
        threads: How many to use. By default, ``OMP_NUM_THREADS``, or else one for each core.
        expose: The name of a tensor inside the graph, to be its last output.
    """

    def __init__(self, model: Path | bytes, threads: int = 0, expose: str = "") -> None:
        self._model = model.resolve() if isinstance(model, Path) else model
        self._threads, self._exposed = threads, expose
        self._open()
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: dict[str, np.ndarray]) -> list[Any]:
        if self._process != os.getpid():
            _INHERITED.append(self._session)
            self._open()
        return self._session.run(None, inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._threads, self._exposed)

    def _open(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads or default_threads()
        options.enable_mem_pattern = False  # it would keep a plan for each size of input
        options.log_severity_level = 3
        # Sessions take turns, and a spinning thread would hold a core from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            _with_output(self._model, self._exposed) if self._exposed else self._model,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two nodes that it fuses
        )
        self._process = os.getpid()


def _with_output(model: Path | bytes, name: str) -> bytes:
    """Protocol buffers merge when they are joined, so this takes no parsing."""
    addition = name.encode()
    for field in (1, 12, 7):  # ValueInfoProto.name, in GraphProto.output, in ModelProto.graph
        addition = bytes([field << 3 | 2, len(addition)]) + addition
    return (model.read_bytes() if isinstance(model, Path) else model) + addition
