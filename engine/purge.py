"""Forgetting files that are gone for good."""

from pathlib import Path
from typing import NamedTuple

from picsift.engine.indexing.indexer import Indexer
from picsift.engine.progress import Listener
from picsift.store.library import Library


class Purged(NamedTuple):
    files: int
    pictures: int


def purge(library: Library, folder: Path, listener: Listener) -> Purged:
    """The folder itself may be gone. Pictures that you have marked keep their features."""
    if folder.is_dir():  # first, so that a file that only moved is not taken for gone
        Indexer(folder, library, listener).run(jobs=None)
    else:
        library.catalog.hide(folder)
    kept = [*library.sessions.rated(), *library.weightings.judged(), *library.sorters.labelled()]
    files, pictures = library.lineage.purge(folder, kept)
    for picture in pictures:
        library.thumbnails.remove(picture)
    if files:
        library.matrices.remove(folder)
    return Purged(files, len(pictures))
