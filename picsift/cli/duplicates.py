"""picsift duplicates"""

from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.index import update
from picsift.cli.output import print_json, print_paths, say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural


@click.command("duplicates")
@options.folder
@options.no_index
@options.as_json
@options.jobs
@options.library
def command(
    folder: Path, no_index: bool, as_json: bool, jobs: int | None, library: Path | None
) -> None:
    """List the groups of files that show the same picture. Nothing is deleted.

    Exact copies have the same bytes. Near ones were resized or saved again; the one with the most
    pixels comes first.
    """
    with picsift.Collection(folder, library) as collection:
        if not no_index:
            update(collection, jobs)
        collection.require_pictures()
        with ProgressDisplay() as display:
            found = collection.duplicates(progress=display)
    if as_json:
        print_json(vars(found))
        return
    for kind, groups in vars(found).items():
        for group in groups:
            click.echo(f"# {kind}")
            print_paths(group)
            click.echo()
    say(f"{plural(len(found.exact), 'group')} of exact copies, {len(found.near):,} of near ones.")
