import hashlib
import http.server
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import picsift
from picsift.engine.features import LEARNED, models
from picsift.engine.features.dinov2 import Describer
from tests.pictures import SAMPLES, kinds_of, reference_pictures, write_kinds


def test_the_int8_graph_agrees_with_transformers(graph):
    reference = np.load(Path(__file__).parents[1] / "data/dinov2_reference.npz")
    model = Describer(graph)
    described = [model.describe(picture) for picture in reference_pictures()]
    for name in LEARNED:
        ours, theirs = np.array([row[name] for row in described]), reference[name].astype(float)
        assert (ours * theirs).sum(axis=1).mean() >= 0.99, name
        # Some features point much the same way for all pictures, so check the differences too.
        assert (
            np.corrcoef((ours - ours.mean(0)).ravel(), (theirs - theirs.mean(0)).ravel())[0, 1]
            > 0.98
        )


def test_one_example_and_a_page_of_marks_find_a_kind(model):
    with picsift.Collection(SAMPLES) as samples:
        samples.index()
        session = samples.session(like=[SAMPLES / "houses/03.jpg"], page_size=6)
        first = session.next_page()
        session.rate({hit.path: 5 if hit.path.parent.name == "houses" else 1 for hit in first})
        assert kinds_of(session.results(20)).count("houses") >= 18


def test_the_models_features_are_filled_in_once_it_is_there(tmp_path, graph, monkeypatch):
    folder = write_kinds(tmp_path / "few", per_kind=3)
    example = shutil.copy(SAMPLES / "birds/01.jpg", tmp_path)
    with picsift.Collection(folder) as collection:
        assert "Could not download" in collection.index().model_problem
        assert collection.status().features["visual"] == 0
        assert "picsift models fetch" in collection.status().advice
        collection.session(like=[example], name="early")

        monkeypatch.setenv("PICSIFT_MODELS", str(graph.parent))
        assert collection.index().described == 9
        assert {collection.status().features[name] for name in LEARNED} == {9}
        assert collection.status().advice is None
        resumed = collection.session(name="early").results()
    with picsift.Collection(folder, tmp_path / "fresh") as fresh:
        fresh.index()
        assert resumed == fresh.session(like=[example]).results()


def test_a_damaged_graph_is_not_taken_for_the_model(tmp_path, graph, monkeypatch):
    monkeypatch.setenv("PICSIFT_MODELS", str(tmp_path))
    copy = Path(shutil.copy(graph, tmp_path))
    assert models.PICTURE_MODEL.cached() == copy
    os.truncate(copy, 1000)
    assert models.PICTURE_MODEL.cached() is None


@pytest.fixture
def hub():
    """A stand-in for the hub on loopback, which serves one file and notes every request."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append((self.path, self.headers))
            self.send_response(200)
            for name, value in {
                "ETag": "1",
                "X-Repo-Commit": "a" * 40,
                "Content-Length": 7,
            }.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"weights")

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fetch_from(hub, cache, content):
    code = (
        "from picsift.engine.features.hub import *\n"
        f"file = HubFile('w', 7, '{hashlib.sha256(content).hexdigest()}')\n"
        "print(fetch('a/b', 'a' * 40, file, print).read_text())"
    )
    environment = os.environ | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_CACHE": str(cache),
        "HF_TOKEN": "secret",
    }
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


def test_a_file_is_fetched_once_with_progress_and_without_the_users_token(hub, tmp_path):
    assert fetch_from(hub, tmp_path, b"weights").stdout.split() == ["0", "7", "weights"]
    assert all(path.endswith("/w") for path, _ in hub.requests)
    assert not any("Authorization" in headers for _, headers in hub.requests)
    hub.requests.clear()
    assert fetch_from(hub, tmp_path, b"weights").stdout.split() == ["weights"]
    assert not hub.requests


def test_a_download_with_the_wrong_hash_is_refused(hub, tmp_path):
    assert "arrived damaged" in fetch_from(hub, tmp_path, b"other").stderr
