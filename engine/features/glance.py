"""DINOv2 at a low resolution, for a third of the time."""

from pathlib import Path

from PIL import Image

from picsift.engine.arrays import Floats
from picsift.engine.features import dinov2

SIDE = 84


class Describer:
    def __init__(self, graph: Path) -> None:
        self._model = dinov2.Describer(graph, SIDE)

    def describe(self, picture: Image.Image) -> dict[str, Floats]:
        return {f"{name}_glance": vector for name, vector in self._model.describe(picture).items()}
