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
    """

    def __init__(self, model: Path | bytes, threads: int = 0) -> None:
        self._model = model.resolve() if isinstance(model, Path) else model
        self._threads = threads
        self._open()
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: dict[str, np.ndarray]) -> list[Any]:
        if self._process != os.getpid():
            _INHERITED.append(self._session)
            self._open()
        return self._session.run(None, inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._threads)

    def _open(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads or default_threads()
        options.enable_mem_pattern = False  # it would keep a plan for each size of input
        options.log_severity_level = 3
        # Sessions take turns, and a spinning thread would hold a core from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            self._model,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two nodes that it fuses
        )
        self._process = os.getpid()
