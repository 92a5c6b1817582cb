"""Running an ONNX graph."""

import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from picsift.engine.arrays import Floats
from picsift.errors import DeviceUnavailable

INPUT, SIDE_NAME = "input", "side"
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
DEVICE_VARIABLE = "PICSIFT_WORKER_DEVICE"
"""Set for the processes that describe pictures."""


class Network:
    """Runs on one core and one input at a time, so a vector depends on its input alone."""

    def __init__(self, graph: Path, *, side: int = 0, is_brief: bool = False) -> None:
        """A network that `is_brief` skips the preparation that pays only over many runs."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as onnxruntime is imported
        import onnxruntime

        provider = PROVIDERS[os.environ.get(DEVICE_VARIABLE, "cpu")]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        if side:  # now, so that all that depends on it is worked out once
            options.add_free_dimension_override_by_name(SIDE_NAME, side)
        if is_brief:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            options.add_session_config_entry("session.disable_prepacking", "1")
        with graph.open("rb") as file:  # by number, as onnxruntime opens only UTF-8 names
            self._session = onnxruntime.InferenceSession(
                f"/dev/fd/{file.fileno()}", options, providers=[provider]
            )
        if provider not in self._session.get_providers():  # onnxruntime falls back in silence
            raise DeviceUnavailable("onnxruntime cannot use CUDA")

    def __call__(self, values: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, {INPUT: values}))
