"""Precision and recall of near duplicates, on copies planted among real pictures."""

import itertools
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from PIL import Image

import picsift
from benchmarks import common

COPIED = 100
SMALLEST_EDGE = 24
EDITS = {
    "jpeg_85": (1.0, ".jpg", 85),
    "jpeg_30": (1.0, ".jpg", 30),
    "webp_60": (1.0, ".webp", 60),
    "half_size": (0.5, ".png", 100),
    "third_size_jpeg_70": (0.33, ".jpg", 70),
    "larger_jpeg_70": (1.5, ".jpg", 70),
}


def plant(originals: Path, folder: Path, seed: int) -> dict[Path, Path]:
    """Copy the set, add edited copies of some of it, and return each one's source."""
    shutil.copytree(originals, folder / "originals", copy_function=shutil.copyfile)
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    chosen = random.Random(seed).sample(paths, COPIED * len(EDITS))
    sources = {}
    for number, (source, edit) in enumerate(zip(chosen, itertools.cycle(EDITS))):
        scale, suffix, quality = EDITS[edit]
        picture = Image.open(source).convert("RGB")
        scale = max(scale, min(SMALLEST_EDGE / min(picture.size), 1))
        size = round(picture.width * scale), round(picture.height * scale)
        copy = folder / edit / f"{number}{suffix}"
        copy.parent.mkdir(exist_ok=True)
        picture.resize(size, Image.Resampling.LANCZOS).save(copy, quality=quality)
        sources[copy] = source
    return sources


def measure(collection: picsift.Collection, sources: dict[Path, Path]) -> dict[str, float]:
    start = time.perf_counter()
    found = collection.duplicates()
    seconds = time.perf_counter() - start
    first_copy = {path: group[0] for group in found.exact for path in group}
    pairs = {frozenset(pair) for group in found.near for pair in itertools.combinations(group, 2)}
    planted = {
        copy: frozenset(first_copy.get(path, path) for path in (copy, source))
        for copy, source in sources.items()
    }
    true = len(pairs & set(planted.values()))
    row = {"precision": true / max(len(pairs), 1), "recall": true / len(planted)}
    for edit in EDITS:
        row[edit] = sum(planted[c] in pairs for c in planted if c.parent.name == edit) / COPIED
    return row | {"pairs_not_planted": len(pairs) - true, "seconds": seconds}


@click.command("duplicates", help=__doc__)
@common.data
@common.sets("corel5k", "plankton", "neu")
@click.option("--seed", default=1, show_default=True, help="Chooses the pictures to copy.")
@common.library
@common.as_json
def command(data: Path, sets: list[str], seed: int, library: str | None, as_json: bool) -> None:
    rows = {}
    with TemporaryDirectory() as scratch:
        for name in sets:
            folder = Path(scratch, name).resolve()
            sources = plant(data / name, folder, seed)
            with common.indexed(folder, library) as collection:
                rows[name] = measure(collection, sources)
    common.report(rows, as_json)
