"""Asks which files the search should keep to."""

from asyncio import to_thread
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from picsift.engine.collection import Collection
from picsift.engine.filters import Filter
from picsift.errors import InputError, PicsiftError
from picsift.tui.screens.closing import Dialog
from picsift.wording import plural, printable

FIELDS = {
    "path": ("Path has", "site-3, or *.tif"),
    "exclude": ("Path has not", "thumbs"),
    "since": ("Taken since", "2024, 2024-05 or 2024-05-17"),
    "until": ("Taken until", "2025"),
    "min_size": ("At least, pixels", "800 or 800x600"),
    "max_size": ("At most, pixels", "4000"),
}
PATTERNS = ("path", "exclude")
KEYS = "Tab moves · Enter applies · Ctrl-R clears all · Esc cancels"


class FilterDialog(Dialog[Filter]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "app.focus_next", "Next"),
        Binding("up", "app.focus_previous", "Previous"),
        Binding("ctrl+r", "clear", "Clear"),
    ]

    def __init__(self, collection: Collection, current: Filter) -> None:
        super().__init__()
        self._collection = collection
        self._current = current

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Filter"
            for name, (label, example) in FIELDS.items():
                value = getattr(self._current, name)
                text = ", ".join(value) if name in PATTERNS else str(value or "")
                with Horizontal(classes="field"):
                    yield Static(label)
                    yield Input(text, f"such as {example}", id=name, compact=True)
            yield Static(KEYS, id="answer", classes="hint", markup=False)

    def action_clear(self) -> None:
        self.dismiss(Filter())

    async def on_input_submitted(self) -> None:
        values = {name: self.query_one(f"#{name}", Input).value.strip() for name in FIELDS}
        try:
            self.dismiss(await to_thread(self._filter, values))
        except PicsiftError as error:
            answer = self.query_one("#answer", Static)
            answer.update(printable(error))
            answer.set_classes("problem")

    def _filter(self, values: dict[str, str]) -> Filter:
        given: dict[str, Any] = {name: value or None for name, value in values.items()}
        given |= {name: [part.strip() for part in values[name].split(",")] for name in PATTERNS}
        filter = Filter(**given)
        if filter and not len(self._collection.browse(filter)):
            undated = self._collection.status().undated if any(filter.period) else 0
            cause = f" Without a date taken: {plural(undated, 'picture')}." if undated else ""
            raise InputError(f"No picture passes this filter.{cause}")
        return filter
