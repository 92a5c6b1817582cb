"""picsift models"""

from pathlib import Path

import click

from picsift.cli import options
from picsift.cli.output import print_json, say
from picsift.cli.progress import ProgressDisplay
from picsift.engine.features import models
from picsift.engine.targets import writing
from picsift.wording import printable

# Models are kept apart from libraries, but scripts may give every command the same options.
any_library = click.option("--library", hidden=True, expose_value=False)


@click.group("models", invoke_without_command=True)
@options.as_json
@any_library
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Fetch or list the models, or carry them to a machine with no network.

    \b
    With a network:  picsift models fetch [--text]; picsift models export models.zip
    Without one:     picsift models import models.zip
    """
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)


@command.command("list")
@options.as_json
@any_library
def list_(as_json: bool) -> None:
    """Say which models are ready to use."""
    rows = [
        {
            "name": model.repository,
            "features": list(model.recipes),
            "path": model.cached() if model.is_here() else None,
        }
        for model in models.MODELS
    ]
    if as_json or options.inherited("as_json"):
        print_json(rows)
        return
    for model, row in zip(models.MODELS, rows, strict=True):
        flag = " --text" if model is models.WORD_MODEL else ""
        absent = f"not here; `picsift models fetch{flag}` downloads it ({model.megabytes} MB)"
        click.echo(f"{model.repository}  {printable(row['path'] or absent)}")


@command.command("fetch")
@click.option("--text", is_flag=True, help="The word model too.")
@any_library
def fetch(text: bool) -> None:
    """Download and prepare the picture model, unless it is here."""
    for model in models.MODELS if text else [models.PICTURE_MODEL]:
        with ProgressDisplay() as display:
            path = model.obtain(display)
        say(f"The {model.title} is ready: {path}")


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
    for model in models.unpack(file):
        say(f"The {model.title} is ready: {model.cached()}")
