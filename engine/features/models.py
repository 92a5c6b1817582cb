"""The models, and the cache of their files that are ready to run."""

import glob
import os
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import blake3
import platformdirs

from picsift.engine.features import GLANCE, LEARNED, REGIONS, SIGLIP, TEXT
from picsift.engine.features.hub import HubFile, fetch
from picsift.engine.progress import Listener, Stage
from picsift.errors import InputError, ModelUnavailable
from picsift.store.atomic import replacing

LARGEST_PART = 10**9


@dataclass(frozen=True)
class Model:
    title: str
    key: str
    recipes: Mapping[str, str]
    repository: str
    revision: str
    downloads: Sequence[HubFile]
    module: str
    """Its `Describer` runs the first part, and `build` in its `_graph` twin makes them all."""
    parts: Sequence[str]

    @property
    def megabytes(self) -> int:
        return round(sum(file.size for file in self.downloads) / 1e6)

    def cached(self, part: str = "pictures") -> Path | None:
        """A part, if it is here and whole. Its name ends in its checksum."""
        for name in glob.glob(f"{self.key}.{part}.*", root_dir=directory()):
            path = directory() / name
            with suppress(OSError):
                if name == self._name(part, blake3.blake3().update_mmap(path)):
                    return path
        return None

    def require(self, part: str) -> Path:
        """A part, never downloaded unasked."""
        if path := self.cached(part):
            return path
        raise ModelUnavailable(
            f"The {self.title} is not on this machine. `picsift index --text` or "
            f"`picsift models fetch --text` downloads it ({self.megabytes} MB)."
        )

    def is_here(self) -> bool:
        return all(map(self.cached, self.parts))

    def obtain(self, listener: Listener) -> Path:
        """The graph for pictures. Unless all parts are here, they are downloaded and built."""
        paths = [path for part in self.parts if (path := self.cached(part))]
        return (paths if len(paths) == len(self.parts) else self._build(listener))[0]

    def keep(self, part: str, content: bytes) -> Path:
        path = directory() / self._name(part, blake3.blake3(content))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_bytes(content)
        except OSError as error:
            raise ModelUnavailable(
                f"Could not keep the model in {directory()}: {error.strerror}. "
                "Set PICSIFT_MODELS to another folder."
            ) from error
        return path

    def unpack(self, packed: zipfile.ZipFile) -> bool:
        contents = {
            part: content
            for part in self.parts
            for member in packed.infolist()
            if member.filename.startswith(f"{self.key}.{part}.") and member.file_size < LARGEST_PART
            if member.filename == self._name(part, blake3.blake3(content := packed.read(member)))
        }
        is_whole = len(contents) == len(self.parts)
        for part in contents if is_whole else ():
            self.keep(part, contents[part])
        return is_whole

    def _build(self, listener: Listener) -> list[Path]:
        stage = Stage(listener, f"Downloading the {self.title}", self.megabytes, "MB")
        files = [
            fetch(self.repository, self.revision, file, lambda got: stage.report(got // 10**6))
            for file in self.downloads
        ]
        Stage(listener, f"Preparing the {self.title}").report(0)
        contents = import_module(f"{self.module}_graph").build(*files)
        return [self.keep(*pair) for pair in zip(self.parts, contents, strict=True)]

    def _name(self, part: str, hasher: blake3.blake3) -> str:
        return f"{self.key}.{part}.{hasher.hexdigest(8)}"


PICTURE_MODEL = Model(
    "picture model",
    "dinov2-small-int8-v1",
    LEARNED,
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    [
        HubFile(
            "model.safetensors",
            88_249_960,
            "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        )
    ],
    "picsift.engine.features.dinov2",
    ["pictures"],
)
WORD_MODEL = Model(
    "word model",
    SIGLIP,
    TEXT,
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    [
        HubFile(
            "spiece.model",
            798_330,
            "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
        ),
        HubFile(
            "model.safetensors",
            812_672_320,
            "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
        ),
    ],
    "picsift.engine.features.siglip",
    ["pictures", "phrases", "vocabulary"],
)
MODELS = (PICTURE_MODEL, WORD_MODEL)
REGION_PASS = replace(PICTURE_MODEL, recipes=REGIONS, module="picsift.engine.features.regions")
"""The picture model's own graph, at a larger size; and then at a smaller."""
GLANCE_PASS = replace(PICTURE_MODEL, recipes=GLANCE, module="picsift.engine.features.glance")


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


def pack(archive: Path) -> None:
    """Write the cached models to one file, for `unpack` on another machine."""
    paths = [path for model in MODELS for path in map(model.cached, model.parts) if path]
    if not paths:
        raise ModelUnavailable("There is no model here to carry. Run `picsift models fetch` first.")
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        for path in paths:
            packed.write(path, path.name)


def unpack(archive: Path) -> list[Model]:
    try:
        with zipfile.ZipFile(archive) as packed:
            if taken := [model for model in MODELS if model.unpack(packed)]:
                return taken
        cause = "it holds no model that this version of picsift uses"
    except (OSError, EOFError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a pack of models"
    raise InputError(f"Cannot use {archive}: {cause}. Make it with `picsift models export`.")
