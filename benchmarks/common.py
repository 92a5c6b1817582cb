"""Options and output that the benchmarks share."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import picsift

data = click.option(
    "--data",
    required=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder that holds the picture sets.",
)
library = click.option("--library", help="Keep the index here, to save time on the next run.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
text = click.option("--text", is_flag=True, help="With the `text` feature.")
plot_file = click.option("--plot", type=Path, help="Draw the curves into this file too.")

Curves = Mapping[str, Sequence[float]]


@contextmanager
def indexed(
    folder: Path, library: str | None, *, text: bool = False, regions: bool = False
) -> Iterator[picsift.Collection]:
    """In a library that has no sessions, and from which `library` gets none."""
    with TemporaryDirectory() as first, TemporaryDirectory() as scratch:
        with picsift.Collection(folder, library or first) as kept:
            kept.index(text, regions)
            if kept.status().features["text"] and not text:
                raise click.UsageError(f"This library has `text` features of {folder}. Add --text.")
        shutil.copy(kept.library.directory / "catalog.duckdb", scratch)
        Path(scratch, "cache").symlink_to(kept.library.directory / "cache")
        with picsift.Collection(folder, scratch) as opened:
            yield opened


def sets(*usual: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--set", "sets", multiple=True, default=usual, show_default=True)


def report(rows: Mapping[str, Mapping[str, float]], as_json: bool) -> None:
    rounded = {name: {k: round(v, 3) for k, v in row.items()} for name, row in rows.items()}
    if as_json:
        print(json.dumps(rounded, indent=2))
        return
    for name, row in rounded.items():
        print(name)
        for label, value in row.items():
            print(f"  {label:<24}{value:>10}")


def plot(file: Path, panels: Mapping[str, Curves], across: str, up: str) -> None:
    """Curves that start at 1, one panel beside the other."""
    from matplotlib.figure import Figure

    figure = Figure((3.2 * len(panels) + 1, 3), layout="constrained")
    for axes, title in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for name, curve in panels[title].items():
            axes.plot(range(1, len(curve) + 1), curve, label=name)
        axes.set(title=title, xlabel=across)
    figure.axes[0].set_ylabel(up)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(file, dpi=80)
