"""picsift export"""

from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.index import update
from picsift.cli.output import print_paths, remark_on, say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural


@click.command("export")
@options.folder
@click.option("--session", required=True, metavar="NAME", help="The session to export.")
@click.option("--to", "target", required=True, metavar="TARGET", help="Where to, and as what.")
@click.option("--relevant", is_flag=True, help="All above the cut-off, not only those marked yes.")
@click.option("--link", is_flag=True, help="Fill the folder with links, not copies.")
@options.force
@options.filters
@options.no_index
@options.library
def command(
    folder: Path,
    session: str,
    target: str,
    relevant: bool,
    link: bool,
    force: bool,
    filter: "picsift.Filter",
    no_index: bool,
    library: Path | None,
) -> None:
    """Take away the pictures that a session marked yes.

    \b
    The ending of TARGET picks the format:
      .txt  -                 a list of paths; - is stdout
      .csv  .jsonl  .parquet  a table of path, score and rating
      .html                   a gallery in one file
      .png                    a contact sheet
      /                       a folder of copies
    """
    with picsift.Collection(folder, library) as collection:
        search = collection.session(name=session, save=False, filter=filter)
        if not no_index:
            update(collection, jobs=None)  # so that moved files are listed where they are now
        if target == "-" and not link:
            print_paths([hit.path for hit, _ in search.rows(relevant=relevant)])
        else:
            with ProgressDisplay() as display:
                place, files = search.export(
                    target, relevant=relevant, link=link, force=force, progress=display
                )
            say(f"Exported {plural(files, 'file')} to {place}.")
        if relevant:
            remark_on(collection, search)
