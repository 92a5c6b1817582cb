"""picsift index"""

from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.output import say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural

SKIPPED_NAMED = 10


@click.command("index")
@options.folder
@options.jobs
@options.library
def command(folder: Path, jobs: int | None, library: Path | None) -> None:
    """Describe the new and changed pictures in FOLDER.

    It can be interrupted at any time, and goes on from there when run again.
    """
    with picsift.Collection(folder, library) as collection:
        described = update(collection, jobs)
        status = collection.status()
    skipped = f", {len(status.skipped):,} skipped" if status.skipped else ""
    say(f"{plural(status.files, 'file')} indexed ({described:,} newly described){skipped}.")
    if status.advice:
        say(status.advice)


def update(collection: "picsift.Collection", jobs: int | None) -> int:
    """Index with progress, report trouble, and return how many files were described."""
    with ProgressDisplay() as display:
        report = collection.index(jobs=jobs, progress=display)
    for skipped in report.skipped[:SKIPPED_NAMED]:
        say(f"Skipped {skipped.path}: {skipped.reason}")
    if len(report.skipped) > SKIPPED_NAMED:
        say(f"Skipped {len(report.skipped) - SKIPPED_NAMED:,} more. `picsift status` lists them.")
    if report.model_problem:
        say(report.model_problem)
    collection.require_pictures()
    return report.described
