"""Keys that arrive together, as over a slow link, act as if they had been typed one by one."""

import asyncio
from contextlib import suppress
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.worker import WorkerError

OPENING = "opening"
"""The group of workers that are about to open a dialog."""
KEYS = "keys"
PATIENCE_SECONDS = 0.5  # a widget that is being removed never answers

Result = TypeVar("Result")


class PacedApp(App[Result]):
    """Textual would hand them all to the screen that is up, though the first opens another."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._one_key = asyncio.Lock()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.run_worker(self._deliver(event), group=KEYS)
        else:
            await super().on_event(event)

    async def _deliver(self, event: events.Event) -> None:
        async with self._one_key:
            screen, way = self.screen, (self.focused or self.screen).ancestors_with_self
            await super().on_event(event)
            for node in way:
                await _caught_up(node)
            for worker in [worker for worker in self.workers if worker.group == OPENING]:
                with suppress(WorkerError):
                    await worker.wait()
            if self.screen is not screen:
                await _caught_up(self.screen)


async def _caught_up(node: MessagePump) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), PATIENCE_SECONDS)
