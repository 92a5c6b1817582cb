"""picsift status"""

from dataclasses import asdict
from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.output import print_json, say
from picsift.wording import printable


@click.command("status")
@options.folder
@options.as_json
@options.library
def command(folder: Path, as_json: bool, library: Path | None) -> None:
    """Show what is indexed in FOLDER, and what was skipped."""
    with picsift.Collection(folder, library) as collection:
        status = collection.status()
        places = {"folder": collection.folder, "library": collection.library.directory}
    if as_json:
        print_json(places | asdict(status))
        return
    features = ", ".join(f"{name} {count:,}" for name, count in status.features.items() if count)
    rows = places | {
        "files": f"{status.files:,}",
        "pictures": f"{status.pictures:,}",
        "features": features or "none",
        "away": f"{status.away:,}",
        "skipped": f"{len(status.skipped):,}",
    }
    for label, value in rows.items():
        click.echo(f"{label:<10}{printable(value)}")
    for skipped in status.skipped:
        click.echo(printable(f"  {skipped.path}: {skipped.reason}"))
    if status.changed:
        click.echo("These files were edited and look different, so their marks no longer apply:")
    for changed in status.changed:
        click.echo(printable(f"  {changed.path}: marked in {', '.join(changed.sessions)}"))
    if not status.files and not status.away and not status.skipped:
        say("Nothing is indexed here. Run `picsift index` on this folder.")
    elif status.advice:
        say(status.advice)
