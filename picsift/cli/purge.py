"""picsift purge"""

from pathlib import Path

import click

from picsift.cli import options
from picsift.cli.output import say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural


@click.command("purge")
@options.folder
@options.library
def command(folder: Path, library: Path | None) -> None:
    """Forget the files that are gone from FOLDER, or all if FOLDER itself is gone.

    Their features and thumbnails leave the library. No rating is deleted, and no picture file.
    """
    from picsift.engine.purge import purge

    with options.open_library(library) as opened, ProgressDisplay() as display:
        files, pictures = purge(opened, folder.resolve(), display)
    say(f"Forgot {plural(files, 'file')} and {plural(pictures, 'picture')}.")
