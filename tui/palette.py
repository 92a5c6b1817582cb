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
from picsift.tui.screens.marking import Marking
from picsift.tui.screens.prompt import Prompt
from picsift.wording import plural, printable

VARIANTS = {
    "auto:fresh": "The default, without what earlier searches taught",
    "motives:unique": "Like motives, but the best one chooses alone",
}


class Palette(CommandPalette, ClosesOnce[None]):
    pass


def commands(screen: Gallery) -> Iterator[SystemCommand]:
    for meaning, bindings in keys_by_meaning(screen).items():
        if len({binding.action for binding in bindings}) == 1 and bindings[0].id != "palette":
            key = screen.app.get_key_display(bindings[0])
            yield SystemCommand(
                meaning, f"Key: {key}", partial(screen.app.simulate_key, bindings[0].key)
            )
    if isinstance(screen, Marking):
        yield from _choices_of_a_search(screen)


def _choices_of_a_search(screen: Gallery) -> Iterator[SystemCommand]:
    descriptions = {name: strategy.description for name, strategy in STRATEGIES.items()}
    for name, description in (descriptions | VARIANTS).items():
        if name != screen.session.strategy:
            use = partial(screen.perform, partial(_use, screen, name))
            yield SystemCommand(f"Strategy: {name}", description, use)
    forget = partial(screen.perform, partial(_forget, screen))
    yield SystemCommand("Reset the memory", "Your searches stay, but teach no others", forget)
    for feature in dict.fromkeys((None, *screen.bench.weights, *screen.bench.features)):
        if feature != screen.session.weights:
            use = partial(screen.perform, partial(to_thread, screen.session.compare_by, feature))
            title = f"Compare by: {printable(feature or 'all features')}"
            yield SystemCommand(title, "From the next page on", use)
    if screen.bench.weights:
        yield SystemCommand("Delete weights", "With their pairs", partial(_delete_weights, screen))


def _delete_weights(screen: Gallery) -> None:
    def delete(name: str) -> str:
        if name == screen.session.weights:
            screen.session.compare_by(None)
        screen.bench.collection.delete_weights(name)
        screen.bench.weights = [other for other in screen.bench.weights if other != name]
        return f"Deleted '{name}'."

    question = f"Type which to delete for good: {', '.join(screen.bench.weights)}."
    dialog = Prompt("Delete weights", question, "", delete)
    screen.app.push_screen(dialog, lambda news: screen.messages.say(news or ""))


async def _use(screen: Gallery, strategy: str) -> None:
    await to_thread(screen.session.use, strategy)
    await screen.see_to_regions()


async def _forget(screen: Gallery) -> None:
    count = await to_thread(screen.bench.collection.forget)
    way_back = "`picsift sessions forget --undo` takes that back."
    screen.messages.say(f"Forgot {plural(count, 'session')}. {way_back}")
