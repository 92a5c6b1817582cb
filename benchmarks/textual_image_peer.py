"""The peer in the `wire` benchmark: Enter shows the given files in a 6 x 4 grid, by textual-image.

It runs in a Python of its own: python textual_image_peer.py kitty|sixel FILE...
"""

import sys

from textual.app import App, ComposeResult
from textual.containers import Container, Grid
from textual_image.widget import SixelImage, TGPImage


class Peer(App[None]):
    # Each picture gets the 24 x 8 cells that it has in picsift.
    CSS = """
    Grid { grid-size: 6 4; grid-rows: 10; }
    Grid > Container { padding: 1; }
    .picture { width: auto; height: auto; }
    """

    def compose(self) -> ComposeResult:
        yield Grid()

    def key_enter(self) -> None:
        widget = {"kitty": TGPImage, "sixel": SixelImage}[sys.argv[1]]
        tiles = (Container(widget(path, classes="picture")) for path in sys.argv[2:])
        self.query_one(Grid).mount_all(tiles)


if __name__ == "__main__":
    Peer().run()
