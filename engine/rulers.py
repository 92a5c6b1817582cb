"""Every feature that tells a folder's pictures apart, each as a distance of its own."""

import numpy as np

from picsift.engine import available
from picsift.engine.arrays import Floats, Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.learning.blend import Part, can_compare
from picsift.engine.learning.likeness import distances
from picsift.engine.space import SAMPLE
from picsift.errors import InputError

CROWD = 600
LEAST_SPREAD = 0.05
OFFERS = 600


class Rulers:
    """Fitted on the pictures that a search's blend is, so that both measure alike."""

    def __init__(self, contents: Contents) -> None:
        self._library = library = contents.library
        sample = library.catalog.pictures(contents.folder)[:SAMPLE]
        recipes = available.comparable(library)
        features = available.read(library, recipes, sample)
        parts = {name: Part.fit(v, 0) for name, v in features.items() if can_compare(v)}
        if len(sample) < 3:
            raise InputError(
                f"Comparing needs three indexed pictures or more in {contents.folder}."
            )
        self.crowd = sample[:CROWD]
        seen = [part(features[name][:CROWD]) for name, part in parts.items()]
        pairs = np.random.default_rng(0).integers(len(self.crowd), size=(4000, 2))
        spreads = distances(seen, pairs[pairs[:, 0] != pairs[:, 1]]).std(axis=0)
        self.spreads = np.maximum(spreads, LEAST_SPREAD)
        self.names = list(parts)
        self._parts, self._recipes = parts, {name: recipes[name] for name in parts}
        self._crowd_parts = seen
        self._known, self._rows = self.crowd, seen

    def parts(self, pictures: Integers) -> list[Floats]:
        """For each feature, a row for each of these pictures."""
        if len(new := np.setdiff1d(pictures, self._known)):
            features = available.read(self._library, self._recipes, new)
            order = np.argsort(both := np.concatenate([self._known, new]))
            self._known = both[order]
            self._rows = [
                np.vstack([rows, self._parts[name](features[name])])[order]
                for name, rows in zip(self.names, self._rows, strict=True)
            ]
        return [rows[locate(self._known, pictures)] for rows in self._rows]

    def offers(self, rng: np.random.Generator) -> Integers:
        """Pairs that are near in some feature. At random, nearly all would be unlike in all."""
        firsts = rng.integers(
            len(self.crowd), size=(len(self.names), OFFERS // len(self.names) + 1)
        )
        pairs = []
        for rows, part in zip(firsts, self._crowd_parts, strict=True):
            nearness = part[rows] @ part.T + rng.normal(0, 0.1, (len(rows), len(part)))
            nearness[np.arange(len(rows)), rows] = -np.inf
            pairs.append(np.column_stack([rows, nearness.argmax(axis=1)]))
        return np.take(self.crowd, np.vstack(pairs))
