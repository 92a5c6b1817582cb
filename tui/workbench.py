"""What the screens share."""

import asyncio
from dataclasses import dataclass, field

from PIL import Image

from picsift.engine.collection import Collection
from picsift.engine.progress import Progress
from picsift.engine.ranking import Hit
from picsift.engine.thumbnails import thumbnail
from picsift.tui.graphics.base import Renderer


@dataclass
class Workbench:
    collection: Collection
    renderer: Renderer
    indexing: Progress | None = field(default=Progress("Looking for pictures"))
    """None once indexing has ended."""
    alert: str = ""
    """One line of bad news from indexing, until a screen has shown it."""
    notes: list[str] = field(default_factory=list)
    """The same news in full, for the help."""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a key's work is done, so that keys take effect in the order typed."""

    def thumbnail(self, hit: Hit) -> Image.Image | None:
        return thumbnail(self.collection.library.thumbnails, hit)
