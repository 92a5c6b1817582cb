"""The cache of models that are ready to run."""

import os
from pathlib import Path

import blake3
import platformdirs

from picsift.engine.features import DINOV2
from picsift.engine.features.hub import HubFile, fetch
from picsift.engine.progress import Listener, Stage
from picsift.errors import ModelUnavailable
from picsift.store.atomic import replacing

DINOV2_WEIGHTS = HubFile(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    name="model.safetensors",
    size=88_249_960,
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)


def directory() -> Path:
    chosen = os.environ.get("PICSIFT_MODELS")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("picsift") / "models"
    )


def advice() -> str:
    return (
        "Without the picture model, picsift uses only its built-in features (colour, texture, "
        "shape, layout) and finds less. To add it, run `picsift index` with a network connection, "
        f"or copy the .onnx file from a machine that has it into {directory()}."
    )


def cached() -> Path | None:
    """The graph, if it is here and whole. Its name ends in its checksum."""
    graphs = directory().glob(f"{DINOV2}.*.onnx")
    return next((graph for graph in graphs if graph.name == _name(graph.read_bytes())), None)


def obtain(listener: Listener) -> Path:
    """The graph, downloaded and built first if need be."""
    try:
        return cached() or _build(listener)
    except OSError as error:
        raise ModelUnavailable(
            f"Could not keep the model in {directory()}: {error.strerror}. "
            "Set PICSIFT_MODELS to another folder."
        ) from error


def _build(listener: Listener) -> Path:
    download = Stage(listener, "Downloading the model", DINOV2_WEIGHTS.size // 10**6, "MB")
    weights = fetch(DINOV2_WEIGHTS, lambda received: download.report(received // 10**6))
    Stage(listener, "Preparing the model").report(0)
    from picsift.engine.features.dinov2_graph import build

    graph = build(weights)
    path = directory() / _name(graph)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(graph)
    return path


def _name(graph: bytes) -> str:
    return f"{DINOV2}.{blake3.blake3(graph).hexdigest(8)}.onnx"
