"""Find the pictures you mean, from any terminal.

The public names load on first use, so that `import picsift` and `picsift --help` stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from picsift.errors import PicsiftError

if TYPE_CHECKING:
    from picsift.engine.collection import Collection
    from picsift.engine.filters import Filter
    from picsift.engine.learning.cascade import RejectCascade
    from picsift.engine.learning.featuresrank import FeaturesRank
    from picsift.engine.learning.mil.ddtsvm import DDTSVM
    from picsift.engine.ranking import Hit
    from picsift.engine.session import Session

__all__ = [
    "DDTSVM",
    "Collection",
    "FeaturesRank",
    "Filter",
    "Hit",
    "PicsiftError",
    "RejectCascade",
    "Session",
]

_HOMES = {
    "Collection": "picsift.engine.collection",
    "FeaturesRank": "picsift.engine.learning.featuresrank",
    "DDTSVM": "picsift.engine.learning.mil.ddtsvm",
    "Filter": "picsift.engine.filters",
    "Hit": "picsift.engine.ranking",
    "RejectCascade": "picsift.engine.learning.cascade",
    "Session": "picsift.engine.session",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'picsift' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
