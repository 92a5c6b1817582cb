"""Results go to stdout, and everything else to stderr."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from picsift.wording import printable


def say(message: object) -> None:
    click.echo(printable(message), err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def print_paths(paths: Sequence[Path], *, null: bool = False) -> None:
    """Programs get each name's own bytes; a terminal gets text that cannot act on it."""
    from picsift.engine.export import path_list

    if null:
        click.echo(b"".join(os.fsencode(path) + b"\0" for path in paths), nl=False)
    elif sys.stdout.isatty():
        click.echo("".join(f"{printable(path)}\n" for path in paths), nl=False)
    else:
        click.echo(path_list(paths), nl=False)
        if any("\n" in str(path) for path in paths):
            say(r"A name holds a line break, written as \n. `picsift search -0` keeps it exact.")
