"""Taking results away. A new format is one function and one line in the table."""

import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from picsift.engine.export.selection import Selection
from picsift.engine.targets import outside, writing
from picsift.errors import InputError

# Imported only when used: some need Pillow.
WRITERS = {
    ".txt": "tables.write_list",
    ".csv": "tables.write_csv",
    ".jsonl": "tables.write_json_lines",
    ".parquet": "tables.write_parquet",
    ".html": "gallery.write",
    ".png": "sheet.write",
}


class Exported(NamedTuple):
    path: Path
    files: int


def export(selection: Selection, target: str, *, link: bool, force: bool) -> Exported:
    """The target's ending picks the format."""
    path = Path(os.path.expanduser(target))
    if target.endswith("/") or (path.suffix.lower() not in WRITERS and target and path.is_dir()):
        from picsift.engine.export.copies import fill

        place = outside(selection.folder, path / "a picture").parent
        fill(place, selection, link=link)
        return Exported(place, len(selection.rows))
    if path.suffix.lower() not in WRITERS:
        raise InputError(
            f"Cannot tell a format from '{target}'. End the name in {', '.join(WRITERS)}, "
            "or in / for a folder of copies."
        )
    if link:
        raise InputError(f"Links go into a folder, and {target} is a file. End the name in /.")
    place = outside(selection.folder, path)
    module, function = WRITERS[path.suffix.lower()].split(".")
    with writing(path, force=force, is_original=selection.is_original) as scratch:
        getattr(import_module(f"{__name__}.{module}"), function)(scratch, selection)
    return Exported(place, len(selection.rows))
