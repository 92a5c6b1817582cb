"""The word model's vector of a phrase. It can be worked out ahead, on another core."""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from picsift.engine.arrays import Floats
from picsift.engine.features import models, runtime
from picsift.engine.features.siglip import WordTower
from picsift.engine.query import parse
from picsift.errors import PicsiftError

_turn = threading.Lock()


def vector(phrase: str) -> Floats:
    with _turn:
        return _vector(models.directory(), phrase)


def prepare(text: str) -> None:
    """Make a start on these words, and return."""

    def work() -> None:
        with suppress(PicsiftError):  # it is for `vector` to report
            for phrase in parse(text).phrases:
                vector(phrase)

    runtime.library()  # here, since it sets a variable, which is unsafe beside other threads
    threading.Thread(target=work).start()


@lru_cache(maxsize=256)
def _vector(directory: Path, phrase: str) -> Floats:
    return _tower(directory).describe(phrase)


@lru_cache(maxsize=1)
def _tower(_directory: Path) -> WordTower:
    return WordTower(*map(models.WORD_MODEL.require, ("phrases", "vocabulary")))
