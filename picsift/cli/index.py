"""picsift index"""

from pathlib import Path
from typing import Any

import click

import picsift
from picsift.cli import options
from picsift.cli.output import say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural

SKIPPED_NAMED = 10


@click.command("index")
@options.folder
@click.option("--text", is_flag=True, help="Add search by words. Downloads 813 MB the first time.")
@click.option("--regions", is_flag=True, help="Add the search for small things inside pictures.")
@options.jobs
@click.option(
    "--device", type=click.Choice(["cpu", "cuda"]), default="cpu", help="Run the models there."
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster.")
@options.library
def command(
    folder: Path,
    text: bool,
    regions: bool,
    jobs: int | None,
    device: str,
    scheduler: str | None,
    library: Path | None,
) -> None:
    """Describe the new and changed pictures in FOLDER.

    It can be interrupted at any time, and goes on from there when run again. After one
    `--text` or `--regions`, new files are always indexed for that too.
    """
    if scheduler:
        import logging

        logging.disable()  # Dask would print a traceback for each trouble that picsift then names
    with picsift.Collection(folder, library) as collection:
        described = update(
            collection, jobs, text=text, regions=regions, device=device, scheduler=scheduler
        )
        status = collection.status()
    skipped = f", {len(status.skipped):,} skipped" if status.skipped else ""
    say(f"{plural(status.files, 'file')} indexed ({described:,} newly described){skipped}.")
    if status.advice:
        say(status.advice)


def update(collection: "picsift.Collection", jobs: int | None, **how: Any) -> int:
    """Index with progress, report trouble, and return how many files were described."""
    with ProgressDisplay() as display:
        report = collection.index(jobs=jobs, progress=display, **how)
    for skipped in report.skipped[:SKIPPED_NAMED]:
        say(f"Skipped {skipped.path}: {skipped.reason}")
    if len(report.skipped) > SKIPPED_NAMED:
        say(f"Skipped {len(report.skipped) - SKIPPED_NAMED:,} more. `picsift status` lists them.")
    for problem in filter(None, (report.model_problem, report.text_problem)):
        say(problem)
    collection.require_pictures()
    return report.described
