"""Describing a picture with DINOv2-small: five features from one pass."""

from pathlib import Path

import numpy as np
from PIL import Image

from picsift.engine.arrays import Floats, unit
from picsift.engine.features.runtime import Network

SIDE = 154
TAPPED_BLOCKS = (2, 6, 8)
MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None] * 255
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None] * 255


def pixel_values(picture: Image.Image, side: int = SIDE) -> Floats:
    """The model's input. The picture is squeezed, not cropped, so that none of it is lost."""
    square = np.asarray(picture.resize((side, side), Image.Resampling.BICUBIC))
    planes = np.ascontiguousarray(square.transpose(2, 0, 1), np.float32)
    return ((planes - MEAN) / DEVIATION).astype(np.float32, copy=False)[None]


class Describer:
    def __init__(self, graph: Path, side: int = SIDE) -> None:
        self._side = side
        self._network = Network(graph, side=side)

    def describe(self, picture: Image.Image) -> dict[str, Floats]:
        outputs = self._network(pixel_values(picture, self._side))
        # Each holds the class token, then the patch tokens. The last block knows what a thing
        # is; earlier ones still know how it looks, which is often what sets a kind apart.
        early, middle, late, last = (output[0] for output in outputs)
        return {
            "visual": unit(last[0]),
            "surface": unit(last[1:].mean(axis=0)),
            "tone": unit(early[1:].mean(axis=0)),
            "style": unit(middle[0] + late[0]),
            "detail": unit(middle[1:].std(axis=0)),
        }
