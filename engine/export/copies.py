"""Results as a folder of copies or links."""

import filecmp
import os
import shutil
from collections import Counter
from pathlib import Path

from picsift.engine.export.selection import Selection
from picsift.engine.targets import explaining
from picsift.errors import InputError
from picsift.store.atomic import replacing

LONGEST_STEM = 230  # bytes, which leaves room for a number and an ending


def fill(folder: Path, selection: Selection, *, link: bool) -> None:
    """Nothing there is replaced. A name that is taken gets a number, unless it already holds
    that very file, so running it again adds only what is new.
    """
    tries: Counter[str] = Counter()
    claimed: set[str] = set()
    with explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for hit, _ in selection.with_progress():
            if not os.access(hit.path, os.R_OK):
                raise InputError(f"Cannot read {hit.path}. Index the folder, and export again.")
            while True:
                tries[hit.path.name] += 1
                place = folder / _numbered(hit.path, tries[hit.path.name])
                if place.name.casefold() not in claimed and _put(hit.path, place, link):
                    claimed.add(place.name.casefold())  # some disks tell no case apart
                    break


def _numbered(source: Path, number: int) -> str:
    stem = source.stem
    while number > 1 and len(os.fsencode(stem)) > LONGEST_STEM:
        stem = stem[:-1]
    return f"{stem}-{number}{source.suffix}" if number > 1 else source.name


def _put(source: Path, place: Path, link: bool) -> bool:
    """False if the place holds something else."""
    if place.is_symlink():
        return link and place.readlink() == source
    if place.exists():
        return filecmp.cmp(source, place, shallow=False)
    if link:
        place.symlink_to(source)
    else:
        with replacing(place) as scratch:
            shutil.copy2(source, scratch)
    return True
