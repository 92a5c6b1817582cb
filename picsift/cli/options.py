"""Arguments and options that several commands share."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import picsift
from picsift.errors import PicsiftError
from picsift.wording import printable

if TYPE_CHECKING:
    from picsift.store.library import Library

# The engine checks paths itself, so that Python callers get the same messages.
PATH = click.Path(path_type=Path, readable=False)

folder = click.argument("folder", type=PATH)
library = click.option(
    "--library",
    type=PATH,
    metavar="DIR",
    help="Where picsift keeps what it learns.  [default: $PICSIFT_LIBRARY, or your data directory]",
)
like = click.option(
    "--like", type=PATH, multiple=True, metavar="FILE", help="A picture of the kind you want."
)
unlike = click.option(
    "--unlike",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A picture of a kind you do not want.",
)
box = click.option(
    "--box", metavar="L,T,R,B", help="Only this part of the one --like picture, in fractions."
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Cores to index on.  [default: all that are allowed]",
)
force = click.option("--force", is_flag=True, help="Replace the file if it exists.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
no_index = click.option(
    "--no-index", is_flag=True, help="Do not look for new or changed files first."
)
weights = click.option(
    "--weights", metavar="NAME", help="Compare by learned weights, or by features: a=2,b."
)
FILTERS = {
    "path": ("PATTERN", "Only paths that hold this text, or match it with * and ?."),
    "exclude": ("PATTERN", "No paths that do."),
    "since": ("DATE", "Only pictures taken from this year, month or day on."),
    "until": ("DATE", "Only pictures taken up to the end of this one."),
    "min_size": ("PIXELS", "Only pictures at least this large, as 800 or 800x600."),
    "max_size": ("PIXELS", "Only pictures at most this large."),
}


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """The options of a filter, which reach the command as one."""

    @wraps(command)
    def with_filter(**given: Any) -> None:
        try:
            filter = picsift.Filter(**{name: given.pop(name) for name in FILTERS})
        except PicsiftError as error:
            raise click.UsageError(printable(error)) from error
        command(filter=filter, **given)

    for name, (kind, meaning) in reversed(FILTERS.items()):
        flag = f"--{name.replace('_', '-')}"
        click.option(flag, metavar=kind, multiple=kind == "PATTERN", help=meaning)(with_filter)
    return with_filter


def check_box(box: str | None, like: Sequence[Path]) -> None:
    if box is not None:
        from picsift.engine.boxes import checked_box

        if len(like) != 1:
            raise click.UsageError("--box needs exactly one --like picture.")
        checked_box(box)


def inherited(option: str) -> Any:
    """An option that was given before the subcommand, not after it."""
    parent = click.get_current_context().parent
    return parent.params.get(option) if parent else None


def open_library(directory: Path | None) -> "closing[Library]":
    """For commands that have no collection."""
    from picsift.store.library import Library

    return closing(Library(directory or inherited("library")))


def _known_strategy(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None:
        from picsift.engine.strategies import strategy_named

        try:
            strategy_named(name)
        except PicsiftError as error:
            raise click.BadParameter(printable(error)) from error
    return name


strategy = click.option(
    "--strategy",
    metavar="S",
    callback=_known_strategy,
    help="How to learn: auto (default), svm, evolve, motives or regions.",
)
