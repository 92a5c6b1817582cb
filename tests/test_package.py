import re
import subprocess
import sys
from pathlib import Path

import pytest

import picsift

ROOT = Path(__file__).parents[1]


def modules_after(code):
    listing = f"{code}\nimport sys; print(*sys.modules, file=sys.stderr)"
    run = subprocess.run(
        [sys.executable, "-c", listing], capture_output=True, text=True, check=True
    )
    return set(run.stderr.split())


def test_importing_and_asking_for_help_are_light():
    code = "import picsift.cli as c; c.main(['--help'], standalone_mode=False)"
    assert not modules_after(code) & {"numpy", "duckdb", "textual", "PIL", "rich"}


def test_a_search_for_an_indexed_file_loads_nothing_slow(collection):
    folder = collection.folder
    arguments = ["search", str(folder), "--like", str(folder / "discs/00.png"), "--no-index"]
    code = f"import picsift.cli as c; c.main({arguments}, standalone_mode=False)"
    slow = {"sklearn", "scipy", "onnxruntime", "huggingface_hub", "textual", "rich", "PIL"}
    assert not modules_after(code) & {*slow, "numpy.random", "logging"}


def test_public_names_resolve_and_others_do_not():
    assert all(getattr(picsift, name).__name__ == name for name in picsift.__all__)
    with pytest.raises(AttributeError):
        _ = picsift.Nothing


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_documented_python_runs_as_a_plain_script(page, tmp_path):
    (tmp_path / "sample_images").symlink_to(ROOT / "sample_images")
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    (tmp_path / "script.py").write_text(code)
    run = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "birds" in run.stdout
