"""picsift FOLDER"""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.output import print_paths, say
from picsift.errors import InputError
from picsift.wording import plural


@click.command("open")
@options.folder
@options.like
@options.box
@options.unlike
@click.option("--text", metavar="WORDS", help="Start from words.")
@click.option("--session", "name", metavar="NAME", help="Resume this session, or start it.")
@options.strategy
@options.weights
@options.filters
@click.option(
    "--graphics",
    type=click.Choice(["kitty", "iterm", "sixel", "blocks"]),
    envvar="PICSIFT_GRAPHICS",
    help="How to draw pictures.  [default: the best that the terminal can]",
)
@options.jobs
@options.library
def command(
    folder: Path,
    like: tuple[Path, ...],
    box: str | None,
    unlike: tuple[Path, ...],
    text: str | None,
    name: str | None,
    strategy: str | None,
    weights: str | None,
    filter: "picsift.Filter",
    graphics: str | None,
    jobs: int | None,
    library: Path | None,
) -> None:
    """Open FOLDER in the app. The word `open` can be left out.

    When you quit, the pictures that you marked yes are printed.
    """
    from picsift.engine.indexing.scan import existing_folder, require_picture_files
    from picsift.engine.query import parse
    from picsift.tui.terminal.probe import Probe, has_terminal, quiet_terminal

    options.check_box(box, like)
    require_picture_files(existing_folder(folder))
    if not has_terminal():
        raise InputError(
            "The app needs a terminal. Use `ssh -t` to get one, or `picsift search` in scripts."
        )
    with picsift.Collection(folder, library) as collection:
        session = None
        if text is not None:
            (collection.words.check if collection.words.is_ready() else parse)(text)
        if like or unlike or text or weights or name is not None:
            session = collection.session(None, like, unlike, strategy, weights, name=name)
            if box:
                session.point_at(like[0], box)
            if session.text:
                collection.words.check(session.text)
        with quiet_terminal(), _stdout_on_terminal():
            probe = Probe()
            from picsift.tui.app import PicsiftApp  # while the answer is on its way

            terminal = probe.answer()
            app = PicsiftApp(
                collection,
                session,
                terminal,
                graphics=graphics,
                strategy=strategy,
                jobs=jobs,
                text=text,
                filter=filter,
            )
            failure = app.run()
        if failure:
            raise failure
        if app.return_code:
            sys.exit(app.return_code)
        if not app.session:
            return
        app.session.filter = None  # it only narrowed the view
        if marked := app.session.marked():
            print_paths(marked)
            again = ["picsift", str(folder), "--session", app.session.name or ""]
            again += ["--library", str(library)] if library else []
            say(f"{plural(len(marked), 'file')} marked yes. To go on: {shlex.join(again)}")


@contextmanager
def _stdout_on_terminal() -> Iterator[None]:
    """Textual draws on stderr but measures stdout, which `picsift FOLDER > list.txt` redirects."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(results, 1)
        os.close(results)
