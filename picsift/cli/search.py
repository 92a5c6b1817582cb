"""picsift search"""

import os
from pathlib import Path

import click

import picsift
from picsift.cli import inline, options
from picsift.cli.index import update
from picsift.cli.output import print_json, print_paths, remark_on
from picsift.engine.imaging.formats import SUFFIXES
from picsift.wording import printable

USUAL_COUNT = 20


@click.command("search")
@options.folder
@click.argument("words", nargs=-1)
@options.like
@options.box
@options.unlike
@click.option("--session", metavar="NAME", help="Use what a stored session has learned, anywhere.")
@options.strategy
@options.weights
@click.option("-n", "count", type=click.IntRange(min=1), metavar="N", help="Print N paths, not 20.")
@click.option("--relevant", is_flag=True, help="Print all that are above the cut-off.")
@options.filters
@options.no_index
@options.as_json
@click.option("-0", "null", is_flag=True, help="End each path with NUL, for xargs -0.")
@click.option("--show", is_flag=True, help="Draw the results too. Needs the extra `inline`.")
@options.jobs
@options.library
def command(
    folder: Path,
    words: tuple[str, ...],
    like: tuple[Path, ...],
    box: str | None,
    unlike: tuple[Path, ...],
    session: str | None,
    strategy: str | None,
    weights: str | None,
    count: int | None,
    relevant: bool,
    filter: "picsift.Filter",
    no_index: bool,
    as_json: bool,
    null: bool,
    show: bool,
    jobs: int | None,
    library: Path | None,
) -> None:
    """Print the best matches in FOLDER, best first.

    WORDS, such as "a beach, not people", need `picsift index --text` once. Examples and pictures
    rated yes come first, and those rated no last. No session is changed.
    """
    if not (words or like or unlike or session):
        raise click.UsageError("Say what to look for, with WORDS, --like FILE or --session NAME.")
    if as_json + null + show > 1:
        raise click.UsageError("Choose one of --json, -0 and --show.")
    if count and relevant:
        raise click.UsageError("Choose one of -n and --relevant.")
    for word in words:
        if word.lower().endswith(SUFFIXES) and os.path.isfile(word):
            raise click.UsageError(f"{printable(word)} is a file. Put --like before each example.")
    options.check_box(box, like)
    if show:
        inline.require()
    text = " ".join(words) if words else None
    if text:
        from picsift.engine import phrases

        phrases.prepare(text)  # while the rest of the engine loads
    with picsift.Collection(folder, library) as collection:
        # Made first, so that a mistyped example or name is refused before any long work.
        search = collection.session(
            text, like, unlike, strategy, weights, name=session, save=False, filter=filter
        )
        if box:
            search.point_at(like[0], box)
        if not no_index:
            update(collection, jobs, regions=search.needs_regions)
        hits = search.relevant() if relevant else search.results(count or USUAL_COUNT)
        remark_on(collection, search)
        if show:
            inline.show(collection, hits)
            return
    if as_json:
        boxes = ({"box": hit.box} if hit.box else {} for hit in hits)
        print_json([{"path": hit.path, "score": round(hit.score, 6)} | next(boxes) for hit in hits])
    else:
        print_paths([hit.path for hit in hits], null=null)
