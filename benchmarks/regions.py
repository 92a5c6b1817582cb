"""Finding a small object from marks on whole pictures, and how boxes agree with real defects."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from PIL import Image
from sklearn.metrics import average_precision_score, precision_recall_curve

import picsift
from benchmarks import common
from picsift.engine.learning.mil.cells import BOXES, Box

CANVAS, OBJECT, EACH, EMPTY = 336, 100, 50, 1000
NEU_SIDE = 200
LIKED, DISLIKED = 5, 30

Truth = dict[Path, list[Box]]


def paste_objects(data: Path, folder: Path) -> None:
    """Each class's objects in random places on stock photos, and as many photos with none."""
    rng, rows = np.random.default_rng(0), [("path", "xmin", "ymin", "xmax", "ymax")]
    photos = sorted(data.glob("corel5k/*/*"))
    kinds = [sorted(kind.iterdir()) for kind in sorted(data.glob("caltech20/*"))]
    things = [kind[n % len(kind)] for kind in kinds for n in range(EACH)] + [None] * EMPTY
    for number, (thing, row) in enumerate(zip(things, rng.permutation(len(photos)), strict=False)):
        name = f"{thing.parent.name if thing else 'none'}/{number:04}.jpg"
        canvas = Image.open(photos[row]).convert("RGB").resize((CANVAS, CANVAS))
        if thing:
            x, y = rng.integers(CANVAS - OBJECT, size=2).tolist()
            canvas.paste(Image.open(thing).convert("RGB").resize((OBJECT, OBJECT)), (x, y))
            rows.append((name, x, y, x + OBJECT, y + OBJECT))
        (folder / name).parent.mkdir(exist_ok=True)
        canvas.save(folder / name, quality=90)
    with (folder / "boxes.csv").open("w") as file:
        csv.writer(file).writerows(rows)


def read_boxes(table: Path, folder: Path, side: int) -> Truth:
    truth = defaultdict(list)
    with table.open() as file:
        for path, *cells in list(csv.reader(file))[1:]:
            left, top, right, bottom = (float(cell) / side for cell in cells[-4:])
            truth[folder / path].append((left, top, right, bottom))
    return truth


def searches(paths: list[Path]) -> Iterator[tuple[Path, list[Path], list[Path]]]:
    """Where there is no `none`, the disliked pictures come evenly from the other classes."""
    for kind in sorted({path.parent for path in paths if path.parent.name != "none"}):
        others = [path for path in paths if path.parent != kind]
        empty = [path for path in others if path.parent.name == "none"]
        unlike = (empty or others[:: len(others) // DISLIKED])[:DISLIKED]
        yield kind, [path for path in paths if path.parent == kind][:LIKED], unlike


def is_on(box: Box | None, things: list[Box]) -> bool:
    x, y = np.reshape(box or (-1,) * 4, (2, 2)).mean(axis=0)
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in things)


def measure(collection: picsift.Collection, truth: Truth) -> dict[str, float]:
    figures: dict[str, list[float]] = defaultdict(list)
    for kind, like, unlike in searches([hit.path for hit in collection.browse()]):
        for strategy in ("svm", "auto", "regions"):
            session = collection.session(None, like, unlike, strategy, save=False)
            rest = [hit for hit in session.results() if not session.rating(hit)]
            wanted = np.array([h.path.parent == kind for h in rest])
            scores = [h.score for h in rest]
            figures[f"AP, {strategy}"].append(average_precision_score(wanted, scores))
            if strategy == "auto":
                figures["hinted"].append(session.might_be_in_regions())
        precision, recall, _ = precision_recall_curve(wanted, scores)
        above = session.cutoff().count - LIKED
        figures["F1 at the cut-off"].append(2 * wanted[:above].sum() / (above + wanted.sum()))
        figures["F1 at best"].append(np.max(2 * precision * recall / (precision + recall + 1e-9)))
        for hit in (hit for hit in rest[: wanted.sum()] if hit.path.parent == kind and truth):
            things = truth.get(hit.path, [])
            figures["box on the thing"].append(is_on(hit.box, things))
            figures["any box on it"].append(float(np.mean([is_on(box, things) for box in BOXES])))
    return {name: float(np.mean(values)) for name, values in figures.items()}


@click.command("regions", help=__doc__)
@common.data
@click.option("--objects", type=Path, help="A folder of pasted objects that is already made.")
@common.library
@common.as_json
def command(data: Path, objects: Path | None, library: str | None, as_json: bool) -> None:
    rows = {}
    with TemporaryDirectory() as scratch:
        folder = (objects or Path(scratch)).resolve()
        if not objects:
            paste_objects(data, folder)
        truths = {
            folder: read_boxes(folder / "boxes.csv", folder, CANVAS),
            data / "neu": read_boxes(data / "labels/neu_boxes.csv", data / "neu", NEU_SIDE),
            data / "corel1k": {},
        }
        for name, place in zip(("small objects", "neu", "corel1k"), truths, strict=True):
            with common.indexed(place, library, regions=True) as collection:
                rows[name] = measure(collection, truths[place])
    common.report(rows, as_json)
