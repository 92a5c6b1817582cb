"""The command line. Each command is a module here, and is imported only when it is needed."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from picsift.cli.groups import WithDefault
from picsift.errors import PicsiftError
from picsift.wording import printable

COMMANDS = (
    "open",
    "index",
    "search",
    "status",
    "export",
    "duplicates",
    "sort",
    "weights",
    "features",
    "sessions",
    "purge",
    "models",
    "doctor",
)


class Commands(WithDefault):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Left alone, numpy starts a spinning thread for every core of a shared server.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Importing makes many objects and no garbage. Looking for some took a tenth of a search.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for names that the locale lacks
        try:
            return super().invoke(ctx)
        except PicsiftError as error:
            raise click.ClickException(printable(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `picsift search | head` expects
        except OSError as error:
            raise click.ClickException(printable(error)) from error
        except KeyboardInterrupt:
            click.echo("Interrupted. What was done is kept; run it again to go on.", err=True)
            ctx.exit(130)


@click.group(
    "picsift",
    cls=Commands,
    default="open",
    subcommand_metavar="FOLDER | COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="picsift")
def main() -> None:
    """Find the pictures you mean, from any terminal.

    `picsift FOLDER` opens the app: mark the pictures you want, and press Enter for better ones.
    """
