"""The columns of a user's table, such as a sample's temperature or site, as features."""

import math
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

import blake3
import numpy as np

from picsift.engine import available
from picsift.engine.arrays import Integers
from picsift.engine.contents import Contents, StrPath
from picsift.engine.learning.scales import Values
from picsift.engine.user_tables import Table, read_table
from picsift.errors import InputError, TargetExists
from picsift.store.extras import Kind, kind_of
from picsift.store.library import Library

MOST_COLUMNS = 100
GAPS = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null"}


class Column(NamedTuple):
    kind: Kind
    pictures: Integers
    values: Values


def read(contents: Contents, file: StrPath, *, force: bool) -> dict[str, Column]:
    """Each column as it is to be stored, with what the library has of other pictures."""
    table, library = read_table(file, "path"), contents.library
    if len(table.columns) > MOST_COLUMNS + 1:
        raise InputError(f"{file} has over {MOST_COLUMNS} columns. Import them as one .npy array.")
    [pictures], recipes = table.pictures(contents, "path"), available.recipes(library)
    taken = {*available.OWN, *(n for n in recipes if not available.is_metadata(recipes[n]))}
    columns = {}
    for heading in (heading for heading in table.columns if heading != "path"):
        name = f"{heading}_column" if heading in taken else heading
        kind, cells = _typed(table, heading)
        values = _by_picture(table, heading, pictures, cells)
        old = _stored(library, name, recipes[name]) if name in recipes else {}
        is_alike = not old or kind_of(recipes[name]) == kind
        if values and not force and not (is_alike and values | old == old | values):
            raise TargetExists(f"'{name}' has other values in this library. Add --force.")
        if values:
            values = (old if is_alike else {}) | values
            columns[name] = Column(kind, np.array(list(values)), np.array(list(values.values())))
    if not columns:
        raise InputError(f"{file} has no values. Beside `path`, give columns of numbers or words.")
    return columns


def store(library: Library, columns: Mapping[str, Column]) -> None:
    for name, (kind, pictures, values) in columns.items():
        library.extras.replace(name, kind, pictures, values[:, None], values[:, None])


def _typed(table: Table, heading: str) -> tuple[Kind, dict[int, float]]:
    """By place in the table. Dates are numbers too."""
    cells, numbers = table.columns[heading], table.numbers(heading)
    numbers = table.seconds(heading) if all(map(math.isnan, numbers)) else numbers
    values = {n: numbers[n] for n, cell in enumerate(cells) if cell.casefold() not in GAPS}
    words = [place for place, value in values.items() if math.isnan(value)]
    if len(words) > len(values) / 5:
        return "categories", {place: _hash(cells[place]) for place in values}
    for place in words:
        raise table.error(
            place, f"the {heading} '{cells[place]}' is no number. Mend it, or leave it empty."
        )
    return "numbers", values


def _by_picture(
    table: Table, heading: str, pictures: list[int], cells: Mapping[int, float]
) -> dict[int, float]:
    """Copies of one picture may lie under several paths, and then the first counts."""
    by_path: dict[str, float] = {}
    for place, value in cells.items():
        if by_path.setdefault(path := table.columns["path"][place], value) != value:
            raise table.error(place, f"{path} has another {heading} further up. Keep one of them.")
    return {pictures[place]: cells[place] for place in reversed(list(cells))}


def _stored(library: Library, name: str, recipe: str) -> dict[int, float]:
    pictures = library.catalog.described([recipe])
    values = available.read(library, {name: recipe}, pictures)[name]
    return dict(zip(pictures.tolist(), values.tolist(), strict=True))


def _hash(cell: str) -> int:
    return int.from_bytes(
        blake3.blake3(unicodedata.normalize("NFKC", cell).casefold().encode()).digest(8),
        signed=True,
    )
