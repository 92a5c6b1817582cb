"""One line on how the strategy is doing, for the strategies that have something to show."""

from collections.abc import Mapping, Sequence

from picsift.engine.session import Session

BARS = "▁▂▃▄▅▆▇█"
MOST_BARS, MOST_MOTIVES = 20, 4
STARS_HINT = "Give stars with 1-5, then press Enter."


def is_evolving(session: Session) -> bool:
    return session.strategy.partition(":")[0] == "evolve"


def insight(session: Session) -> str:
    if is_evolving(session):
        return f"{_plot(session.generations())}{STARS_HINT}"
    return _favoured(session.motives())


def _plot(stars: Sequence[float]) -> str:
    bars = "".join(BARS[round((mean - 1) / 4 * (len(BARS) - 1))] for mean in stars[-MOST_BARS:])
    return f"Stars by generation {bars} {stars[-1]:.1f} · " if stars else ""


def _favoured(values: Mapping[str, float]) -> str:
    best = [f"{name} {value:.1f}" for name, value in values.items()][:MOST_MOTIVES]
    return f"Favoured: {' · '.join(best)}" if best else ""
