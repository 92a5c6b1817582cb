"""Q-learning with motives: values belong to reasons for acting, and the reasons pick the actions.

With one motive for each action, it is plain Q-learning.
"""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from picsift.engine.arrays import Chance, Floats

TEMPERATURE = 0.15  # a motive whose value is lower by this much has 1/e of the say
MOST_EPOCHS, PATIENCE = 40, 4
COOLING = 1.0  # the rate falls with the epochs to this power, or the values would never settle


class Sight(NamedTuple):
    state: int
    votes: Floats | None
    """For each motive and action, how much the one wants the other. None ends the episode."""
    reward: float = 0.0
    """For the action that led here."""


class World(Protocol):
    def __call__(self) -> Generator[Sight, int, None]:
        """One episode, which yields what the agent sees, and is sent its action."""


class Choice(NamedTuple):
    action: int
    credit: Floats
    """Each motive's share in it."""


class Training(NamedTuple):
    values: Floats
    returns: list[float]
    """The mean return without exploration: at first, and after each epoch."""
    has_converged: bool


@dataclass(frozen=True)
class QLearning:
    is_voting: bool = True
    """Otherwise the choice is unique: the best motive acts alone."""
    rate: float = 0.1
    discount: float = 0.8
    exploration: float = 0.3

    def choose(self, values: Floats, votes: Floats) -> Choice:
        """`values` are those of the present state."""
        if not self.is_voting:
            return _alone(int(values.argmax()), votes)
        say = np.exp((values - values.max()) / TEMPERATURE) + np.float32(1e-9)
        action = int((say @ votes).argmax())
        support = say * votes[:, action]
        return Choice(action, support / max(support.sum(), 1e-30))

    def update(self, values: Floats, state: int, credit: Floats, reward: float, then: int) -> None:
        """In place. `then` is the next state."""
        future = self.discount * values[then].max()
        values[state] += self.rate * credit * (reward + future - values[state])

    def train(self, values: Floats, worlds: Iterable[World], rng: Chance) -> Training:
        """Replay the worlds until the return stops rising, and keep the last of the best values."""
        episodes, values = list(worlds), values.copy()
        best, returns = values.copy(), [self._mean_return(values, episodes)]
        while len(returns) <= MOST_EPOCHS:
            cooled = replace(self, rate=self.rate / len(returns) ** COOLING)
            for number in rng.permutation(len(episodes)):
                cooled.play(values, episodes[number], rng)
            returns.append(self._mean_return(values, episodes))
            if returns[-1] >= max(returns):
                best = values.copy()
            if len(returns) - 1 - int(np.argmax(returns)) >= PATIENCE:
                return Training(best, returns, True)
        return Training(best, returns, False)

    def play(self, values: Floats, world: World, rng: "Chance | None" = None) -> float:
        """The sum of one episode's rewards. Given `rng`, it explores, and learns in place."""
        episode, total = world(), 0.0
        sight = next(episode)
        while sight.votes is not None:
            state = sight.state
            if rng and rng.random() < self.exploration:
                action, credit = _alone(int(rng.integers(values.shape[1])), sight.votes)
            else:
                action, credit = self.choose(values[state], sight.votes)
            sight = episode.send(action)
            if rng:
                self.update(values, state, credit, sight.reward, sight.state)
            total += sight.reward
        return total

    def _mean_return(self, values: Floats, worlds: list[World]) -> float:
        return sum(self.play(values, world) for world in worlds) / max(len(worlds), 1)


def _alone(motive: int, votes: Floats) -> Choice:
    credit = np.zeros(len(votes), np.float32)
    credit[motive] = 1
    return Choice(int(votes[motive].argmax()), credit)
