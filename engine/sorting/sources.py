"""Labels from a table, from subfolders' names, or from named sessions."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from picsift.engine.contents import Contents, StrPath
from picsift.engine.history import History
from picsift.engine.stars import NEUTRAL
from picsift.engine.user_tables import Table, read_table
from picsift.errors import InputError
from picsift.store.names import valid_name
from picsift.wording import plural, printable

# What a spreadsheet would run. A plain number is safe.
FORMULA = re.compile(r"(?![+-][\d.]+$)'*[=+@-]")


class Found(NamedTuple):
    labels: list[tuple[int, str]]
    remarks: list[str]


def as_cell(label: str) -> str:
    return f"'{label}" if FORMULA.match(label) else label


def class_name(text: str) -> str:
    return valid_name(
        " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else text
    )


def folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


def table_labels(table: Table) -> Iterator[tuple[int, str]]:
    """Each row that has a label, by its place."""
    by_path: dict[str, str] = {}
    for place, (path, cell) in enumerate(
        zip(table.columns["path"], table.columns["label"], strict=True)
    ):
        try:
            label = cell and class_name(
                cell[1:] if cell[0] == "'" and FORMULA.match(cell) else cell
            )
        except InputError as error:
            raise table.error(place, f"the label cannot be used. {error}") from error
        if label and folded(by_path.setdefault(path, label)) != folded(label):
            raise table.error(
                place, f"{path} is '{label}' here, and '{by_path[path]}' further up. Keep one."
            )
        if label:
            yield place, label


def from_table(contents: Contents, file: StrPath) -> Found:
    table = read_table(file, "path", "label")
    labels, [pictures] = dict(table_labels(table)), table.pictures(contents, "path")
    here = set(contents.library.catalog.pictures(contents.folder).tolist())
    for place in (place for place in labels if pictures[place] not in here):
        raise table.error(
            place,
            f"{table.columns['path'][place]} is not in {contents.folder}. Sort its own folder with "
            "a "
            "--name first, and then this one by that name.",
        )
    statuses = table.columns.get("status", [])
    guessed = {place for place, word in enumerate(statuses) if word in ("accepted", "unsure")}
    remark = (
        f"Left out {plural(len(guessed), 'row')} that picsift had only guessed. Where you have "
        "checked one, set its status to given."
    )
    kept = [(pictures[place], label) for place, label in labels.items() if place not in guessed]
    return Found(kept, [remark] if guessed else [])


def from_subfolders(contents: Contents) -> Found:
    paths, pictures = contents.library.facts.files(contents.folder, None, None, None, None)
    parts = (Path(os.fsdecode(bytes(raw))).relative_to(contents.folder).parts for raw in paths)
    pairs = zip(pictures.tolist(), parts, strict=True)
    return Found([(key, class_name(printable(path[0]))) for key, path in pairs if path[1:]], [])


def from_sessions(contents: Contents, names: Sequence[str]) -> Found:
    store, labels = contents.library.sessions, []
    for name in names:
        ratings = History(store.steps(store.named(name).id), {}).ratings
        liked = [picture for picture, stars in ratings.items() if stars > NEUTRAL]
        now = contents.library.lineage.kin(liked, present=True)
        if not (here := contents.paths(now.get(picture, [picture])[0] for picture in liked)):
            raise InputError(f"The session '{name}' has no yes in {contents.folder}. Leave it out.")
        labels += [(picture, class_name(name)) for picture in here]
    return Found(labels, [])


def settled(contents: Contents, labels: Iterable[tuple[int, str]]) -> Found:
    """Less the pictures that came with two labels, as copies in two subfolders do."""
    every = defaultdict(set)
    for picture, label in labels:
        every[picture].add(label)
    torn = [picture for picture, some in every.items() if len(some) > 1]
    remarks = [
        f"Left out {plural(len(torn), 'picture')} with two labels, such as {paths[0]}: "
        f"{' and '.join(sorted(every[key]))}."
        for key, paths in contents.paths(torn[:1]).items()
    ]
    return Found([(key, min(some)) for key, some in every.items() if len(some) == 1], remarks)
