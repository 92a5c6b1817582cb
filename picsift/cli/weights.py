"""picsift weights"""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

import picsift
from picsift.cli import options
from picsift.cli.groups import WithDefault
from picsift.cli.index import update
from picsift.cli.output import print_json, say
from picsift.cli.progress import ProgressDisplay
from picsift.wording import plural, printable

if TYPE_CHECKING:
    from picsift.engine.comparing import Report


@click.group(
    "weights",
    cls=WithDefault,
    default="learn",
    invoke_without_command=True,
    subcommand_metavar="FOLDER | COMMAND ...",
)
@click.pass_context
def command(context: click.Context) -> None:
    """Learn what "similar" means in your field, or list or delete what was learned.

    picsift weights FOLDER --pairs FILE --name NAME
    """
    if context.invoked_subcommand is None:
        context.invoke(list_)


@command.command("learn")
@click.argument("folder", type=options.PATH, required=False)
@click.option("--name", metavar="NAME", help="What to call the weights, for --weights NAME.")
@click.option(
    "--pairs", type=options.PATH, metavar="FILE", help="A table of image_a, image_b and level."
)
@click.option("--level", default="level", metavar="COLUMN", help="Take the levels from this one.")
@click.option(
    "--metadata", type=options.PATH, metavar="FILE", help="A table of path and further features."
)
@click.option(
    "--learner",
    type=click.Choice(["least-squares", "featuresrank"]),
    default="least-squares",
    show_default=True,
)
@click.option("--force", is_flag=True, help="Replace metadata that the library already has.")
@options.as_json
@options.jobs
@options.library
def learn(
    folder: Path | None,
    name: str | None,
    pairs: Path | None,
    level: str,
    metadata: Path | None,
    learner: str,
    force: bool,
    as_json: bool,
    jobs: int | None,
    library: Path | None,
) -> None:
    """Learn weights from pairs of FOLDER's pictures. The word `learn` can be left out.

    A higher level is more alike. The file's pairs take the place of an earlier file's, and those
    that you judged in the app stay. Without --pairs, it learns again from what NAME has.
    """
    if not (folder or name or pairs or metadata):
        click.get_current_context().invoke(list_, as_json=as_json, library=library)
        return
    if folder is None or name is None:
        raise click.UsageError("Give FOLDER, and a --name for the weights.")
    with picsift.Collection(folder, library) as collection:
        comparison = collection.comparison(name, learner)
        update(collection, jobs)
        if replaced := comparison.load(pairs, metadata, level=level, force=force):
            say(f"These pairs take the place of an earlier file's {replaced:,}.")
        with ProgressDisplay() as display:
            report = comparison.report(display)
    if as_json:
        weights = {feature.feature: feature.weight for feature in report.features}
        print_json(asdict(report) | {"weights": weights})
    else:
        _print(report)
    say(f"Learned from {plural(report.pairs, 'pair')}. To use it: --weights {shlex.quote(name)}")


def _print(report: "Report") -> None:
    width = max(len("feature"), *(len(row.feature) for row in report.features))
    click.echo(f"{'feature':<{width}}  importance  90% range")
    for row in report.features:
        click.echo(
            f"{row.feature:<{width}}  {row.importance:>10.0%}  {row.low:>4.0%}-{row.high:.0%}"
        )
    click.echo(
        f"\nAgreement on pairs that it did not train on (Spearman): {report.agreement:.2f}. "
        f"With equal weights: {report.agreement_of_equal_weights:.2f}."
    )


@command.command("list")
@options.as_json
@options.library
def list_(as_json: bool, library: Path | None) -> None:
    """List your named weights, the most recently changed first."""
    with options.open_library(library) as opened:
        known = opened.weightings.all()
    if as_json:
        print_json([one._asdict() for one in known])
        return
    for name, weights, pairs in known:
        heaviest = sorted(weights, key=lambda feature: -weights[feature])
        mix = ", ".join(f"{feature} {weights[feature]:.2f}" for feature in heaviest)
        click.echo(printable(f"{name}  ({plural(pairs, 'pair')})  {mix}"))
    if not known:
        say("There are no weights yet. `picsift weights --help` says how to learn some.")


@command.command("delete")
@click.argument("name")
@options.library
def delete(name: str, library: Path | None) -> None:
    """Delete named weights and their judgements, for good."""
    with options.open_library(library) as opened:
        opened.weightings.delete(name)
    say(f"Deleted '{name}'.")
