"""Reading files on Dask workers that see the same files. The results come back to one writer."""

import os
import shutil
import uuid
from collections.abc import Generator, Iterable
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Self

from picsift.engine.indexing.reader import TICK_SECONDS, Keep, Outcome, Reader, Task
from picsift.errors import DeviceUnavailable, PicsiftError

try:
    import distributed
except ImportError as missing:
    raise DeviceUnavailable(
        "A cluster needs Dask. Install the extra `cluster`, or `pip install distributed`."
    ) from missing

CONNECT_SECONDS = 5
BATCH, BATCHES_A_THREAD = 16, 3


class Outpost(distributed.WorkerPlugin):  # type: ignore[misc]
    """Each worker gets one, whenever it joins. It brings the models, so workers download none."""

    def __init__(self, task: Task) -> None:
        self._version = version("picsift")
        self._models = {module: graph.read_bytes() for module, graph in task.graphs.items()}
        self._task = task

    def setup(self, worker: Any) -> None:
        if self._version != version("picsift"):
            raise DeviceUnavailable(f"it has picsift {version('picsift')}, not {self._version}")
        self._directory = Path(mkdtemp(dir=worker.local_directory))
        for module, content in self._models.items():
            (self._directory / module).write_bytes(content)
        task = self._task._replace(graphs={name: self._directory / name for name in self._models})
        self._thumbnails: dict[int, bytes] = {}
        self._reader = Reader(worker.state.nthreads, task, self._thumbnails.__setitem__)

    def teardown(self, worker: Any) -> None:
        self._reader.workers.__exit__()
        shutil.rmtree(self._directory, ignore_errors=True)

    def read(self, paths: list[bytes]) -> list[tuple[Outcome, bytes]]:
        outcomes = map(self._reader.read_file, paths)
        return [(one, self._thumbnails.pop(one.file.picture or 0, b"")) for one in outcomes]


def read_batch(outpost: str, paths: list[bytes]) -> list[tuple[Outcome, bytes]]:
    plugin: Outpost = distributed.get_worker().plugins[outpost]
    return plugin.read(paths)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = object.__new__(distributed.Client)
        try:
            self._client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # a bad address fails in many ways
            self._client.status = "closed"  # or it would hang, and complain, when it is collected
            raise DeviceUnavailable(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
                "printed, such as tcp://node1:8786."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):
            self._client.close(CONNECT_SECONDS)

    def read(self, task: Task, keep: Keep, paths: Iterable[bytes]) -> Generator[list[Outcome]]:
        """As `Reader.read`. With no workers it waits, since a batch system may yet start some."""
        name = f"picsift-{uuid.uuid4()}"
        try:
            self._client.register_plugin(Outpost(task), name=name)
            for results in self._batches(name, paths):
                for outcome, thumbnail in results:
                    _require_same_files(outcome)
                    if outcome.picture and thumbnail:
                        keep(outcome.picture.picture, thumbnail)
                yield [outcome for outcome, _ in results]
        except PicsiftError:
            raise
        except Exception as error:
            raise DeviceUnavailable(
                f"The cluster at {self._address} failed: {str(error) or type(error).__name__}. Its "
                "workers need this picsift too. What is done is kept; run it again to go on."
            ) from error
        finally:
            with suppress(Exception):
                if self._client.status == "running":
                    self._client.unregister_worker_plugin(name)

    def _batches(self, name: str, paths: Iterable[bytes]) -> Generator[list[tuple[Outcome, bytes]]]:
        waiting = iter(paths)
        batches = iter(lambda: list(islice(waiting, BATCH)), [])
        running: set[Any] = set()
        while True:
            room = BATCHES_A_THREAD * (sum(self._client.nthreads().values()) + 1) - len(running)
            for batch in islice(batches, max(room, 0)):
                running.add(self._client.submit(read_batch, name, batch, pure=False))
            if not running:
                return
            with suppress(TimeoutError), self._client.as_current():
                distributed.wait(running, 5 * TICK_SECONDS, "FIRST_COMPLETED")
            finished = {future for future in running if future.done()}
            running -= finished
            yield [one for results in self._client.gather(list(finished)) for one in results]


def _require_same_files(outcome: Outcome) -> None:
    """Or the files would all be recorded as unreadable."""
    file = outcome.file
    if file.problem in ("no such file or directory", "permission denied") and os.access(
        file.path, os.R_OK
    ):
        raise DeviceUnavailable(
            f"A worker cannot read {os.fsdecode(file.path)}: {file.problem}. All workers must "
            "see the folder under the same path."
        )
