"""What the app sends to a 156 x 45 terminal, and how soon, beside textual-image."""

import sys
import time
import zlib
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import click
from PIL import Image
from textual.geometry import Size

import picsift
from benchmarks import common
from benchmarks.pseudoterminal import ANSWERS, PseudoTerminal
from picsift.tui.graphics import RENDERERS
from picsift.tui.terminal.facts import Cell, Terminal
from picsift.tui.widgets.layout import arrange

SIZE = (156, 45)
PAGES = 5
QUIET_SECONDS = 1.0


def ours(
    collection: picsift.Collection, graphics: str
) -> tuple[dict[str, float], list[list[Path]]]:
    """With nothing marked, each page is a spread, so the pages cover all kinds of picture."""
    name = f"wire-{time.time_ns()}"
    command: list[str | Path] = [Path(sys.executable).with_name("picsift"), collection.folder]
    command += ["--library", collection.library.directory, "--session", name]
    start = time.perf_counter()
    with PseudoTerminal(command, ANSWERS[graphics], SIZE) as terminal:
        terminal.read_until(lambda: b"seen" in terminal.received)
        launch = time.perf_counter() - start + terminal.exchange("", QUIET_SECONDS)[1]
        turns, pages = [], []
        for _ in range(PAGES):
            turns.append(terminal.exchange("\r", QUIET_SECONDS))
            pages.append([hit.path for hit in collection.session(name=name, save=False).page()])
        move, rating = terminal.exchange("l"), terminal.exchange("y")
    collection.library.sessions.delete(name)
    row = {
        "tiles": len(pages[0]),
        "page_kb": round(mean(len(data) for data, _ in turns) / 1000),
        "page_kb_compressed": round(mean(len(zlib.compress(data)) for data, _ in turns) / 1000),
        "move_kb": len(move[0]) / 1000,
        "rating_kb": len(rating[0]) / 1000,
        "launch_seconds": launch,
        "enter_seconds": median(seconds for _, seconds in turns),
        "rating_seconds": rating[1],
        "encode_seconds": encoding(graphics, pages[0]),
    }
    return row, pages


def encoding(graphics: str, page: list[Path]) -> float:
    """Processor time to turn a page's pictures into what is sent."""
    renderer, cell = RENDERERS[graphics](Terminal(true_colour=True)), Cell(8, 17)
    room = arrange(Size(SIZE[0], SIZE[1] - 3), cell, renderer.tile_width).room
    images = [Image.open(path).convert("RGB") for path in page]
    start = time.process_time()
    for image in images:
        renderer.draw(image, room, cell)
    return time.process_time() - start


def peers(python: Path, graphics: str, pages: list[list[Path]]) -> dict[str, float]:
    script, turns = Path(__file__).with_name("textual_image_peer.py"), []
    for page in pages:
        with PseudoTerminal([python, script, graphics, *page], ANSWERS[graphics], SIZE) as terminal:
            terminal.read_until(lambda: b"\x1b[?1049h" in terminal.received)
            terminal.exchange("", QUIET_SECONDS)
            turns.append(terminal.exchange("\r", 2 * QUIET_SECONDS))
    return {
        "peer_page_kb": round(mean(len(data) for data, _ in turns) / 1000),
        "peer_draw_seconds": median(seconds for _, seconds in turns),
    }


@click.command("wire", help=__doc__)
@common.data
@click.option("--peer-python", type=click.Path(path_type=Path), help="A Python with textual-image.")
@common.library
@common.as_json
def command(data: Path, peer_python: Path | None, library: str | None, as_json: bool) -> None:
    rows = {}
    with (
        TemporaryDirectory() as scratch,
        picsift.Collection(data / "corel1k", library or scratch) as collection,
    ):
        collection.index()
        for graphics in ANSWERS:
            rows[graphics], pages = ours(collection, graphics)
            if peer_python and graphics in ("kitty", "sixel"):
                row = rows[graphics] = rows[graphics] | peers(peer_python, graphics, pages)
                row["share_of_peer_bytes"] = row["page_kb"] / row["peer_page_kb"]
    common.report(rows, as_json)
