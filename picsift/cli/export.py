"""picsift export"""

from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.index import update
from picsift.cli.output import print_paths, say
from picsift.wording import plural


@click.command("export")
@options.folder
@click.option("--session", required=True, metavar="NAME", help="The session to export.")
@click.option(
    "--to", "target", required=True, help="A .txt file, or - for stdout.", metavar="TARGET"
)
@options.force
@options.library
def command(folder: Path, session: str, target: str, force: bool, library: Path | None) -> None:
    """List the pictures that a session marked yes."""
    with picsift.Collection(folder, library) as collection:
        search = collection.session(name=session, save=False)
        update(collection, jobs=None)  # so that moved files are listed where they are now
        paths = search.marked()
        if target == "-":
            print_paths(paths)
        else:
            place = search.export(target, force=force)
            say(f"Wrote {plural(len(paths), 'path')} to {place}.")
