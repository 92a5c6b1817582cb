"""The app: starts indexing, chooses the session, and passes news on to the screens."""

import signal
from asyncio import get_running_loop, to_thread
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, ClassVar

from textual import work
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from picsift.engine.collection import Collection
from picsift.engine.features import models
from picsift.engine.filters import Filter
from picsift.engine.indexing.indexer import FOR_WORDS, IndexReport
from picsift.engine.session import Session
from picsift.errors import ModelUnavailable, PicsiftError
from picsift.tui import palette
from picsift.tui.background import IndexEnded, Indexing, IndexProgressed
from picsift.tui.graphics import RENDERERS
from picsift.tui.screens.gallery import Gallery
from picsift.tui.screens.help import HelpDialog
from picsift.tui.screens.marking import Marking
from picsift.tui.screens.search import SearchScreen
from picsift.tui.screens.sessions import SessionsDialog
from picsift.tui.terminal.facts import Terminal
from picsift.tui.terminal.textual_hooks import PaintedApp
from picsift.tui.workbench import Workbench
from picsift.wording import plural

KEY_NAMES = {"enter": "Enter", "escape": "Esc", "backspace": "Bksp", "space": "Space"}
READY_FOR_WORDS = 30  # pictures


class PicsiftApp(PaintedApp[PicsiftError]):
    """`run` returns the error that ended the app, if one did."""

    TITLE = "picsift"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (90, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sessions", "Searches: resume, start, rename", id="sessions", show=False),
        Binding(
            "ctrl+p", "command_palette", "All commands, and strategies", id="palette", show=False
        ),
        Binding("ctrl+l", "redraw", "Draw the screen again", id="redraw", show=False),
        Binding("question_mark", "help", "Help", id="help"),
        Binding("q", "quit", "Quit", id="quit", tooltip="Quit, and print the yes pictures"),
        Binding("ctrl+c", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(
        self,
        collection: Collection,
        session: Session | None,
        terminal: Terminal,
        *,
        graphics: str | None = None,
        strategy: str | None = None,
        jobs: int | None = None,
        text: str | None = None,
        filter: Filter | None = None,
    ) -> None:
        super().__init__(terminal)
        self.session = session
        renderer = RENDERERS[graphics or terminal.graphics](terminal)
        self.bench = Workbench(collection, terminal, renderer, filter or Filter(), text)
        self._jobs = jobs
        self._strategy = strategy
        self._indexing = Indexing(collection, jobs, self.post_message)
        self._made_up_name: str | None = None

    def get_key_display(self, binding: Binding) -> str:
        return KEY_NAMES.get(binding.key) or super().get_key_display(binding)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return palette.commands(screen) if isinstance(screen, Gallery) else ()

    def on_mount(self) -> None:
        for ending in (signal.SIGHUP, signal.SIGTERM):
            get_running_loop().add_signal_handler(ending, self.exit, None, 128 + ending)
        self._indexing.start()
        self.run_worker(self.bench.read_weights(), exit_on_error=False)
        if self.session:
            self._search(self.session)
        else:
            self.action_sessions()

    async def on_unmount(self) -> None:
        await to_thread(self._indexing.stop)
        await to_thread(self._tidy)

    async def action_quit(self) -> None:
        self.run_worker(self._exit_in_turn())

    async def _exit_in_turn(self) -> None:
        async with self.bench.turn:  # marks typed just before are stored first
            self.exit()

    @work(exclusive=True, group="sessions")
    async def action_sessions(self) -> None:
        collection = self.bench.collection
        try:
            async with self.bench.turn:
                known = await to_thread(collection.sessions)
            name = None
            if self.session or any(info.yes or info.no or info.words for info in known):
                name = await self.push_screen_wait(SessionsDialog(collection, known, self.session))
            if name is None and self.session:
                return
            async with self.bench.turn:
                await to_thread(self._tidy)
                options: dict[str, Any] = {"name": name or None, "strategy": self._strategy}
                self.session = await to_thread(collection.session, **options)
                self._made_up_name = None if name else self.session.name
                while len(self.screen_stack) > 1:
                    await self.pop_screen()
        except PicsiftError as error:
            self.exit(error)
            return
        self._search(self.session)

    def _search(self, session: Session) -> None:
        session.filter, self.bench.doubtful_page = self.bench.filter, 0
        self.push_screen(SearchScreen(self.bench, session))

    def _tidy(self) -> None:
        """A search that got neither a name nor a mark is not worth keeping."""
        if self.session and self.session.name == self._made_up_name:
            with suppress(PicsiftError):
                self.session.discard_if_unrated()

    def action_command_palette(self) -> None:
        if isinstance(self.screen, Gallery):
            self.push_screen(palette.Palette(id="--command-palette"))

    def action_help(self) -> None:
        if isinstance(self.screen, Gallery):
            self.push_screen(HelpDialog(self.screen, self.bench.notes))

    async def on_marking_page_turned(self) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()

    def on_marking_copied(self, message: Marking.Copied) -> None:
        self.send(self.terminal.clipboard(message.content))

    def on_steering_text_wanted(self) -> None:
        self._index_again()

    def on_gallery_regions_wanted(self) -> None:
        self._index_again()

    @work(exclusive=True, group="indexing")
    async def _index_again(self) -> None:
        await to_thread(self._indexing.stop)
        collection, text = self.bench.collection, self.bench.is_adding_words
        self._indexing = Indexing(collection, self._jobs, self.post_message, text=text)
        self._indexing.start()

    def on_index_progressed(self, message: IndexProgressed) -> None:
        self.bench.indexing = progress = message.progress
        self.bench.has_words |= progress.stage == FOR_WORDS and progress.done >= READY_FOR_WORDS
        for gallery in self._galleries():
            gallery.show_indexing()

    def on_index_ended(self, message: IndexEnded) -> None:
        outcome, bench = message.outcome, self.bench
        if isinstance(outcome, ModelUnavailable):
            bench.is_adding_words, bench.waiting_words = False, None
            bench.alert = "There is no search by words. Press ? for the reason."
            bench.notes.append(str(outcome))
        elif isinstance(outcome, IndexReport):
            bench.has_words |= message.added_text
            bench.features = list(message.features)
            if outcome.skipped:
                bench.alert = f"Skipped {plural(len(outcome.skipped), 'file')}. Press ? for more."
                bench.notes += [f"Skipped {s.path}: {s.reason}" for s in outcome.skipped[:3]]
                bench.notes.append("`picsift status` lists every skipped file, with the reason.")
            if outcome.model_problem:
                bench.alert = "No picture model, so only built-in features. Press ? to get it."
                bench.notes.insert(0, f"{outcome.model_problem} {models.advice()}")
        elif not isinstance(outcome, PicsiftError):
            raise outcome
        elif any(gallery.grid.hits for gallery in self._galleries()):
            bench.alert = "Indexing has stopped. Press ? for the reason."
            bench.notes.append(str(outcome))
        else:
            self.exit(outcome)
            return
        bench.indexing = None
        for gallery in self._galleries():
            gallery.show_indexing()

    def _galleries(self) -> list[Gallery]:
        return [s for s in self.screen_stack if isinstance(s, Gallery) and s.is_mounted]
