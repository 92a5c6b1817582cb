"""A library: the directory that holds the catalogue, each user's sessions, and the caches."""

import os
import pwd
from pathlib import Path

import platformdirs

from picsift.errors import LibraryError
from picsift.store import schema
from picsift.store.caches import Matrices, Thumbnails
from picsift.store.catalog import Catalog
from picsift.store.database import Database, connect
from picsift.store.extras import Extras
from picsift.store.facts import Facts
from picsift.store.files import Files
from picsift.store.lineage import Lineage
from picsift.store.memory import MemoryStore
from picsift.store.sessions import SessionStore
from picsift.store.sorters import SorterStore
from picsift.store.weightings import WeightingStore


class Library:
    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        self.directory = _prepare(directory or os.environ.get("PICSIFT_LIBRARY"))
        self._engine = connect()
        catalog = Database(self._engine, self.directory / "catalog.duckdb", schema.CATALOG)
        own_file = self.directory / f"sessions-{_user()}.duckdb"
        sessions = Database(self._engine, own_file, schema.SESSIONS, private=True)
        catalog.check()
        sessions.check()
        self.matrices = Matrices(self.directory / "cache" / "matrices")
        self.catalog = Catalog(catalog, self.matrices)
        self.extras = Extras(catalog)
        self.facts = Facts(catalog)
        self.files = Files(catalog)
        self.lineage = Lineage(catalog)
        self.sessions = SessionStore(sessions)
        self.memory = MemoryStore(sessions)
        self.weightings = WeightingStore(sessions)
        self.sorters = SorterStore(sessions)
        self.thumbnails = Thumbnails(self.directory / "cache" / "thumbnails")

    def close(self) -> None:
        self._engine.close()


def _prepare(chosen: str | os.PathLike[str] | None) -> Path:
    directory = Path(
        os.path.realpath(os.path.expanduser(chosen or platformdirs.user_data_dir("picsift")))
    )
    spelling = os.fsencode(directory).decode(errors="surrogateescape")
    if "?" in spelling or not spelling.isprintable():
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
        return pwd.getpwuid(os.geteuid()).pw_name.replace("/", "_")
    except KeyError:  # containers often run under an id that has no name
        return str(os.geteuid())
