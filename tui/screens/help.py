"""Help, built from the keys of the screen beneath, so that it cannot go out of date."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from picsift.tui.screens.closing import Dialog
from picsift.tui.screens.gallery import Gallery
from picsift.wording import printable


def keys_by_meaning(screen: Screen[Any]) -> dict[str, list[Binding]]:
    """The screen's own keys, which are the ones with ids."""
    keys: dict[str, list[Binding]] = {}
    for _, binding, _, _ in screen.active_bindings.values():
        if binding.id:
            keys.setdefault(binding.tooltip or binding.description, []).append(binding)
    return keys


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss", "Close")
    ]

    def __init__(self, beneath: Gallery, notes: Sequence[str]) -> None:
        super().__init__()
        self._keys = keys_by_meaning(beneath)
        self._introduction = beneath.INTRODUCTION
        self._notes = notes

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "Arrows scroll · Esc closes"
            for note in self._notes:
                yield Static(Content(printable(note)), classes="problem note")
            yield Static(self._introduction, classes="note")
            for meaning, bindings in self._keys.items():
                names = " ".join(map(self.app.get_key_display, bindings))
                yield Static(Content.assemble((f"{names:<18}", "bold $accent"), meaning))
