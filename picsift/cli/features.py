"""picsift features"""

from pathlib import Path

import click

import picsift
from picsift.cli import options
from picsift.cli.index import update
from picsift.cli.output import say
from picsift.wording import plural


@click.group("features")
def command() -> None:
    """Import your own vectors as a feature, or export picsift's.

    `picsift status` lists a folder's features.
    """


@command.command("import")
@options.folder
@click.argument("file", type=options.PATH)
@click.option("--name", metavar="NAME", help="What to call the vectors.")
@click.option(
    "--paths",
    type=options.PATH,
    metavar="LIST",
    help="For a .npy file, one path a row.  [default: the .txt of the same name]",
)
@click.option("--force", is_flag=True, help="Replace vectors that the feature already has.")
@options.library
def import_(
    folder: Path,
    file: Path,
    name: str | None,
    paths: Path | None,
    force: bool,
    library: Path | None,
) -> None:
    """Add the vectors in FILE: a .npy array, or Parquet with a `path` column.

    Once nine pictures in ten have the feature, every search uses it beside the others.
    `--weights NAME` compares by it alone.

    In a .csv or .tsv table, each column beside `path` becomes a feature of its own, which counts
    only where weights ask for it.
    """
    from picsift.engine import vector_files

    if file.suffix.lower() in (".csv", ".tsv"):
        if name or paths:
            raise click.UsageError("A table names its own features. Leave out --name and --paths.")
        with picsift.Collection(folder, library) as collection:
            update(collection, jobs=None)
            kinds = collection.add_metadata(file, force=force)
        say(f"Imported {', '.join(f'{name} ({kind})' for name, kind in kinds.items())}.")
        return
    if name is None:
        raise click.UsageError("Give the vectors a --name.")
    names, vectors = vector_files.read(file, paths)
    with picsift.Collection(folder, library) as collection:
        update(collection, jobs=None)
        collection.add_feature(name, names, vectors, force=force)
        status = collection.status()
    have = status.features.get(name, 0)
    say(f"{have:,} of {plural(status.pictures, 'picture')} now have the feature '{name}'.")


@command.command("export")
@options.folder
@click.argument("name")
@click.option(
    "--to", "target", type=options.PATH, required=True, metavar="FILE", help="A .npy or .parquet."
)
@options.force
@options.library
def export(folder: Path, name: str, target: Path, force: bool, library: Path | None) -> None:
    """Write a feature's vectors. A .npy gets its paths in a .txt beside it.

    picsift's own have unit length, and imported ones are as they were given.
    """
    from picsift.engine import vector_files

    with picsift.Collection(folder, library) as collection:
        update(collection, jobs=None)
        paths, vectors = collection.vectors(name, as_given=True)
        places = vector_files.write(target, collection.folder, paths, vectors, force=force)
    say(f"Wrote {plural(len(paths), 'vector')} to {' and '.join(map(str, places))}.")


@command.command("delete")
@click.argument("name")
@options.library
def delete(name: str, library: Path | None) -> None:
    """Delete an imported feature from the library."""
    from picsift.engine.imports import delete_feature

    with options.open_library(library) as opened:
        delete_feature(opened, name)
    say(f"Deleted the feature '{name}'.")
