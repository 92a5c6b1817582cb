"""A pool of describing processes.

They are plain subprocesses. `multiprocessing` would either fork, and inherit the library's
locks, or import the caller's script again, which breaks a script that has no main guard.
"""

import os
import pickle
import queue
import selectors
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from picsift.engine.arrays import Codes
from picsift.engine.features.runtime import DEVICE_VARIABLE
from picsift.engine.indexing import processes
from picsift.errors import DeviceUnavailable, PassingTrouble, PicsiftError, UnreadablePicture
from picsift.store.records import PictureRecord

CPU_SECONDS = 60
STALL_SECONDS = 90

Graphs = Mapping[str, Path]
"""The graph of each model to run, by the module that runs it."""
NO_MODEL = "built-in"
"""The describer that every worker has beside those."""


class Request(NamedTuple):
    path: bytes
    describers: Sequence[str]
    """With none, only the header is checked."""
    cpu_seconds: float
    with_thumbnail: bool


class Description(NamedTuple):
    width: int
    height: int
    taken: datetime | None
    look: bytes
    vectors: dict[str, Codes]
    thumbnail: bytes

    def record(self, picture: int) -> PictureRecord:
        return PictureRecord(picture, self.width, self.height, self.taken, self.look, self.vectors)


def allowed_cores() -> int:
    import joblib  # it knows of CPU affinity and of container quotas

    return int(joblib.cpu_count())


class Workers:
    """Any thread may call `describe`. A process starts only when all others are busy."""

    def __init__(
        self, count: int, graphs: Graphs, *, with_thumbnails: bool = False, device: str = "cpu"
    ) -> None:
        self._with_thumbnails = with_thumbnails
        self._all = [_Worker(graphs, device) for _ in range(count)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._all:
            self._idle.put(worker)

    def describe(self, path: Path, describers: Sequence[str]) -> Description:
        description: Description = self._ask(path, describers)
        return description

    def check(self, path: Path) -> None:
        """Raise if the file's header already shows that it cannot be described."""
        self._ask(path, [])

    def try_to_start(self) -> None:
        self._all[0].start()

    def _ask(self, path: Path, describers: Sequence[str]) -> Any:
        worker = self._idle.get()
        try:
            return worker.ask(
                Request(os.fsencode(path), describers, CPU_SECONDS, self._with_thumbnails)
            )
        finally:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._all:
            worker.close()


class _Worker:
    def __init__(self, graphs: Graphs, device: str) -> None:
        self._device = device
        self._arguments = [word for pair in graphs.items() for word in pair]
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def ask(self, request: Request) -> Any:
        process = self._process if self._process and self._process.poll() is None else self.start()
        assert process.stdin
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply = _receive(process)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self._process = None
            raise _blame(_end(process), error) from None
        if isinstance(reply, UnreadablePicture):
            raise reply
        return reply

    def close(self) -> None:
        self._is_closed = True
        if process := self._process:
            process.kill()  # first, so that a thread waiting for its reply sees it end
            process.wait()
            _end(process)

    def start(self) -> subprocess.Popen[bytes]:
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        settings = one_thread | {DEVICE_VARIABLE: self._device}
        process = processes.start("picsift.engine.indexing.worker", *self._arguments, **settings)
        self._process = process
        try:
            trouble = "picsift is stopping" if self._is_closed else _receive(process)
        except (EOFError, OSError, ValueError):
            trouble = "it did not answer"
        if trouble:
            self._process = None
            _end(process)
            if self._device != "cpu":
                raise DeviceUnavailable(
                    f"Cannot use the GPU: {trouble}. That needs an NVIDIA GPU, its driver, and "
                    "onnxruntime-gpu in place of onnxruntime. Or leave out --device."
                )
            raise PicsiftError(
                f"Could not start a process to read pictures: {trouble}. "
                "If memory is short, try fewer --jobs; otherwise reinstall picsift."
            )
        return process


def _receive(process: subprocess.Popen[bytes]) -> Any:
    assert process.stdout
    # A second at a time, so that time spent suspended (Ctrl-Z) does not count.
    with selectors.PollSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        for _ in range(STALL_SECONDS):
            if selector.select(1) or process.poll() is not None:
                return pickle.load(process.stdout)
    raise TimeoutError


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(OSError), process:
        process.kill()
    return process.wait()


def _blame(exit_status: int, error: Exception) -> UnreadablePicture:
    if isinstance(error, TimeoutError):
        return PassingTrouble(f"reading it stalled for {STALL_SECONDS} seconds")
    if exit_status == -signal.SIGPROF:
        return UnreadablePicture(f"decoding took more than {CPU_SECONDS} seconds")
    if exit_status in (-signal.SIGKILL, -signal.SIGTERM):
        return PassingTrouble("the decoder was killed, perhaps for lack of memory")
    return UnreadablePicture("the decoder crashed")
