"""Downloading a pinned file from Hugging Face. This is picsift's only use of the network."""

import hashlib
import io
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from picsift.errors import ModelUnavailable

ANSWER_SECONDS = 10


@dataclass(frozen=True)
class HubFile:
    name: str
    size: int
    sha256: str


def fetch(repository: str, revision: str, file: HubFile, on_bytes: Callable[[int], None]) -> Path:
    """The file from the hub's cache, downloaded first unless it lies there intact."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read as the client is imported
    import huggingface_hub as hub
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            on_bytes(int(self.n))

    where: dict[str, Any] = {"repo_id": repository, "filename": file.name, "revision": revision}
    cached = None
    with suppress(OSError):
        cached = hub.try_to_load_from_cache(**where)
        if isinstance(cached, str) and _is_intact(Path(cached), file):
            return Path(cached)
    on_bytes(0)
    try:
        # With no network, this fails at once; a download would keep trying for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(**where), token=False, timeout=ANSWER_SECONDS)
        path = hub.hf_hub_download(
            **where, token=False, force_download=isinstance(cached, str), tqdm_class=Reporter
        )
    except Exception as error:  # each release of the client brings its own HTTP errors
        cause = str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
        raise ModelUnavailable(f"Could not download {repository}: {cause}.") from error
    if not _is_intact(Path(path), file):
        raise ModelUnavailable(f"The download of {repository} arrived damaged.")
    return Path(path)


def _is_intact(path: Path, file: HubFile) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
