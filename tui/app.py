"""The app: starts indexing, chooses the session, and passes news on to the screens."""

from asyncio import to_thread
from typing import ClassVar

from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from picsift.engine.collection import Collection
from picsift.engine.features import models
from picsift.engine.indexing.indexer import IndexReport
from picsift.engine.session import Session
from picsift.errors import PicsiftError
from picsift.tui.background import IndexEnded, Indexing, IndexProgressed
from picsift.tui.graphics.base import Renderer
from picsift.tui.graphics.blocks import Blocks
from picsift.tui.screens.gallery import Gallery
from picsift.tui.screens.help import HelpDialog
from picsift.tui.screens.search import SearchScreen
from picsift.tui.screens.sessions import SessionsDialog
from picsift.tui.workbench import Workbench
from picsift.wording import plural


class PicsiftApp(App[PicsiftError]):
    """`run` returns the error that ended the app, if one did."""

    TITLE = "picsift"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sessions", "Other searches", id="sessions", show=False),
        Binding("question_mark", "help", "Help", id="help"),
        Binding("q", "quit", "Quit", id="quit", tooltip="Quit, and print the pictures marked yes"),
        Binding("ctrl+c", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(
        self,
        collection: Collection,
        session: Session | None = None,
        *,
        renderer: Renderer | None = None,
        strategy: str | None = None,
        jobs: int | None = None,
    ) -> None:
        super().__init__()
        self.session = session
        self.bench = Workbench(collection, renderer or Blocks())
        self._strategy = strategy
        self._indexing = Indexing(collection, jobs, self.post_message)
        self._unnamed: Session | None = None

    def on_mount(self) -> None:
        self._indexing.start()
        if self.session:
            self.push_screen(SearchScreen(self.bench, self.session))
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
                earlier = [
                    info for info in await to_thread(collection.sessions) if info.yes or info.no
                ]
            asks = earlier or self.session
            name = await self.push_screen_wait(SessionsDialog(earlier)) if asks else None
            if name is None and self.session:
                return
            async with self.bench.turn:
                await to_thread(self._tidy)
                session = await to_thread(
                    collection.session, name=name or None, strategy=self._strategy
                )
                while len(self.screen_stack) > 1:
                    await self.pop_screen()
        except PicsiftError as error:
            self.exit(error)
            return
        self.session, self._unnamed = session, None if name else session
        await self.push_screen(SearchScreen(self.bench, session))

    def _tidy(self) -> None:
        """A search that got neither a name nor a mark is not worth keeping."""
        if self._unnamed:
            self._unnamed.discard_if_unrated()
            self._unnamed = None

    def action_help(self) -> None:
        bindings = [active.binding for active in self.screen.active_bindings.values()]
        self.push_screen(HelpDialog(bindings, self.bench.notes))

    def on_index_progressed(self, message: IndexProgressed) -> None:
        self.bench.indexing = message.progress
        for gallery in self._galleries():
            gallery.show_indexing()

    def on_index_ended(self, message: IndexEnded) -> None:
        outcome, bench = message.outcome, self.bench
        if isinstance(outcome, IndexReport):
            if outcome.skipped:
                bench.alert = f"Skipped {plural(len(outcome.skipped), 'file')}. Press ? for more."
                bench.notes += [f"Skipped {s.path}: {s.reason}" for s in outcome.skipped[:3]]
                bench.notes.append("`picsift status` lists every skipped file, with the reason.")
            if outcome.model_problem:
                bench.alert = "No picture model, so only built-in features. Press ? to get it."
                bench.notes.insert(0, f"{outcome.model_problem} {models.advice()}")
        elif not isinstance(outcome, PicsiftError):
            raise outcome
        elif any(gallery.grid.tiles for gallery in self._galleries()):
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
