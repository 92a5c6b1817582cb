"""Running an ONNX graph."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats
from picsift.errors import DeviceUnavailable

INPUT, SIDE_NAME = "input", "side"
TYPES = {"tensor(int8)": np.int8, "tensor(float)": np.float32}
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
DEVICE_VARIABLE = "PICSIFT_WORKER_DEVICE"
"""Set for the processes that describe pictures."""


class Network:
    """Runs on one core and one input at a time, so a vector depends on its input alone."""

    def __init__(self, graph: Path, *, side: int = 0) -> None:
        options = library().SessionOptions()
        if side:  # now, so that all that depends on it is worked out once
            options.add_free_dimension_override_by_name(SIDE_NAME, side)
        with graph.open("rb") as file:  # by number, as onnxruntime opens only UTF-8 names
            self._session = _session(f"/dev/fd/{file.fileno()}", options)

    def __call__(self, values: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, {INPUT: values}))


class MappedNetwork:
    """For a few runs. Its weights are read from the file as they lie, so it is ready at once."""

    def __init__(self, file: Path) -> None:
        content = np.asarray(np.memmap(file, np.uint8, "r"))
        options = library().SessionOptions()
        options.graph_optimization_level = library().GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = _session(content[int.from_bytes(content[-8:]) : -8].tobytes(), options)
        self._weights = {
            one.name: np.ndarray(one.shape, TYPES[one.type], content.data, int(one.name))
            for one in self._session.get_inputs()[1:]
        }

    def __call__(self, values: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, {INPUT: values, **self._weights}))


@cache
def library() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as it is imported
    import onnxruntime

    return onnxruntime


def _session(model: str | bytes, options: Any) -> Any:
    provider, options.intra_op_num_threads = PROVIDERS[os.environ.get(DEVICE_VARIABLE, "cpu")], 1
    session = library().InferenceSession(model, options, providers=[provider])
    if provider not in session.get_providers():  # onnxruntime falls back in silence
        raise DeviceUnavailable("onnxruntime cannot use CUDA")
    return session
