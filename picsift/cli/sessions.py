"""picsift sessions"""

from pathlib import Path
from typing import BinaryIO

import click

from picsift.cli import options
from picsift.cli.output import print_json, say
from picsift.wording import plural, printable


@click.group("sessions", invoke_without_command=True)
@options.as_json
@options.library
@click.pass_context
def command(context: click.Context, as_json: bool, library: Path | None) -> None:
    """List, rename, delete, forget, dump or load your stored searches."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json, library=library)


@command.command("list")
@options.as_json
@options.library
def list_(as_json: bool, library: Path | None) -> None:
    """List your sessions, the most recently used first."""
    with options.open_library(library) as opened:
        sessions = opened.sessions.all()
    if as_json or options.inherited("as_json"):
        fields = "name", "folder", "words", "strategy", "pages", "yes", "no", "remembered"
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
    with options.open_library(library) as opened:
        opened.sessions.rename(name, new_name)
    say(f"Renamed '{name}' to '{new_name}'.")


@command.command("delete")
@click.argument("name")
@options.library
def delete(name: str, library: Path | None) -> None:
    """Delete a session and its ratings, for good."""
    with options.open_library(library) as opened:
        opened.sessions.delete(name)
    say(f"Deleted '{name}'.")


@command.command("forget")
@click.argument("names", nargs=-1)
@click.option("--undo", is_flag=True, help="Let them teach again.")
@options.library
def forget(names: tuple[str, ...], undo: bool, library: Path | None) -> None:
    """Reset the memory: the named sessions, or all, stay but no longer teach new searches."""
    with options.open_library(library) as opened:
        count = opened.sessions.forget(names, undo=undo)
    say(f"{'Remembered' if undo else 'Forgot'} {plural(count, 'session')}.")


@command.command("dump")
@click.argument("names", nargs=-1)
@click.option("--to", "target", default="-", metavar="FILE", help="Write here, not to stdout.")
@options.force
@options.library
def dump(names: tuple[str, ...], target: str, force: bool, library: Path | None) -> None:
    """Write the named sessions, or all, as JSON, with your named weights and sorters."""
    from picsift.engine import dumps
    from picsift.engine.targets import writing

    with options.open_library(library) as opened:
        text = dumps.dump(opened, names)
    if target == "-":
        click.echo(text)
    else:
        with writing(Path(target), force=force) as scratch:
            scratch.write_text(f"{text}\n")


@command.command("load")
@click.argument("source", metavar="FILE", type=click.File("rb"))
@options.library
def load(source: BinaryIO, library: Path | None) -> None:
    """Add the sessions of a dump. None that is here is replaced."""
    from picsift.engine import dumps

    with options.open_library(library) as opened:
        for name, stored_as in dumps.load(opened, source):
            if stored_as is None:
                say(f"'{name}' is here already.")
            else:
                say(f"Loaded '{name}'" + ("." if stored_as == name else f" as '{stored_as}'."))
