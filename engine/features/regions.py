"""Describing a picture cell by cell, from DINOv2's patch tokens."""

from pathlib import Path

import numpy as np
from PIL import Image

from picsift.engine.arrays import Codes, unit
from picsift.engine.features.dinov2 import pixel_values
from picsift.engine.features.runtime import Network
from picsift.engine.learning.mil.cells import GRID, WIDTH, pack

SIDE, PATCHES = 280, 20


class Describer:
    def __init__(self, graph: Path) -> None:
        self._network = Network(graph, side=SIDE)
        shares = np.eye(GRID).repeat(PATCHES, axis=1).reshape(GRID, PATCHES, GRID).mean(axis=2)
        self._pooling = np.kron(shares, shares).astype(np.float32)
        # A cosine transform spreads the loud channels over all, so that two bits lose less.
        steps = np.arange(WIDTH) + 0.5
        self._turn = np.cos(np.pi / WIDTH * np.outer(steps, steps)).astype(np.float32)

    def describe(self, picture: Image.Image) -> dict[str, Codes]:
        patches = self._network(pixel_values(picture, SIDE))[-1][0, 1:]
        return {"regions": pack(unit(self._pooling @ patches @ self._turn))}
