"""Options and output that the benchmarks share."""

import json
from collections.abc import Callable, Iterator, Mapping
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


@contextmanager
def indexed(
    folder: Path, library: str | None, *, text: bool = False
) -> Iterator[picsift.Collection]:
    with TemporaryDirectory() as scratch, picsift.Collection(folder, library or scratch) as opened:
        opened.index(text=text)
        if opened.status().features["text"] and not text:
            raise click.UsageError(f"This library has `text` features of {folder}. Add --text.")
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
