"""Global-best particle swarm optimisation in the unit cube."""

from collections.abc import Callable

import numpy as np

from picsift.engine.arrays import Doubles

PARTICLES, PULL, FASTEST = 20, 2.0, 0.1
FIRST_INERTIA, LAST_INERTIA = 0.9, 0.4


def minimise(
    loss: Callable[[Doubles], Doubles], seeds: Doubles, steps: int, rng: np.random.Generator
) -> Doubles:
    """`loss` takes a row a particle. The first ones start at the `seeds`, the rest around them."""
    around = seeds[np.arange(PARTICLES) % len(seeds)]
    places = (around + rng.normal(0, FASTEST, around.shape)).clip(0, 1)
    places[: len(seeds)] = seeds
    speeds, best, least = np.zeros_like(places), places.copy(), loss(places)
    for inertia in np.linspace(FIRST_INERTIA, LAST_INERTIA, steps):
        own, social = PULL * rng.random((2, *places.shape))
        speeds = inertia * speeds + own * (best - places) + social * (best[least.argmin()] - places)
        speeds = speeds.clip(-FASTEST, FASTEST)
        places = (moved := places + speeds).clip(0, 1)
        speeds[moved != places] *= -0.5  # or the whole swarm may stick to a wall
        losses = loss(places)
        best[losses <= least], least = places[losses <= least], np.minimum(losses, least)
    return np.asarray(best[least.argmin()])
