"""picsift sort"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import picsift
from picsift.cli import options
from picsift.cli.groups import WithDefault
from picsift.cli.index import update
from picsift.cli.output import print_json, print_paths, say
from picsift.cli.progress import ProgressDisplay
from picsift.errors import InputError
from picsift.wording import plural, printable

if TYPE_CHECKING:
    from picsift.engine.sorting.outcome import Sorting
    from picsift.engine.sorting.sorter import Sorter


@click.group(
    "sort",
    cls=WithDefault,
    default="run",
    invoke_without_command=True,
    subcommand_metavar="FOLDER | COMMAND ...",
)
@click.pass_context
def command(context: click.Context) -> None:
    """Sort a whole folder from a few labels, or list or delete your sorters.

    \b
    picsift sort FOLDER --suggest 30
    picsift sort FOLDER --labels FILE --out FILE
    """
    if context.invoked_subcommand is None:
        context.invoke(list_)


@command.command("run")
@click.argument("folder", type=options.PATH, required=False)
@click.option("--name", metavar="NAME", help="The sorter, which may be another folder's.")
@click.option("--suggest", type=click.IntRange(min=1), metavar="N", help="Print N paths to label.")
@click.option("--labels", type=options.PATH, metavar="FILE", help="A table of path and label.")
@click.option("--subfolders", is_flag=True, help="Label by the names of FOLDER's subfolders.")
@click.option(
    "--session", "sessions", multiple=True, metavar="NAME", help="Label its yes pictures NAME."
)
@click.option("--out", metavar="TARGET", help="A .csv, - for stdout, or NAME/ for class folders.")
@click.option("--link", is_flag=True, help="Fill the folders with links, not copies.")
@options.force
@click.option(
    "--max-error",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    metavar="E",
    help="The share of accepted pictures that may be wrong.  [default: 0.05]",
)
@click.option(
    "--audit", type=options.PATH, metavar="FILE", help="Write a sample to check, or read it."
)
@click.option(
    "--thorough", is_flag=True, help="In another folder, use the costliest stage for all."
)
@options.as_json
@options.jobs
@options.library
def run(
    folder: Path | None,
    name: str | None,
    suggest: int | None,
    labels: Path | None,
    subfolders: bool,
    sessions: tuple[str, ...],
    out: str | None,
    link: bool,
    force: bool,
    max_error: float,
    audit: Path | None,
    thorough: bool,
    as_json: bool,
    jobs: int | None,
    library: Path | None,
) -> None:
    """Sort FOLDER. The word `run` can be left out.

    Labels are stored. Imported ones take the place of the last import, and those given in the app
    stay. With no --out, it prints the counts.
    """
    from picsift.engine.export import classes

    is_taught = labels or subfolders or sessions
    if folder is None and not (name or suggest or is_taught or out or audit):
        click.get_current_context().invoke(list_, as_json=as_json, library=library)
        return
    if folder is None:
        raise click.UsageError("Give the FOLDER to sort.")
    if (suggest and (out or audit or as_json)) or (as_json and out == "-"):
        raise click.UsageError("Choose one of --suggest, --json and --out -; --suggest goes alone.")
    if link and out in (None, "-"):
        raise click.UsageError("--link needs --out NAME/, the folder for the links.")
    with picsift.Collection(folder, library) as collection:
        if out is not None and out != "-":
            if os.path.realpath(out) in (os.path.realpath(f) for f in (labels, audit) if f):
                raise InputError(
                    f"{out} is an input, which picsift never replaces. Choose another."
                )
            classes.check(collection.folder, out, link=link, force=force)
        sorter = collection.sorter(name)
        if name is None or is_taught or suggest or (sorter.is_at_home and sorter.labels):
            update(collection, jobs)
            sorter = collection.sorter(name)  # it may only now be seen to have moved here
        if not (sorter.labels or is_taught or suggest):
            raise InputError(
                f"The sorter '{sorter.name}' has no labels. `--suggest 30` names pictures to "
                "label. To use another, give its --name; `picsift sort` lists them."
            )
        if is_taught:
            for remark in sorter.load(labels, subfolders=subfolders, sessions=sessions):
                say(remark)
        if suggest:
            print_paths([hit.path for hit in sorter.suggest(suggest)])
            return
        with ProgressDisplay() as display:
            sorting = sorter.sort(max_error, thorough=thorough, jobs=jobs, progress=display)
        if not sorter.is_at_home:
            collection.require_pictures()
            if skipped := collection.status().skipped:
                say(f"Skipped {plural(len(skipped), 'file')}. `picsift status` lists them.")
        if audit:
            _audit(sorter, sorting, audit)
        if out == "-":
            classes.write_table(sys.stdout, sorting)
        elif out:
            with ProgressDisplay() as display:
                place, files = sorter.export(sorting, out, link=link, force=force, progress=display)
            say(f"Wrote {plural(files, 'file')} to {place}.")
        _report(sorter, sorting, as_json=as_json, as_table=not out)


def _audit(sorter: "Sorter", sorting: "Sorting", file: Path) -> None:
    audit = sorter.audit(sorting)
    if os.path.lexists(file):
        if new := sorter.answer(sorting, file):
            say(f"These answers are new classes: {', '.join(new)}.")
        if left := sorter.audit(sorting).unanswered:
            say(
                f"{plural(left, 'row')} of {file} still need a label. Until then there is no bound."
            )
    elif audit.guesses:
        say(
            f"A bound of {100 * audit.max_error:g}% needs at least {audit.fewest:,} checked "
            f"pictures, if none is wrong. The sample has {len(audit.guesses):,}, to allow for "
            "mistakes."
        )
        audit.write(file)
        say(
            f"In {file}, give each its true label, or y if the guess is right. Then run this again."
        )


def _report(sorter: "Sorter", sorting: "Sorting", *, as_json: bool, as_table: bool) -> None:
    from picsift.engine.sorting.audit import statement

    audit, counts, totals = sorter.audit(sorting), sorting.counts(), sorting.totals()
    if as_json:
        print_json(
            {"name": sorter.name, "classes": counts, **totals}
            | {"estimated_error": sorting.estimated_error, "bound": audit.bound}
            | {"curve": sorting.curve(), "stages": [stage._asdict() for stage in sorting.stages]}
        )
    elif as_table:
        click.echo("  given  accepted   unsure  class")
        for name, row in counts.items():
            click.echo(
                printable(f"{row['given']:>7}{row['accepted']:>10}{row['unsure']:>9}  {name}")
            )
    for name, cost, share in sorting.stages:
        say(f"{share:.0%} settled by {name}{f', at {cost:.1f} ms each' if cost else ''}.")
    files, _ = sorting.contents.library.catalog.counts(sorting.contents.folder)
    if copies := files - len(sorting.pictures):
        say(f"Counts and errors are of pictures, and leave out {plural(copies, 'identical file')}.")
    if lone := sorter.lone_classes():
        say(f"Only one example of: {', '.join(lone)}. More would help.")
    summary = ", ".join(f"{count:,} {status}" for status, count in reversed(totals.items()))
    say(f"'{sorter.name}': {summary}.")
    say(statement(sorting, audit))
    if audit.bound is not None and audit.bound > audit.max_error:
        say("Label more, which also makes these answers teach. Then audit anew.")


@command.command("list")
@options.as_json
@options.library
def list_(as_json: bool, library: Path | None) -> None:
    """List your sorters, the most recently changed first."""
    with options.open_library(library) as opened:
        known = opened.sorters.all()
    if as_json:
        print_json([{"name": info.name, "folder": info.folder} for info in known])
        return
    for info in known:
        click.echo(printable(f"{info.name}  {info.folder}"))
    if not known:
        say("There are no sorters yet. `picsift sort --help` says how to start one.")


@command.command("delete")
@click.argument("name")
@options.library
def delete(name: str, library: Path | None) -> None:
    """Delete a sorter and its labels, for good."""
    with options.open_library(library) as opened:
        opened.sorters.delete(name)
    say(f"Deleted '{name}'.")
