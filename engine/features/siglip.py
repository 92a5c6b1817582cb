"""SigLIP, which puts pictures and words in one space."""

import string
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from picsift.engine.arrays import Floats, unit
from picsift.engine.features.runtime import MappedNetwork, Network
from picsift.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

SIDE = 224
TOKENS = 64
END = 1  # the token that ends the words, and fills the rest


def pixel_values(picture: "Image.Image") -> Floats:
    from PIL import Image  # a search by words never needs it

    square = np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    planes = np.ascontiguousarray(square.transpose(2, 0, 1), np.float32)
    return (planes / np.float32(127.5) - np.float32(1))[None]


class Describer:
    def __init__(self, graph: Path) -> None:
        self._network = Network(graph)

    def describe(self, picture: "Image.Image") -> dict[str, Floats]:
        return {"text": unit(self._network(pixel_values(picture))[0].ravel())}


class WordTower:
    def __init__(self, graph: Path, vocabulary: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=vocabulary.read_bytes())
        self._network = MappedNetwork(graph)

    def tokens(self, words: str) -> list[int]:
        """As the model was trained: in lower case, and with no punctuation."""
        plain = words.lower().translate(str.maketrans("", "", string.punctuation))
        tokens: list[int] = self._pieces.encode(" ".join(plain.split()))
        if len(tokens) >= TOKENS:
            raise InputError(
                f"These words are too long: they make {len(tokens)} tokens, and the model reads "
                f"{TOKENS - 1}, or about 50 English words. Say it in fewer."
            )
        if all(
            not self._pieces.id_to_piece(token).strip("▁") or self._pieces.is_unknown(token)
            for token in tokens
        ):
            raise InputError(f"The model cannot read '{words}'. Say it in English.")
        return tokens + [END] * (TOKENS - len(tokens))

    def describe(self, words: str) -> Floats:
        return unit(self._network(np.array([self.tokens(words)], np.int64))[0].ravel())
