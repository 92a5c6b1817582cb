"""picsift doctor"""

import textwrap

import click

from picsift.tui.terminal.advice import Advice, advise, is_remote, ssh
from picsift.tui.terminal.facts import Terminal
from picsift.tui.terminal.probe import Probe, has_terminal, quiet_terminal
from picsift.wording import printable

MEANINGS = {
    "kitty": "sharp, by kitty's protocol",
    "iterm": "sharp, by iTerm2's protocol",
    "sixel": "sharp, in fewer colours",
    "blocks": "coarse, from block characters",
}


@click.command("doctor")
def command() -> None:
    """Say what this terminal can show, and what would improve it."""
    from picsift.engine.features import models

    if has_terminal():
        with quiet_terminal():
            terminal = Probe().answer()
        facts, advice = _facts(terminal), list(advise(terminal))
    else:
        facts = {"terminal": "none"}
        advice = [Advice("The app needs a terminal. Ask ssh for one:", ssh("-t", "picsift doctor"))]
    facts["ssh"] = "yes" if is_remote() else "no"
    facts["model"] = str(
        models.PICTURE_MODEL.cached() or "not here yet; `picsift models fetch` downloads it"
    )
    for label, value in facts.items():
        click.echo(f"{label:<10}{printable(value)}")
    for reason, line in advice or [Advice("There is nothing to improve.")]:
        click.echo(
            f"\n{textwrap.fill(reason, 79)}" + (f"\n\n    {printable(line)}" if line else "")
        )


def _facts(terminal: Terminal) -> dict[str, str]:
    passthrough = {True: "on", False: "off", None: "unknown"}
    is_measured = terminal.reported_cell or terminal.cell_at_start
    return {
        "terminal": terminal.name or ("gave no name" if terminal.answered else "did not answer"),
        "graphics": f"{terminal.graphics}: {MEANINGS[terminal.graphics]}",
        "colours": "true colour" if terminal.true_colour else "256",
        "cell": "{} x {} pixels".format(*terminal.cell) + ("" if is_measured else " (a guess)"),
        "tmux": f"yes, passthrough {passthrough[terminal.tmux.passthrough]}"
        if terminal.tmux
        else "no",
    }
