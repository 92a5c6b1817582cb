"""What would make the pictures better in this terminal, each with the exact line to use."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from picsift.tui.terminal.facts import ITERM_SPEAKERS, Terminal
from picsift.tui.terminal.probe import WAIT_SECONDS
from picsift.tui.terminal.tmux import Tmux

ALLOW_PASSTHROUGH = "tmux set -g allow-passthrough on"
SHARP_TERMINALS = "kitty, Ghostty, iTerm2, WezTerm, foot or mlterm"


class Advice(NamedTuple):
    reason: str
    line: str = ""


def is_remote() -> bool:
    return "SSH_CONNECTION" in os.environ


def ssh(options: str, command: str = "") -> str:
    """The line that leads back here. The address is the one that this connection came in on."""
    *_, address, port = ("HOST", "22", *os.environ.get("SSH_CONNECTION", "").split())
    user = f"{os.environ['USER']}@" if "USER" in os.environ else ""
    words = ["ssh", options, "" if port == "22" else f"-p {port}", user + address, command]
    return " ".join(filter(None, words))


def advise(terminal: Terminal) -> Iterator[Advice]:
    if terminal.tmux:
        yield from _for_tmux(terminal, terminal.tmux)
    elif not terminal.answered:
        yield Advice(
            f"The terminal did not answer within {WAIT_SECONDS:.0f} seconds. If it can show "
            "pictures, name the way (kitty, iterm or sixel):",
            "export PICSIFT_GRAPHICS=sixel",
        )
    elif terminal.name.startswith("XTerm") and (not terminal.sixel or terminal.sixel_colours < 256):
        yield Advice(
            "xterm shows sharp pictures in full colour when it is started like this:",
            "xterm -ti vt340 -xrm 'XTerm*numColorRegisters:256'",
        )
    elif terminal.graphics == "blocks":
        yield Advice(f"This terminal shows only blocks. Pictures are sharp in {SHARP_TERMINALS}.")
    if terminal.graphics == "blocks" and not terminal.true_colour:
        yield Advice(
            "Only 256 colours are known to work. If the terminal has true colour, say so:",
            ssh("-t", "'COLORTERM=truecolor exec $SHELL -l'")
            if is_remote()
            else "export COLORTERM=truecolor",
        )
    if is_remote():
        yield Advice("On a slow link, let ssh compress the pictures:", ssh("-C"))


def _for_tmux(terminal: Terminal, tmux: Tmux) -> Iterator[Advice]:
    name = terminal.name.lower()
    if terminal.graphics == "blocks":
        if not tmux.passthrough and (
            not name or name.startswith("tmux") or terminal.has_placeholders
        ):
            yield Advice(
                "kitty and Ghostty show sharp pictures through tmux once it lets them pass. "
                "Run this, and put it (less the word tmux) in ~/.tmux.conf:",
                ALLOW_PASSTHROUGH,
            )
        elif (speaks_iterm := name.startswith(ITERM_SPEAKERS)) or (
            terminal.sixel and tmux.passthrough
        ):
            allow = "" if tmux.passthrough else f"{ALLOW_PASSTHROUGH}; "
            yield Advice(
                "This terminal can show sharp pictures through tmux, but they vanish when tmux "
                "redraws the pane, until you press Ctrl-L. To have them all the same:",
                f"{allow}export PICSIFT_GRAPHICS={'iterm' if speaks_iterm else 'sixel'}",
            )
        else:
            yield Advice(
                "Run `picsift doctor` outside tmux to see what this terminal can do there."
            )
        if tmux.true_colour is False:
            yield Advice(
                "tmux cuts colours down to 256. If the terminal has true colour, run this, "
                "then detach and attach again:",
                "tmux set -as terminal-features ',*:RGB'",
            )
    if tmux.utf8 is False:
        yield Advice(
            "tmux does not know that the terminal speaks UTF-8. Attach so:", "tmux -u attach"
        )
    if tmux.clipboard is False and not tmux.passthrough:
        yield Advice("To let `c` copy a path:", "tmux set -g set-clipboard on")
