"""A screen of tiles that each take a class with one key."""

import string
from asyncio import to_thread
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from picsift.engine.ranking import Hit
from picsift.engine.session import Session
from picsift.engine.sorting.outcome import Sorting
from picsift.engine.sorting.sorter import Sorter
from picsift.engine.stars import YES
from picsift.tui.screens.gallery import TOO_SOON, Gallery
from picsift.tui.screens.prompt import Prompt
from picsift.tui.screens.viewer import Viewer
from picsift.tui.widgets.frame import Frame
from picsift.tui.widgets.grid import Grid
from picsift.tui.workbench import Workbench

KEYS = f"1234567890{string.ascii_uppercase}"
LOOKING = {"move", "zoom", "step", "close", "copy_path"}


@dataclass
class Desk:
    """What the screens of one sort share."""

    bench: Workbench
    session: Session
    sorter: Sorter
    max_error: float = 0.05
    sorting: Sorting | None = None
    """As of the last time that it learned."""

    def learn(self) -> Sorting | None:
        can_sort = len(set(self.sorter.labels.values())) > 1
        self.sorting = self.sorter.sort(self.max_error) if can_sort else None
        return self.sorting


class Looking(Viewer):
    """The large view, without the keys that rate a search."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in LOOKING


class Labelling(Gallery):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,y", "agree", "Right", id="agree", tooltip="The guess is right"),
        Binding("n", "name", "Name", id="name", tooltip="Type its class, new or old"),
        Binding("a", "agree_with_all", "All guesses here are right", id="all", show=False),
        Binding("u", "undo", "Undo the last label", id="undo", show=False),
        Binding("v", "view", "View this picture large", id="view", show=False),
        Binding("escape", "dismiss", "Back", id="back"),
    ]
    INTRODUCTION = (
        "Give a picture its class with the key that the list below the pictures shows. picsift "
        "sorts the rest, and leaves what it is unsure of. Nothing needs saving."
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.bench, desk.session)
        self.desk, self.sorter = desk, desk.sorter
        self._legend = Static(id="legend")

    def compose(self) -> ComposeResult:
        for widget in super().compose():
            yield from [widget, self._legend] if widget is self.grid else [widget]

    def on_mount(self) -> None:
        self.grid.placeholder = "Sorting…"
        self.call_after_refresh(self.perform, self.load, turns=True)

    async def load(self) -> None:
        raise NotImplementedError

    def known(self, hit: Hit) -> str | None:
        return self.sorter.answers.get(hit.picture) or self.sorter.labels.get(hit.picture)

    def guess(self, hit: Hit) -> str | None:
        verdict = self.desk.sorting and self.desk.sorting.of(hit.picture)
        return hit.reason or (verdict[0] if verdict else None)

    def store(self, labels: Mapping[Path, str]) -> None:
        self.sorter.label(labels)

    def standing(self) -> str:
        return self.position()

    def frame(self, hit: Hit, index: int) -> Frame:
        known, guess, is_focused = self.known(hit), self.guess(hit), index == self.grid.cursor
        if known:
            return Frame("", YES, is_focused, verdict=f"✓ {known}")
        return Frame(f"{guess}?" if guess else self.label(hit, index), None, is_focused)

    async def take_stock(self) -> None:
        folder = self.bench.collection.folder.name
        self.heading.show(f"{folder} · sort {self.sorter.name}", self.standing())
        keys = zip(KEYS, self.sorter.classes, strict=False)
        entries = (Content.assemble((key, "bold $accent"), f":{name}") for key, name in keys)
        self._legend.update(Content("  ").join(entries))

    def on_key(self, event: events.Key) -> None:
        if event.character and event.character in KEYS:
            event.stop()
            number = KEYS.index(event.character)
            self._give(lambda _: next(iter(self.sorter.classes[number:]), None))

    def on_grid_clicked(self, click: Grid.Clicked) -> None:
        self.go_to(click.index)

    def action_agree(self) -> None:
        self._give(lambda hit: self.known(hit) or self.guess(hit))

    def action_agree_with_all(self) -> None:
        hits = self.grid.hits

        def store() -> None:
            guesses = {hit.path: self.guess(hit) for hit in hits if not self.known(hit)}
            self.store({path: guess for path, guess in guesses.items() if guess})

        if self.is_ready:
            self.perform(lambda: to_thread(store))

    def action_name(self) -> None:
        def named(name: str | None) -> None:
            if name:
                self._give(lambda _: name)

        if self.grid.current and self.is_ready:
            question = (
                "What class is this? A new name makes a class. The right arrow completes one."
            )
            prompt = Prompt("Class", question, "", lambda text: self.sorter.add_classes(text)[0])
            prompt.suggestions = self.sorter.classes
            self.app.push_screen(prompt, named)

    def action_undo(self) -> None:
        async def work() -> None:
            before = [*map(self.known, self.grid.hits)]
            was_undone = await to_thread(self.sorter.undo)
            pairs = zip(self.grid.on_screen, self.grid.hits, before, strict=True)
            if changed := [index for index, hit, label in pairs if self.known(hit) != label]:
                self.grid.cursor = changed[0]
            else:
                news = "Took back a label that is not on this screen."
                self.messages.say(news if was_undone else "There is nothing to undo.")

        self.perform(work)

    def action_view(self) -> None:
        if self.grid.hits and self.is_ready:
            viewer = Looking(self.bench, self.session, self.grid.source, self.grid.cursor)
            self.app.push_screen(viewer, lambda index: None if index is None else self.go_to(index))

    def _give(self, choose: Callable[[Hit], str | None]) -> None:
        """The cursor goes on at once, so that keys can be typed ahead."""
        if self.is_turning or not (hit := self.grid.current):
            self.messages.say(TOO_SOON if self.is_turning else "")
        elif name := choose(hit):
            self.messages.clear_news()
            self.perform(lambda: to_thread(self.store, {hit.path: name}))
            self.grid.cursor = min(self.grid.cursor + 1, self.grid.on_screen.stop - 1)
        else:
            self.messages.say("That gives no class yet. Press n to name one.")
