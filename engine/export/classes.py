"""A sorted folder as one table, or as a folder for each class."""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from picsift.engine.export import Exported
from picsift.engine.export.copies import fill
from picsift.engine.export.selection import Row, Selection
from picsift.engine.export.tables import as_unicode
from picsift.engine.progress import Listener
from picsift.engine.ranking import Hit
from picsift.engine.sorting.outcome import Sorting, Verdict
from picsift.engine.sorting.sources import as_cell
from picsift.engine.targets import outside, writing
from picsift.errors import InputError, TargetExists

UNSURE = "_unsure"


def check(folder: Path, target: str, *, link: bool, force: bool) -> Path:
    """Where it is to go. An earlier sort's copies would lie in classes that they have left."""
    path = Path(os.path.expanduser(target))
    if _is_folder(target):
        place = outside(folder, path / "a picture").parent
        if not force and place.is_dir() and any(place.iterdir()):
            raise TargetExists(
                f"{target} is not empty. Choose a new folder, or add --force to add to it."
            )
        return place
    if path.suffix.lower() != ".csv" or link:
        raise InputError(
            f"Cannot write the classes to '{target}'. End it in .csv, or for copies or links in /."
        )
    if os.path.lexists(path) and not force:
        raise TargetExists(f"{target} already exists. Choose another name, or add --force.")
    return outside(folder, path)


def export(
    sorting: Sorting, target: str, listener: Listener, *, link: bool, force: bool
) -> Exported:
    contents = sorting.contents
    place = check(contents.folder, target, link=link, force=force)
    if not _is_folder(target):
        with writing(place, force=force) as scratch, _opened(scratch) as out:
            return Exported(place, write_table(out, sorting))
    groups = defaultdict(list)
    for path, label, confidence, status in sorting:
        groups[UNSURE if status == "unsure" else _folder_name(label)].append(
            Row(Hit(path, confidence), None)
        )
    for name in groups:
        if (place / name).is_symlink():
            raise InputError(
                f"{place / name} is a link, which picsift does not write through. Choose a new "
                "folder."
            )
        if (place / name).is_relative_to(contents.folder):
            raise InputError(f"picsift never writes inside {contents.folder}. Choose a new folder.")
    for name, rows in groups.items():
        fill(
            place / name,
            Selection(rows, name, contents.folder, contents.library, listener),
            link=link,
        )
    return Exported(place, sum(map(len, groups.values())))


def write_table(out: TextIO, sorting: Sorting) -> int:
    rows = ((path, label, f"{chance:.4f}", status) for path, label, chance, status in sorting)
    return _write(out, Verdict._fields, rows)


def write_rows(
    file: Path, header: Sequence[str], rows: Iterable[tuple[Path, *tuple[str, ...]]]
) -> None:
    with _opened(file) as out:
        _write(out, header, rows)


def _write(
    out: TextIO, header: Sequence[str], rows: Iterable[tuple[Path, *tuple[str, ...]]]
) -> int:
    """All is quoted, so that no spreadsheet splits a name at a semicolon and finds a formula."""
    out.write(f"{','.join(header)}\r\n")
    writer, count = csv.writer(out, quoting=csv.QUOTE_ALL), 0
    for path, *cells in rows:
        writer.writerow([as_unicode(path), *map(as_cell, cells)])
        count += 1
    return count


def _opened(file: Path) -> TextIO:
    return file.open("w", encoding="utf-8", newline="")


def _is_folder(target: str) -> bool:
    return target.endswith("/") or os.path.isdir(os.path.expanduser(target))


def _folder_name(label: str) -> str:
    name = re.sub(r"[/\\%]|^[._]", lambda match: f"%{ord(match[0]):02X}", label)
    return os.fsdecode(name.encode())
