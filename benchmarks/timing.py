"""Timing a whole command, with the memory of all its processes."""

import compileall
import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import click
import psutil

import picsift

SAMPLE_SECONDS = 0.1


def compile_picsift() -> None:
    """As an installer does. A checkout where Python may write no bytecode starts slowly."""
    package = Path(picsift.__file__).parent
    for folder in (package, *(package / layer for layer in ("engine", "store", "tui"))):
        compileall.compile_dir(folder, quiet=1)


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    """The resident memory of the process and its children, summed."""


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    directory: Path | None = None

    def run(self) -> Run:
        ended = threading.Event()
        samples = [0]
        start = time.perf_counter()
        with subprocess.Popen(
            self.words,
            env=os.environ | dict(self.environment),
            cwd=self.directory,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process:
            threading.Thread(target=_watch, args=(process.pid, samples, ended)).start()
            try:
                _, complaint = process.communicate()
            finally:
                ended.set()
        seconds = time.perf_counter() - start
        if process.returncode:
            raise click.ClickException(f"{self.words} failed: {complaint.decode()[-500:]}")
        return Run(seconds, max(samples) / 1e6)


def _watch(pid: int, samples: list[int], ended: threading.Event) -> None:
    while not ended.wait(SAMPLE_SECONDS):
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            family = [parent, *parent.children(recursive=True)]
            samples.append(sum(member.memory_info().rss for member in family))
