"""Help, built from the keys of the screen beneath, so that it cannot go out of date."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from picsift.wording import printable

INTRODUCTION = "Mark the pictures you want and press Enter. Nothing needs saving."


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss", "Close")
    ]

    def __init__(self, bindings: Iterable[Binding], notes: Sequence[str]) -> None:
        super().__init__()
        self._explained = [binding for binding in bindings if binding.id]
        self._notes = notes

    def compose(self) -> ComposeResult:
        keys: dict[str, list[str]] = {}
        for binding in self._explained:
            meaning = binding.tooltip or binding.description
            keys.setdefault(meaning, []).append(self.app.get_key_display(binding))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "Esc closes"
            for note in self._notes:
                yield Static(Content(printable(note)), classes="problem note")
            yield Static(INTRODUCTION, classes="note")
            for meaning, names in keys.items():
                yield Static(Content.assemble((f"{' '.join(names):<11}", "bold $accent"), meaning))
