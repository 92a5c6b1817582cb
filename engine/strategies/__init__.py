"""What picks the next page. A new strategy is one file and one line in the table."""

from picsift.engine.strategies.auto import Auto
from picsift.engine.strategies.base import Strategy
from picsift.engine.strategies.svm import Svm
from picsift.errors import InputError

STRATEGIES: dict[str, Strategy] = {
    "auto": Auto(),
    "svm": Svm(),
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise InputError(f"There is no strategy '{name}'. Choose one of: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]
