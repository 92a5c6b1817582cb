"""Whole commands, timed in turn beside rclip's. Run it on a quiet machine."""

import copy
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

import picsift
from benchmarks import common, synthetic
from benchmarks.timing import Command, compile_picsift
from picsift.engine.features import models
from picsift.engine.progress import ignore

CAMERA_FILES, MANY = 240, 100_000
SEARCH_REPEATS = 9
WORDS = "a horse in a field"
PICSIFT = Path(sys.executable).with_name("picsift")


class Contest:
    """Both tools on one folder, each starting with an empty index and its model at hand."""

    def __init__(self, folder: Path, scratch: Path, rclip: Path, rclip_data: Path) -> None:
        self._folder, self._rclip = folder, rclip
        self._library = scratch / "library"
        self._rclip_data = scratch / "rclip"
        shutil.copytree(rclip_data, self._rclip_data, ignore=shutil.ignore_patterns("db.sqlite3*"))
        self._example = min(path for path in folder.rglob("*") if path.is_file())

    def index(self) -> dict[str, float]:
        # rclip indexes only on the way to a search, so picsift is made to search too.
        return self.search(repeats=1)

    def add_text(self) -> dict[str, float]:
        run = Command([PICSIFT, "index", self._folder, "--text", "--library", self._library]).run()
        return {"picsift_seconds": run.seconds, "picsift_peak_mb": round(run.peak_mb)}

    def grown(self, folder: Path, count: int) -> "Contest":
        """The same two indexes, filled with synthetic pictures that stem from this folder's."""
        with picsift.Collection(self._folder, self._library) as real:
            synthetic.grow(real, folder, count)
        links = sorted(folder.glob("*/*"))
        with closing(sqlite3.connect(self._rclip_data / "db.sqlite3")) as theirs, theirs:
            columns = [row[1] for row in theirs.execute("PRAGMA table_info(images)")]
            rest = ", ".join(name for name in columns if name not in ("id", "filepath"))
            theirs.executemany(
                f"INSERT INTO images (filepath, {rest}) SELECT ?, {rest} FROM images WHERE "
                "filepath = ?",
                ((str(link), str(link.readlink())) for link in links),
            )
        large = copy.copy(self)
        large._folder, large._example = folder, links[0]
        large.search(WORDS, repeats=1)  # each prepares what it caches
        return large

    def search(
        self, text: str | None = None, *, rescan: bool = True, repeats: int = SEARCH_REPEATS
    ) -> dict[str, float]:
        words: list[str | Path] = [PICSIFT, "search", self._folder, "--library", self._library]
        words += [text] if text else ["--like", self._example]
        ours = Command(words if rescan else [*words, "--no-index"])
        quiet = {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
        theirs = Command(
            [self._rclip, *([] if rescan else ["-n"]), text or self._example],
            quiet | {"RCLIP_DATADIR": str(self._rclip_data)},
            self._folder,
        )
        runs = [(ours.run(), theirs.run()) for _ in range(repeats)]
        row = {}
        for tool, results in zip(("picsift", "rclip"), zip(*runs, strict=True), strict=True):
            row[f"{tool}_seconds"] = median(run.seconds for run in results)
            row[f"{tool}_peak_mb"] = round(max(run.peak_mb for run in results))
        return row | {"speedup": row["rclip_seconds"] / row["picsift_seconds"]}


def many_photos(originals: Path, folder: Path) -> Path:
    """Copies that differ in their last bytes, so that neither tool can take them for one file."""
    folder.mkdir()
    photos = sorted(originals.iterdir())
    for number in range(CAMERA_FILES):
        content = photos[number % len(photos)].read_bytes()
        (folder / f"{number}.jpg").write_bytes(content + os.urandom(16))
    return folder


EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command("speed", help=__doc__)
@common.data
@click.option("--rclip", type=EXISTING, required=True, help="The rclip program.")
@click.option(
    "--rclip-data",
    type=EXISTING,
    required=True,
    envvar="RCLIP_DATADIR",
    help="rclip's data folder, with its model. It is copied, not changed.",
)
@common.as_json
def command(data: Path, rclip: Path, rclip_data: Path, as_json: bool) -> None:
    compile_picsift()
    for model in models.MODELS:
        model.obtain(ignore)
    with TemporaryDirectory() as scratch:
        small = Contest(data / "corel1k", Path(scratch, "small"), rclip, rclip_data)
        rows = {
            "index_corel1k": small.index(),
            "search_like": small.search(),
            "search_like_no_index": small.search(rescan=False),
            "add_text_corel1k": small.add_text(),
            "search_words": small.search(WORDS),
            "search_words_no_index": small.search(WORDS, rescan=False),
        }
        large = small.grown(Path(scratch, "many").resolve(), MANY)
        for name, text in (("like", None), ("words", WORDS)):
            rows[f"100k_{name}"] = large.search(text)
            rows[f"100k_{name}_no_index"] = large.search(text, rescan=False)
        photos = many_photos(data / "camera", Path(scratch, "photos"))
        rows["index_9mp"] = Contest(photos, Path(scratch, "large"), rclip, rclip_data).index()
    common.report(rows, as_json)
