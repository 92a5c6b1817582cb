"""The cache of models that are ready to run."""

import glob
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import blake3
import platformdirs

from picsift.engine.features import DINOV2
from picsift.engine.features.hub import HubFile, fetch
from picsift.engine.progress import Listener, Stage
from picsift.errors import InputError, ModelUnavailable
from picsift.store.atomic import replacing

LARGEST_GRAPH = 10**9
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
        Path(os.path.expanduser(chosen))
        if chosen
        else platformdirs.user_cache_path("picsift") / "models"
    )


def advice() -> str:
    return (
        "Without the picture model, picsift uses only its built-in features (colour, texture, "
        "shape, layout) and finds less. To add it, run `picsift models fetch` with a network "
        "connection; `picsift models --help` says how to carry it to a machine that has none."
    )


def cached() -> Path | None:
    """The graph, if it is here and whole. Its name ends in its checksum."""
    for name in glob.glob(f"{DINOV2}.*.onnx", root_dir=directory()):
        graph = directory() / name
        with suppress(OSError):
            if graph.name == _name(graph.read_bytes()):
                return graph
    return None


def obtain(listener: Listener) -> Path:
    """The graph, downloaded and built first if need be."""
    return cached() or _build(listener)


def pack(archive: Path) -> None:
    """Write the cached models to one file, for `unpack` on another machine."""
    graph = cached()
    if not graph:
        raise ModelUnavailable("There is no model here to carry. Run `picsift models fetch` first.")
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        packed.write(graph, graph.name)


def unpack(archive: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as packed:
            for member in packed.infolist():
                is_wanted = member.filename.startswith(DINOV2) and member.file_size < LARGEST_GRAPH
                if is_wanted and member.filename == _name(graph := packed.read(member)):
                    return _keep(graph)
        cause = "it holds no model that this version of picsift uses"
    except (OSError, EOFError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a pack of models"
    raise InputError(f"Cannot use {archive}: {cause}. Make it with `picsift models export`.")


def _build(listener: Listener) -> Path:
    download = Stage(listener, "Downloading the model", DINOV2_WEIGHTS.size // 10**6, "MB")
    weights = fetch(DINOV2_WEIGHTS, lambda received: download.report(received // 10**6))
    Stage(listener, "Preparing the model").report(0)
    from picsift.engine.features.dinov2_graph import build

    return _keep(build(weights))


def _keep(graph: bytes) -> Path:
    path = directory() / _name(graph)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(graph)
    except OSError as error:
        raise ModelUnavailable(
            f"Could not keep the model in {directory()}: {error.strerror}. "
            "Set PICSIFT_MODELS to another folder."
        ) from error
    return path


def _name(graph: bytes) -> str:
    return f"{DINOV2}.{blake3.blake3(graph).hexdigest(8)}.onnx"
