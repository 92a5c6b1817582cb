"""Ways to draw a picture in a terminal. A new one is one file and one line in the table."""

from collections.abc import Callable

from picsift.tui.graphics.base import Renderer
from picsift.tui.graphics.blocks import Blocks
from picsift.tui.graphics.iterm import Iterm
from picsift.tui.graphics.kitty import Kitty
from picsift.tui.graphics.sixel import Sixel
from picsift.tui.terminal.facts import Terminal

RENDERERS: dict[str, Callable[[Terminal], Renderer]] = {
    "kitty": Kitty,
    "iterm": Iterm,
    "sixel": Sixel,
    "blocks": Blocks,
}
