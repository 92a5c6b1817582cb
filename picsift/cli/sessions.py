"""picsift sessions"""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from picsift.cli import options
from picsift.cli.output import print_json, say
from picsift.wording import printable

if TYPE_CHECKING:
    from picsift.store.library import Library


def _open(directory: Path | None) -> "closing[Library]":
    from picsift.store.library import Library

    parent = click.get_current_context().parent
    return closing(Library(directory or (parent.params.get("library") if parent else None)))


@click.group("sessions", invoke_without_command=True)
@options.as_json
@options.library
@click.pass_context
def command(context: click.Context, as_json: bool, library: Path | None) -> None:
    """List, rename or delete your stored searches."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json, library=library)


@command.command("list")
@options.as_json
@options.library
def list_(as_json: bool, library: Path | None) -> None:
    """List your sessions, the most recently used first."""
    with _open(library) as opened:
        sessions = opened.sessions.all()
    if as_json:
        fields = "name", "folder", "strategy", "pages", "yes", "no"
        print_json(
            [
                {field: getattr(info, field) for field in fields}
                | {"updated": info.updated.isoformat(timespec="seconds")}
                for info in sessions
            ]
        )
    elif sessions:
        width = max(len("name"), *(len(info.name) for info in sessions))
        click.echo(f"{'name':<{width}}    yes     no  pages  last used         folder")
        for info in sessions:
            counts = f"{info.yes:>6} {info.no:>6} {info.pages:>6}"
            line = f"{info.name:<{width}} {counts}  {info.updated:%Y-%m-%d %H:%M}  {info.folder}"
            click.echo(printable(line))
    else:
        say("There are no sessions yet. `picsift FOLDER` starts one.")


@command.command("rename")
@click.argument("name")
@click.argument("new_name")
@options.library
def rename(name: str, new_name: str, library: Path | None) -> None:
    """Give a session another name."""
    with _open(library) as opened:
        opened.sessions.rename(name, new_name)
    say(f"Renamed '{name}' to '{new_name}'.")


@command.command("delete")
@click.argument("name")
@options.library
def delete(name: str, library: Path | None) -> None:
    """Delete a session and its ratings, for good."""
    with _open(library) as opened:
        opened.sessions.delete(name)
    say(f"Deleted '{name}'.")
