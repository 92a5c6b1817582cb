"""picsift models"""

from pathlib import Path

import click

from picsift.cli import options
from picsift.cli.output import print_json, say
from picsift.cli.progress import ProgressDisplay
from picsift.engine.export import writing
from picsift.engine.features import LEARNED, models
from picsift.wording import printable

# Models are kept apart from libraries, but scripts may give every command the same options.
any_library = click.option("--library", hidden=True, expose_value=False)


@click.group("models", invoke_without_command=True)
@options.as_json
@any_library
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Fetch or list the picture model, or carry it to a machine with no network.

    \b
    With a network:  picsift models fetch; picsift models export models.zip
    Without one:     picsift models import models.zip
    """
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)


@command.command("list")
@options.as_json
@any_library
def list_(as_json: bool) -> None:
    """Say which models are ready to use."""
    name, path = models.DINOV2_WEIGHTS.repository, models.cached()
    if as_json or options.inherited("as_json"):
        print_json([{"name": name, "features": list(LEARNED), "path": path}])
    else:
        click.echo(f"{name}  {printable(path or 'not here; `picsift models fetch` downloads it')}")


@command.command("fetch")
@any_library
def fetch() -> None:
    """Download and prepare the model, unless it is here."""
    with ProgressDisplay() as display:
        path = models.obtain(display)
    say(f"The model is ready: {path}")


@command.command("export")
@click.argument("file", type=options.PATH)
@options.force
@any_library
def export(file: Path, force: bool) -> None:
    """Write the models to one FILE."""
    with writing(file, force=force) as scratch:
        models.pack(scratch)
    say(f"Wrote {file}. On the other machine, run `picsift models import` on it.")


@command.command("import")
@click.argument("file", type=options.PATH)
@any_library
def import_(file: Path) -> None:
    """Take the models from a FILE that `export` wrote."""
    say(f"The model is ready: {models.unpack(file)}")
