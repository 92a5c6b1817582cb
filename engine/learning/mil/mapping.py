"""From a bag to one vector: how near it comes to each prototype."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from picsift.engine.learning.mil.bags import Bags, Reals
from picsift.engine.learning.mil.density import Prototypes

BAGS_AT_ONCE = 64


@dataclass(frozen=True)
class BagMapping:
    prototypes: Prototypes
    reaches: Reals
    """Each prototype's usual distance from a bag."""

    @classmethod
    def fit(cls, prototypes: Prototypes, bags: Bags) -> Self:
        return cls(prototypes, _nearest(prototypes, bags).mean(axis=0) + 1e-6)

    def __call__(self, bags: Bags) -> Reals:
        """From 1 to 0, so that all that is far looks alike."""
        return np.asarray(np.exp(-_nearest(self.prototypes, bags) / self.reaches))


def _nearest(prototypes: Prototypes, bags: Bags) -> Reals:
    batches = bags.batches(BAGS_AT_ONCE)
    return np.vstack([b.reduce(np.minimum, prototypes.distances(b.instances)) for b in batches])
