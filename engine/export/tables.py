"""Results as a list of paths, or as a table of path, score and rating."""

import csv
import json
import os
from collections.abc import Iterable
from pathlib import Path

from picsift.engine.export.selection import Selection
from picsift.store import parquet
from picsift.store.database import table

COLUMNS = {"path": "VARCHAR", "score": "DOUBLE", "rating": "INTEGER"}
BOX_COLUMNS = {f"box_{edge}": "DOUBLE" for edge in ("left", "top", "right", "bottom")}


def path_list(paths: Iterable[Path]) -> bytes:
    r"""One path a line. A line break in a name is written as `\n`, lest it read as two paths."""
    return b"".join(os.fsencode(path).replace(b"\n", rb"\n") + b"\n" for path in paths)


def as_unicode(path: Path) -> str:
    r"""For formats that hold only text. A byte that is none is spelled out, as `\xe9`."""
    return os.fsencode(path).decode(errors="backslashreplace")


def write_list(file: Path, selection: Selection) -> None:
    file.write_bytes(path_list(hit.path for hit, _ in selection.rows))


def write_csv(file: Path, selection: Selection) -> None:
    """Each path is quoted and starts with /, so no spreadsheet finds a formula in it."""
    with file.open("w", encoding="utf-8", newline="") as out:
        out.write(f"{','.join(_columns(selection))}\r\n")
        csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(_records(selection))


def write_json_lines(file: Path, selection: Selection) -> None:
    with file.open("w", encoding="ascii") as out:
        for hit, rating in selection.rows:
            values = str(hit.path), round(hit.score, 6), rating
            record = dict(zip(COLUMNS, values, strict=True)) | ({"box": hit.box} if hit.box else {})
            out.write(f"{json.dumps(record)}\n")


def write_parquet(file: Path, selection: Selection) -> None:
    columns = _columns(selection)
    parquet.write(file, table(_records(selection), *columns), columns)


def _columns(selection: Selection) -> dict[str, str]:
    return COLUMNS | (BOX_COLUMNS if any(hit.box for hit, _ in selection.rows) else {})


def _records(selection: Selection) -> list[tuple[object, ...]]:
    no_box = [None] * (len(_columns(selection)) - len(COLUMNS))
    return [
        (as_unicode(hit.path), round(hit.score, 6), rating, *(hit.box or no_box))
        for hit, rating in selection.rows
    ]
