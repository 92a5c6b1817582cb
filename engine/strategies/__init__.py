"""What picks the next page. A new strategy is one file and one line in the table."""

from picsift.engine.strategies.auto import Auto
from picsift.engine.strategies.base import Strategy
from picsift.engine.strategies.evolve import Evolve
from picsift.engine.strategies.motives import Motives
from picsift.engine.strategies.regions import ByRegions
from picsift.engine.strategies.svm import Svm
from picsift.errors import InputError

STRATEGIES: dict[str, Strategy] = {
    "auto": Auto(),
    "svm": Svm(),
    "evolve": Evolve(),
    "motives": Motives(),
    "regions": ByRegions(),
}


def strategy_named(text: str) -> Strategy:
    """From "evolve", or with an option, "evolve:0.5"."""
    name, colon, option = str(text).partition(":")
    if name not in STRATEGIES:
        raise InputError(f"There is no strategy '{name}'. Choose one of: {', '.join(STRATEGIES)}.")
    try:
        return STRATEGIES[name].with_option(option) if colon else STRATEGIES[name]
    except ValueError as error:
        raise InputError(f"There is no strategy '{text}': {name} takes {error}.") from error
