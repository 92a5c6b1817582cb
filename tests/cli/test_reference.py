"""docs/commands.md ends with the commands' own help. Run this file to write it anew."""

from pathlib import Path

import click

from picsift.cli import main

PAGE = Path(__file__).parents[2] / "docs/commands.md"
HEADING = "## Reference\n"


def helps(command, name, parent=None):
    context = click.Context(command, parent, name, terminal_width=96)
    if parent:
        yield f"\n### {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from helps(command.get_command(context, child), child, context)


def current_page():
    return PAGE.read_text().partition(HEADING)[0] + HEADING + "".join(helps(main, "picsift"))


def test_the_command_reference_is_current():
    assert PAGE.read_text() == current_page(), "run: python -m tests.cli.test_reference"


if __name__ == "__main__":
    PAGE.write_text(current_page())
