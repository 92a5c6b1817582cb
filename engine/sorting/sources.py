"""Labels from a table, from subfolders' names, or from named sessions."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from picsift.engine.contents import Contents, StrPath
from picsift.engine.history import History
from picsift.engine.stars import NEUTRAL
from picsift.engine.user_tables import Table, read_table
from picsift.errors import InputError
from picsift.store.names import valid_name
from picsift.wording import plural, printable

# What a spreadsheet would run. A plain number is safe.
FORMULA = re.compile(r"(?![+-][\d.]+$)'*[=+@-]")
AGREEMENT = {"y", "yes", "ok", "true", "right", "correct"}
REFUSAL = {"n", "no", "x", "false", "wrong", "?"}


class Found(NamedTuple):
    labels: list[tuple[int, str]]
    remarks: list[str]


def as_cell(label: str) -> str:
    return f"'{label}" if FORMULA.match(label) else label


def class_name(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A label is text, and {text!r} is not. Give str(label).")
    return valid_name(" ".join(unicodedata.normalize("NFC", text).split()))


def meaning(answer: str, guess: str | None, classes: Iterable[str]) -> str:
    """Of an answer to a guess, which may just agree."""
    word = folded(class_name(answer)).rstrip(".!")
    if word not in AGREEMENT | REFUSAL or word in map(folded, classes):
        return answer
    if word in REFUSAL or guess is None:
        raise InputError(f"'{answer}' does not say what the picture is. Give its class.")
    return guess


def folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


def table_labels(
    table: Table, classes: Sequence[str] = (), guesses: Sequence[str | None] = ()
) -> Iterator[tuple[int, str]]:
    """Each row that has a label, by its place. An audit's table has its guesses in a column."""
    by_path: dict[str, str] = {}
    guesses = [_from_cell(cell) or None for cell in table.columns.get("guess", [])] or guesses
    for place, cell in enumerate(table.columns["label"]):
        if not (label := _from_cell(cell)):
            continue
        try:
            label = class_name(meaning(label, guesses[place], classes) if guesses else label)
        except InputError as error:
            raise table.error(place, f"the label cannot be used. {error}") from error
        path = table.columns["path"][place]
        if folded(earlier := by_path.setdefault(path, label)) != folded(label):
            raise table.error(
                place, f"{path} is '{label}' here, and '{earlier}' further up. Keep one."
            )
        yield place, label


def _from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def from_table(contents: Contents, file: StrPath) -> Found:
    table = read_table(file, "path", "label")
    labels = dict(table_labels(table, list(set(table.columns.get("guess", [])))))
    [pictures] = table.pictures(contents, "path")
    is_here = np.isin(pictures, contents.library.catalog.pictures(contents.folder, gone_too=True))
    for place in (place for place in labels if not is_here[place]):
        raise table.error(
            place,
            f"{table.columns['path'][place]} is not in {contents.folder}. Sort its own folder "
            "with a --name first, and then this one by that name.",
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
    files = contents.library.files.all(contents.folder)
    pairs = ((key, Path(os.fsdecode(raw)).relative_to(contents.folder).parts) for raw, key in files)
    labels = [(key, class_name(printable(path[0]))) for key, path in pairs if path[1:]]
    return Found(labels, [] if labels else [f"No picture is in a subfolder of {contents.folder}."])


def from_sessions(contents: Contents, names: Sequence[str]) -> Found:
    store, labels = contents.library.sessions, []
    for name in names:
        ratings = History(store.steps(store.named(name).id), {}).ratings
        liked = [picture for picture, stars in ratings.items() if stars > NEUTRAL]
        if not (here := contents.paths(contents.library.lineage.current(liked).values())):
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
