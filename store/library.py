"""A library: the directory that holds the catalogue, each user's sessions, and the caches."""

import getpass
import os
from pathlib import Path

import platformdirs

from picsift.errors import LibraryError
from picsift.store import schema
from picsift.store.caches import Matrices, Thumbnails
from picsift.store.catalog import Catalog
from picsift.store.database import Database, connect
from picsift.store.sessions import SessionStore


class Library:
    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        self.directory = _prepare(directory or os.environ.get("PICSIFT_LIBRARY"))
        self._engine = connect()
        catalog_file = self.directory / "catalog.duckdb"
        sessions_file = self.directory / f"sessions-{_user()}.duckdb"
        self.catalog = Catalog(Database(self._engine, catalog_file, schema.CATALOG))
        self.sessions = SessionStore(Database(self._engine, sessions_file, schema.SESSIONS))
        self.thumbnails = Thumbnails(self.directory / "cache" / "thumbnails")
        self.matrices = Matrices(self.directory / "cache" / "matrices")

    def close(self) -> None:
        self._engine.close()


def _prepare(chosen: str | os.PathLike[str] | None) -> Path:
    directory = Path(chosen or platformdirs.user_data_dir("picsift")).expanduser().resolve()
    if "?" in str(directory) or not str(directory).isprintable():
        raise LibraryError(
            f"DuckDB cannot open files in {directory}, because of a '?' or an unprintable "
            "character in that path. Choose another place with --library."
        )
    try:
        # Thumbnails show what the pictures show, so the default library is its owner's alone.
        directory.mkdir(mode=0o777 if chosen else 0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LibraryError(
            f"Cannot make a library at {directory}: {error.strerror}. "
            "Choose another place with --library."
        ) from error
    return directory


def _user() -> str:
    try:
        return getpass.getuser().replace("/", "_")
    except (KeyError, OSError):  # containers often run under an id that has no name
        return str(os.getuid())
