"""What tmux says of itself, and how to speak past it to the terminal outside."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass

QUESTIONS = (
    "#{allow-passthrough}",
    "#{client_termtype}",
    "#{client_termfeatures}",
    "#{client_utf8}",
    "#{set-clipboard}",
)


@dataclass(frozen=True)
class Tmux:
    """A field is None where tmux cannot be asked, as when it runs at the near end of ssh."""

    passthrough: bool | None = None
    outer_name: str | None = None
    true_colour: bool | None = None
    utf8: bool | None = None
    clipboard: bool | None = None


def surrounding() -> Tmux | None:
    """The tmux that this program runs in, if it seems to run in one."""
    if "TMUX" not in os.environ:
        is_likely = os.environ.get("TERM", "").startswith(("tmux", "screen"))
        return Tmux() if is_likely and "STY" not in os.environ else None
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        command = ["tmux", "display-message", "-p", "|".join(QUESTIONS)]
        answer = subprocess.run(command, capture_output=True, text=True, check=True, timeout=2)
        passthrough, name, features, utf8, clipboard = answer.stdout.rstrip("\n").split("|")
        return Tmux(
            passthrough=passthrough not in ("off", "0"),  # before 3.3 there is no way to forbid it
            outer_name=name,
            true_colour="RGB" in features.split(","),
            utf8=utf8 != "0",
            clipboard=clipboard == "on",
        )
    return Tmux()


def passthrough(sequence: str) -> str:
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
