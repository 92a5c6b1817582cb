"""A real scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import picsift
from tests.pictures import write_kinds

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster():
    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        environment = os.environ | {
            "PICSIFT_MODELS": "none",
            "DASK_TEMPORARY_DIRECTORY": os.getcwd(),
        }
        return subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file="scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(Path("scheduler.json").read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_vectors_match_a_local_run_though_a_worker_is_killed(cluster, model):
    (address, (_, victim, _)), folder = cluster, write_kinds(Path("pictures"), 40)
    (folder / "broken.jpg").write_bytes(b"no picture")

    def kill_midway(progress):
        if progress.stage == "Indexing" and progress.done:
            victim.kill()

    with picsift.Collection(folder) as far, picsift.Collection(folder, "local") as near:
        report = far.index(scheduler=address, progress=kill_midway)
        near.index()
        assert victim.poll() is not None
        assert (report.described, far.status()) == (120, near.status())
        for feature in ("colour", "visual"):
            assert np.array_equal(far.vectors(feature)[1], near.vectors(feature)[1])
        assert all(far.library.thumbnails.read(hit.picture) for hit in far.browse())


def test_losing_the_scheduler_is_said_and_keeps_what_is_done(cluster, model):
    address, (scheduler, *_) = cluster
    with picsift.Collection(write_kinds(Path("pictures"), 100)) as far:
        with pytest.raises(picsift.PicsiftError, match=r"cluster at .* failed"):
            far.index(
                scheduler=address,
                progress=lambda p: p.stage == "Indexing" and p.done and scheduler.kill(),
            )
        assert 0 < far.count() < 300


def test_a_wrong_address_is_named(folder, cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "nonsense://"):
            run = cli("index", folder, "--scheduler", address, status=1)
            assert f"No Dask scheduler answers at {address}" in run.stderr


def test_a_gpu_that_is_absent_is_an_error_even_with_nothing_to_do(scenes, cli, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "Cannot use the GPU" in cli("index", scenes.folder, "--device", "cuda", status=1).stderr
