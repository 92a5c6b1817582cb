"""What the screens share."""

import asyncio
from dataclasses import dataclass, field

from picsift.engine.collection import Collection
from picsift.engine.filters import Filter
from picsift.engine.progress import Progress
from picsift.engine.ranking import Hit
from picsift.tui.graphics.base import Renderer
from picsift.tui.terminal.facts import Terminal


@dataclass
class Workbench:
    collection: Collection
    terminal: Terminal
    renderer: Renderer
    filter: Filter
    waiting_words: str | None
    """Words that were typed before the folder could be searched by them."""
    has_words: bool = False
    """Whether it can be."""
    is_adding_words: bool = False
    has_asked_for_regions: bool = False
    doubtful_page: int = 0
    features: list[str] = field(default_factory=list)
    """Those that the folder had when indexing ended."""
    weights: list[str] = field(default_factory=list)
    """The names of the learned ones."""
    bigger: int = 0
    """How many steps above their usual size the tiles are."""
    unseen: list[Hit] = field(default_factory=list)
    """Those of the session's page that have not fitted on the screen yet."""
    indexing: Progress | None = field(default=Progress("Looking for pictures"))
    """None once indexing has ended."""
    alert: str = ""
    """One line of bad news from indexing, until a screen has shown it."""
    notes: list[str] = field(default_factory=list)
    """The same news in full, for the help."""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a key's work is done, so that keys take effect in the order typed."""

    async def read_weights(self) -> list[str]:
        self.weights = [one.name for one in await asyncio.to_thread(self.collection.weights)]
        return self.weights
