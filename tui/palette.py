"""What the command palette offers: every key of the screen, and the choices that have no key."""

from asyncio import to_thread
from collections.abc import Iterator
from functools import partial

from textual.app import SystemCommand
from textual.command import CommandPalette

from picsift.engine.strategies import STRATEGIES
from picsift.tui.screens.closing import ClosesOnce
from picsift.tui.screens.gallery import Gallery
from picsift.tui.screens.help import keys_by_meaning
from picsift.wording import printable


class Palette(CommandPalette, ClosesOnce[None]):
    pass


def commands(screen: Gallery) -> Iterator[SystemCommand]:
    for meaning, bindings in keys_by_meaning(screen).items():
        if len({binding.action for binding in bindings}) == 1 and bindings[0].id != "palette":
            key = screen.app.get_key_display(bindings[0])
            yield SystemCommand(
                meaning, f"Key: {key}", partial(screen.app.simulate_key, bindings[0].key)
            )
    for name, strategy in STRATEGIES.items():
        if name != screen.session.strategy:
            use = partial(screen.perform, partial(to_thread, screen.session.use, name))
            yield SystemCommand(f"Strategy: {name}", strategy.description, use)
    for feature in (None, *screen.bench.features):
        if feature != screen.session.weights:
            use = partial(screen.perform, partial(to_thread, screen.session.compare_by, feature))
            title = f"Compare by: {printable(feature or 'all features')}"
            yield SystemCommand(title, "From the next page on", use)
