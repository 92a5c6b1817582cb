"""picsift search"""

from pathlib import Path

import click

import picsift
from picsift.cli import inline, options
from picsift.cli.index import update
from picsift.cli.output import print_json, print_paths, say


@click.command("search")
@options.folder
@options.like
@options.unlike
@click.option("--session", metavar="NAME", help="Use what a stored session has learned.")
@options.strategy
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=1),
    default=20,
    metavar="N",
    help="Print N paths, not 20.",
)
@click.option("--no-index", is_flag=True, help="Do not look for new or changed files first.")
@options.as_json
@click.option("-0", "null", is_flag=True, help="End each path with NUL, for xargs -0.")
@click.option("--show", is_flag=True, help="Draw the results too. Needs the extra `inline`.")
@options.jobs
@options.library
def command(
    folder: Path,
    like: tuple[Path, ...],
    unlike: tuple[Path, ...],
    session: str | None,
    strategy: str | None,
    count: int,
    no_index: bool,
    as_json: bool,
    null: bool,
    show: bool,
    jobs: int | None,
    library: Path | None,
) -> None:
    """Print the best matches in FOLDER, best first.

    Examples and pictures rated yes come first, and those rated no last. No session is changed.
    """
    if not (like or unlike or session):
        raise click.UsageError("Say what to look for, with --like FILE or --session NAME.")
    if as_json + null + show > 1:
        raise click.UsageError("Choose one of --json, -0 and --show.")
    if show:
        inline.require()
    with picsift.Collection(folder, library) as collection:
        # Made first, so that a mistyped example or name is refused before any long work.
        search = collection.session(
            like=like, unlike=unlike, strategy=strategy, name=session, save=False
        )
        if not no_index:
            update(collection, jobs)
        hits = search.results(count)
        if advice := search.summary().advice:
            say(advice)
        if show:
            inline.show(collection, hits)
            return
    if as_json:
        print_json([{"path": hit.path, "score": round(hit.score, 6)} for hit in hits])
    else:
        print_paths([hit.path for hit in hits], null=null)
