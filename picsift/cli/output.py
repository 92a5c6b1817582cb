"""Results go to stdout, and everything else to stderr."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

import picsift
from picsift.wording import plural, printable


def say(message: object) -> None:
    click.echo(printable(message), err=True)


def remark_on(collection: "picsift.Collection", search: "picsift.Session") -> None:
    """Say what the results could not take in."""
    summary = search.summary()
    if summary.advice:
        say(summary.advice)
    if summary.without_text:
        covered = summary.pictures - summary.without_text
        say(
            f"The words cover {covered:,} of {plural(summary.pictures, 'picture')}. "
            "`picsift index --text` does the rest."
        )
    if summary.without_regions:
        lacking = plural(summary.without_regions, "picture")
        say(f"Ranked last for having no regions: {lacking}. `picsift index --regions` adds them.")
    if summary.without_weights:
        lacking = plural(summary.without_weights, "picture")
        say(f"Ranked last for having nothing to compare by '{search.weights}': {lacking}.")
    if search.might_be_in_regions():
        say("If what you want is a small part of its pictures, try --strategy regions.")
    if not summary.pictures:
        say(f"No picture passes the filter ({search.filter}).")
    if any(search.filter.period) and (undated := collection.status().undated):
        say(f"Left out for having no date taken: {plural(undated, 'picture')}.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def print_paths(paths: Sequence[Path], *, null: bool = False) -> None:
    """Programs get each name's own bytes; a terminal gets text that cannot act on it."""
    from picsift.engine.export.tables import path_list

    if null:
        click.echo(b"".join(os.fsencode(path) + b"\0" for path in paths), nl=False)
    elif sys.stdout.isatty():
        click.echo("".join(f"{printable(path)}\n" for path in paths), nl=False)
    else:
        click.echo(path_list(paths), nl=False)
        if any("\n" in str(path) for path in paths):
            say(r"A name holds a line break, written as \n. `picsift search -0` keeps it exact.")
