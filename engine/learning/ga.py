"""A genetic algorithm on real-valued genes, one generation at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from picsift.engine.arrays import Chance, Floats, largest


class Brood(NamedTuple):
    genes: Floats
    origins: list[str]
    """For each child: kept, bred or mutated."""


@dataclass(frozen=True)
class GeneticAlgorithm:
    elite_share: float = 1 / 6
    crossover: float = 0.8
    mutation: float = 0.02
    """The chance for each gene."""

    def breed(
        self, genes: Floats, fitness: Floats, count: int, spread: Floats, rng: Chance
    ) -> Brood:
        """The next generation. Higher fitness is better, and ties favour the earlier row.

        A mutation moves a gene by about its `spread`.
        """
        elites = largest(fitness, min(int(np.ceil(count * self.elite_share)), count))
        children = count - len(elites)
        mothers, fathers = genes[rng.choice(len(genes), (2, children), p=_chances(fitness))]
        is_crossed = rng.random((children, 1)) < self.crossover
        offspring = np.where(is_crossed & (rng.random(mothers.shape) < 0.5), fathers, mothers)
        is_mutated = rng.random(offspring.shape) < self.mutation
        offspring += is_mutated * rng.standard_normal(offspring.shape, np.float32) * spread
        origins = np.where(is_mutated.any(axis=1), "mutated", "bred").tolist()
        return Brood(np.vstack([genes[elites], offspring]), ["kept"] * len(elites) + origins)


def _chances(fitness: Floats) -> list[float]:
    """A roulette wheel on the squared lead over the worst, so any scale of fitness will do."""
    lead = (fitness.astype(np.float64) - fitness.min()) / (np.ptp(fitness) or 1)
    slices = lead**2 + 0.01
    return list(slices / slices.sum())
