"""Driving the app with Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from picsift.tui.app import PicsiftApp
from picsift.tui.keys import KEYS
from picsift.tui.screens.gallery import Gallery
from picsift.tui.terminal.facts import Terminal
from picsift.tui.widgets.grid import Grid


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def grid(self):
        return self.app.screen.grid

    @property
    def hits(self):
        return self.grid.hits

    @property
    def ratings(self):
        return [self.app.session.rating(hit) for hit in self.hits]

    @property
    def text(self):
        """What is on the screen."""
        return "\n".join(line.text for line in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.01)

    async def settle(self):
        await self.pilot.pause()
        await self.until(self._is_idle)
        await self.pilot.pause()

    def _is_idle(self):
        screen = self.app.screen
        if isinstance(screen, Gallery) and not screen.grid.is_started:
            return False
        # While a dialog is open, other workers may be waiting for its answer.
        busy = [
            w
            for w in self.app.workers
            if isinstance(w.node, Gallery | Grid) or not screen.is_modal or w.group == KEYS
        ]
        return len(self.app.screen_stack) > 1 and not busy

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def burst(self, *keys):
        """All at once, as a slow link delivers them."""
        for key in keys:
            name = {"/": "slash", ".": "full_stop"}.get(key, key)
            self.app.post_message(events.Key(name, key if len(key) == 1 else None))
        await self.settle()

    async def mark(self, kind):
        """Press y on each picture of this kind, from the first tile on, and return their paths."""
        wanted = [hit for hit in self.hits if hit.path.parent.name == kind]
        for hit in wanted:
            await self.pilot.press(*["right"] * (self.hits.index(hit) - self.grid.cursor), "y")
        await self.settle()
        return [hit.path for hit in wanted]


@asynccontextmanager
async def running(collection, session=None, size=(80, 24), **options):
    app = PicsiftApp(collection, session, Terminal(), **options)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.settle()
        yield user
