"""What a library keeps when picsift is killed, and how it bears four processes at once."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil

import picsift
from benchmarks import common
from benchmarks.pseudoterminal import PseudoTerminal

PICSIFT = [sys.executable, "-m", "picsift"]
ENDINGS = (signal.SIGKILL, signal.SIGKILL, signal.SIGHUP, signal.SIGINT)
PAGE_BYTES = 20_000  # more than anything but a page sends
FOUND = re.compile(rb"\xe2\x9c\x93")  # the tick that a tile shows for a yes


def app(folder: Path, library: Path, session: str) -> PseudoTerminal:
    return PseudoTerminal(
        [*PICSIFT, folder, "--library", library, "--session", session], size=(156, 45)
    )


def mark(terminal: PseudoTerminal, seconds: float) -> float | None:
    """Press y on the next tile. Returns how long its tick took, or None if time ran out."""
    before, start = len(terminal.received), time.perf_counter()
    terminal.type("ly")
    try:
        terminal.read_until(lambda: FOUND.search(terminal.received, before), seconds)
    except TimeoutError:
        return None
    return time.perf_counter() - start


def turn_page(terminal: PseudoTerminal) -> None:
    before = len(terminal.received)
    terminal.type("\r")
    terminal.read_until(lambda: len(terminal.received) > before + PAGE_BYTES)


def kill_once(
    folder: Path, library: Path, name: str, seconds: float, ending: int
) -> dict[str, float]:
    """End the app after so many seconds of indexing, marking and turning pages."""
    deadline, shown = time.monotonic() + seconds, 0
    with app(folder, library, name) as terminal:
        while (left := deadline - time.monotonic()) > 0:
            if b"seen" not in terminal.received:
                terminal.read()
            elif mark(terminal, min(left, 1)) is not None:
                shown += 1
                if shown % 5 == 0:
                    terminal.type("\r")
        workers = psutil.Process(terminal.process.pid).children()
        terminal.process.send_signal(ending)
        terminal.read_until(lambda: terminal.process.poll() is not None)
        traceback = b"Traceback" in terminal.received
    _, alive = psutil.wait_procs(workers, timeout=3)
    with picsift.Collection(folder, library) as collection:
        stored = sum(info.yes for info in collection.sessions() if info.name == name)
    return {
        "ratings_shown": shown,
        "ratings_lost": max(shown - stored, 0),
        "workers_left": sum(worker.status() != psutil.STATUS_ZOMBIE for worker in alive),
        "tracebacks": traceback,
    }


def kills(folder: Path, library: Path, count: int) -> dict[str, float]:
    rng = random.Random(0)
    runs = [
        kill_once(folder, library, f"kill-{n}", rng.uniform(0.3, 4), ENDINGS[n % len(ENDINGS)])
        for n in range(count)
    ]
    with picsift.Collection(folder, library) as collection:
        status = collection.status()
    return {key: sum(run[key] for run in runs) for key in runs[0]} | {
        "kills": count,
        "pictures_indexed": status.pictures,
        "pictures_half_stored": status.pictures - min(status.features.values()),
        "files_skipped": len(status.skipped),
    }


def crowd(folder: Path, library: Path, seconds: float) -> dict[str, float]:
    """An indexer, two apps that index too, and this process as a script, on one library."""
    in_app: list[float] = []
    in_script: list[float] = []
    with ExitStack() as stack:
        index = [*PICSIFT, "index", os.fspath(folder), "--library", os.fspath(library)]
        indexer = stack.enter_context(subprocess.Popen(index, stderr=subprocess.DEVNULL))
        stack.callback(indexer.kill)
        apps = [stack.enter_context(app(folder, library, name)) for name in ("first", "second")]
        for terminal in apps:
            terminal.read_until(lambda: b"seen" in terminal.received)  # noqa: B023
        session = stack.enter_context(picsift.Collection(folder, library)).session(page_size=5)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for hit in session.next_page():
                start = time.perf_counter()
                session.rate({hit.path: 5})
                in_script.append(time.perf_counter() - start)
            for terminal in apps:
                turn_page(terminal)
                in_app += filter(None, (mark(terminal, 3) for _ in range(5)))
        ended = [process.poll() for process in (indexer, *(terminal.process for terminal in apps))]
        errors = sum(map(bool, ended)) + sum(b"Cannot" in terminal.received for terminal in apps)
    row: dict[str, float] = {"errors": errors}
    for where, latencies in (("app", in_app), ("script", in_script)):
        row[f"{where}_ratings"] = len(latencies)
        row[f"{where}_median_ms"] = round(1000 * float(np.median(latencies)))
        row[f"{where}_worst_ms"] = round(1000 * max(latencies))
    return row


@click.command("durability", help=__doc__)
@common.data
@click.option("--kills", "count", default=50, show_default=True)
@common.as_json
def command(data: Path, count: int, as_json: bool) -> None:
    with TemporaryDirectory() as scratch:
        rows = {
            "kills": kills(data / "corel5k", Path(scratch, "kills"), count),
            "four_processes": crowd(data / "corel5k", Path(scratch, "crowd"), seconds=40),
        }
    common.report(rows, as_json)
