"""Unless a test asks for `model`, it runs with no model, no network and a library of its own."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import picsift
from tests import tiny_siglip
from tests.pictures import write_kinds, write_scenes

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# A background job inherits these signals as ignored, and so would every process under test.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

USERS_ENVIRONMENT = dict(os.environ)


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    nowhere = tmp_path_factory.mktemp("nowhere")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("HF_HUB_CACHE", str(nowhere))
        patch.setenv("PICSIFT_MODELS", str(nowhere))
        yield


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("PICSIFT_LIBRARY", str(tmp_path / "library"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "library"


def obtained(name):
    """A real model, from the user's cache or downloaded into it. CI may not go without."""
    code = f"from picsift.engine.features import models; print(models.{name}.obtain(id))"
    run = subprocess.run(
        [sys.executable, "-c", code], env=USERS_ENVIRONMENT, capture_output=True, text=True
    )
    if run.returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"no model: {run.stderr.splitlines()[-1]}")
    return Path(run.stdout.strip())


@pytest.fixture(scope="session")
def graph():
    return obtained("PICTURE_MODEL")


@pytest.fixture(scope="session")
def worded_once(tmp_path_factory, offline):
    root = tmp_path_factory.mktemp("worded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICSIFT_MODELS", str(root / "models"))
        tiny_siglip.install(root)
        with picsift.Collection(write_kinds(root / "pictures"), root / "library") as collection:
            collection.index(text=True)
    return root


@pytest.fixture
def tiny_model(worded_once, monkeypatch):
    """A tiny word model, and no picture model."""
    monkeypatch.setenv("PICSIFT_MODELS", str(worded_once / "models"))


@pytest.fixture
def worded(worded_once, tiny_model, library):
    """Like `collection`, and indexed for words."""
    shutil.copytree(worded_once / "library", library)
    with picsift.Collection(worded_once / "pictures") as opened:
        yield opened


@pytest.fixture
def model(graph, monkeypatch):
    monkeypatch.setenv("PICSIFT_MODELS", str(graph.parent))


@pytest.fixture(scope="session")
def scenes_once(tmp_path_factory, offline, graph):
    root = tmp_path_factory.mktemp("scenes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICSIFT_MODELS", str(graph.parent))
        with picsift.Collection(write_scenes(root / "pictures"), root / "library") as collection:
            collection.index(regions=True)
    return root


@pytest.fixture
def scenes(scenes_once, model, library):
    """Photos with their regions indexed. One small thing is pasted into those in `with/`."""
    shutil.copytree(scenes_once / "library", library)
    with picsift.Collection(scenes_once / "pictures") as opened:
        yield opened


@pytest.fixture
def folder(tmp_path):
    """Pictures of three kinds, which a test may change."""
    return write_kinds(tmp_path / "pictures")


@pytest.fixture(scope="session")
def indexed_once(tmp_path_factory, offline):
    root = tmp_path_factory.mktemp("indexed")
    with picsift.Collection(write_kinds(root / "pictures"), root / "library") as collection:
        collection.index()
    return root


@pytest.fixture
def collection(indexed_once, library):
    """The same pictures, already indexed. A test must leave the folder as it is."""
    shutil.copytree(indexed_once / "library", library)
    with picsift.Collection(indexed_once / "pictures") as opened:
        yield opened


@pytest.fixture
def cli():
    def run(*arguments, status=0, prefix=(), **options):
        command = [*prefix, sys.executable, "-m", "picsift", *map(str, arguments)]
        options = {"text": True, "stdin": subprocess.DEVNULL, "timeout": 120} | options
        result = subprocess.run(command, capture_output=True, **options)
        assert "Traceback" not in str(result.stderr)
        assert result.returncode == status, result.stderr
        return result

    return run
