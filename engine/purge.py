"""Forgetting files that are gone for good."""

import os
from pathlib import Path
from typing import NamedTuple

from picsift.engine.indexing.indexer import Indexer
from picsift.engine.indexing.scan import UNREADABLE, existing_folder
from picsift.engine.progress import Listener
from picsift.errors import InputError
from picsift.store.library import Library


class Purged(NamedTuple):
    files: int
    pictures: int


def purge(library: Library, folder: Path, listener: Listener) -> Purged:
    """The folder itself may be gone. Pictures that you have marked keep their features."""
    if folder.is_dir():  # first, so that a file that only moved is not taken for gone
        Indexer(existing_folder(folder), library, listener).run(jobs=None)
    else:
        library.catalog.hide(folder)
    for raw, reason in library.catalog.skipped(folder):
        if reason.startswith(UNREADABLE) and library.catalog.coverage(
            Path(os.fsdecode(raw)), gone_too=True
        ):
            raise InputError(
                f"{os.fsdecode(raw)} cannot be read, so its files may well be there. Nothing was "
                "purged. Make it readable, or move it away."
            )
    kept = [*library.sessions.rated(), *library.weightings.judged(), *library.sorters.labelled()]
    files, pictures = library.lineage.purge(folder, kept)
    for picture in pictures:
        library.thumbnails.remove(picture)
    if files:
        library.matrices.remove(folder)
    return Purged(files, len(pictures))
