"""The catalogue: which file holds which picture, and each picture's vectors."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.store.caches import Matrices
from picsift.store.database import Connection, Database, objects, table
from picsift.store.places import Places
from picsift.store.records import FileRecord, Keys, PictureRecord
from picsift.store.vectors import Vectors

# "0" is the byte after "/", so this range holds exactly the paths below a folder.
BELOW = "(path >= $folder || '/'::BLOB AND path < $folder || '0'::BLOB)"
EVER = f"SELECT * FROM files WHERE problem IS NULL AND {BELOW}"
PRESENT = f"{EVER} AND present"
# A file that was skipped with other `means` at hand, or for passing trouble, counts as changed.
STAMP = "if(coalesce(means = $means, true), coalesce(stamp, 0), 0)"
WORTH_CACHING = 20_000  # pictures
DESCRIBED = """
    SELECT picture FROM vectors WHERE recipe IN $recipes
    GROUP BY picture HAVING count(*) = len($recipes)
"""


class Coverage(NamedTuple):
    """How many pictures have a recipe's vectors, and a checksum of which ones."""

    pictures: int
    checksum: int


def below(folder: Path) -> dict[str, object]:
    return {"folder": os.fsencode(folder).rstrip(b"/")}


class Catalog(Vectors):
    def __init__(self, database: Database, cache: Matrices) -> None:
        super().__init__(database)
        self._ask = database.ask
        self._cache, self._places = cache, Places()

    def stamps(self, folder: Path, means: str) -> tuple[Keys, NDArray[np.bool_]]:
        """Those of the folder's files, sorted, and whether each was present."""
        with self._transaction() as connection:
            query = f"SELECT {STAMP} AS stamp, present FROM files WHERE {BELOW}"
            columns = connection.execute(query, below(folder) | {"means": means}).fetchnumpy()
        order = np.argsort(columns["stamp"])
        return np.asarray(columns["stamp"])[order], np.asarray(columns["present"])[order]

    def set_present(
        self, folder: Path, means: str, stamps: Keys, is_present: NDArray[np.bool_]
    ) -> None:
        if len(stamps):
            with self._transaction(write=True) as connection:
                connection.register("flipped", {"known": stamps, "is_present": is_present})
                connection.execute(
                    f"""
                    UPDATE files SET present = is_present FROM (SELECT DISTINCT * FROM flipped)
                    WHERE known = {STAMP} AND {BELOW}
                    """,
                    below(folder) | {"means": means},
                )
                connection.execute("UPDATE revision SET revision = uuid()")

    def hide(self, folder: Path) -> None:
        """For a folder that is gone."""
        with self._transaction(write=True) as connection:
            connection.execute(f"UPDATE files SET present = false WHERE {BELOW}", below(folder))
            connection.execute("UPDATE revision SET revision = uuid()")

    def add(self, files: Sequence[FileRecord], pictures: Sequence[PictureRecord]) -> None:
        with self._transaction(write=True) as connection:
            if files:
                _replace_files(connection, files)
            if pictures:
                _insert_pictures(connection, list({p.picture: p for p in pictures}.values()))
            connection.execute("UPDATE revision SET revision = uuid()")

    def revision(self) -> str:
        """Changes with every change, and never comes again, in this library or in a copy."""
        return str(self._ask("FROM revision")[0][0])

    def described(self, recipes: Iterable[str]) -> Keys:
        """Every picture in the library that has all of these recipes, sorted."""
        with self._transaction() as connection:
            connection.execute(f"{DESCRIBED} ORDER BY picture", {"recipes": list(recipes)})
            return np.asarray(connection.fetchnumpy()["picture"])

    def lacking(self, folder: Path, recipes: Iterable[str]) -> Iterator[bytes]:
        """One path for each picture in the folder that misses any of these recipes."""
        recipes, coverage, (_, count) = list(recipes), self.coverage(folder), self.counts(folder)
        if not count or all(coverage.get(recipe, (0,))[0] == count for recipe in recipes):
            return
        with self._transaction() as connection:
            connection.execute(
                f"SELECT min(path) FROM ({PRESENT}) ANTI JOIN ({DESCRIBED}) USING (picture) "
                "GROUP BY picture",
                below(folder) | {"recipes": recipes},
            )
            while rows := connection.fetchmany(4096):
                yield from (path for (path,) in rows)

    def coverage(self, folder: Path, *, gone_too: bool = False) -> dict[str, Coverage]:
        revision, kind = self.revision(), "ever" if gone_too else "coverage"
        kept = self._cache.read(folder, kind)
        if str(kept.pop("revision", "")) != revision:
            rows = self._ask(
                f"""
                SELECT recipe, count(*), bit_xor(picture)
                FROM vectors SEMI JOIN ({EVER if gone_too else PRESENT}) USING (picture)
                GROUP BY recipe
                """,
                below(folder),
            )
            kept = {recipe: np.array(figures) for recipe, *figures in rows}
            if any(row[1] >= WORTH_CACHING for row in rows) and self.revision() == revision:
                self._cache.write(folder, kind, kept | {"revision": revision})
        return {recipe: Coverage(*figures.tolist()) for recipe, figures in kept.items()}

    def counts(self, folder: Path) -> tuple[int, int]:
        """The folder's indexed files, and the distinct pictures in them."""
        query = f"SELECT count(*), count(DISTINCT picture) FROM ({PRESENT})"
        [(files, pictures)] = self._ask(query, below(folder))
        return files, pictures

    def skipped(self, folder: Path) -> list[tuple[bytes, str]]:
        with self._transaction() as connection:
            return connection.execute(
                f"""
                SELECT path, problem FROM files
                WHERE present AND problem IS NOT NULL AND {BELOW} ORDER BY path
                """,
                below(folder),
            ).fetchall()

    def pictures(self, folder: Path, *, gone_too: bool = False) -> Keys:
        """The folder's pictures, sorted by their hash."""
        with self._transaction() as connection:
            query = f"SELECT DISTINCT picture FROM ({EVER if gone_too else PRESENT}) ORDER BY 1"
            return np.asarray(connection.execute(query, below(folder)).fetchnumpy()["picture"])

    def paths(self, folder: Path, pictures: Sequence[int] | Keys) -> dict[int, list[bytes]]:
        """Every present path of these pictures, sorted."""
        if not len(pictures):
            return {}
        revision = self.revision()
        with self._transaction() as connection:
            rows = self._places.files(connection, revision, pictures)
        paths: dict[int, list[bytes]] = {}
        start = os.fsencode(folder).rstrip(b"/") + b"/"
        for picture, path, is_present in sorted(rows):
            if is_present and path.startswith(start):
                paths.setdefault(picture, []).append(path)
        return paths

    def pictures_at(self, paths: Sequence[bytes]) -> dict[bytes, int]:
        """The picture that was last seen at each of these paths."""
        with self._transaction() as connection:
            connection.register("wanted", {"path": objects(paths)})
            query = """
                SELECT path, picture FROM files
                WHERE picture IS NOT NULL AND path IN (SELECT path::BLOB FROM wanted)
            """
            return dict(connection.execute(query).fetchall())


def _replace_files(connection: Connection, files: Sequence[FileRecord]) -> None:
    connection.register("new_files", table(files, *FileRecord._fields))
    connection.execute(
        """
        INSERT INTO superseded
            SELECT path, files.picture FROM files JOIN new_files USING (path)
            WHERE files.picture != new_files.picture::BIGINT;
        MERGE INTO files USING new_files AS new USING (path)
            WHEN MATCHED THEN UPDATE SET
                stamp = new.stamp, present = true, problem = new.problem, means = new.means,
                picture = coalesce(new.picture::BIGINT, files.picture)
            WHEN NOT MATCHED THEN INSERT
                VALUES (new.path, new.stamp, true, new.picture, new.problem, new.means)
        """
    )


def _insert_pictures(connection: Connection, pictures: Sequence[PictureRecord]) -> None:
    vectors = [
        (recipe, record.picture, codes.tobytes())
        for record in pictures
        for recipe, codes in record.vectors.items()
    ]
    rows = [
        (p.picture, p.width, p.height, p.taken and str(p.taken), p.look, p.family or p.picture)
        for p in pictures
    ]
    columns = "picture", "width", "height", "taken", "look", "family"
    connection.register("new_pictures", table(rows, *columns))
    connection.register("new_vectors", table(vectors, "recipe", "picture", "codes"))
    connection.execute(
        """
        INSERT INTO pictures BY NAME FROM new_pictures ANTI JOIN pictures USING (picture);
        INSERT INTO vectors BY NAME FROM new_vectors ANTI JOIN vectors USING (recipe, picture)
        """
    )
    if any(record.family for record in pictures):
        _inherit_imported_vectors(connection)


def _inherit_imported_vectors(connection: Connection) -> None:
    """Nothing here can compute them anew for a file that was only tagged."""
    connection.execute(
        """
        INSERT INTO vectors FROM (
            SELECT recipe, new.picture::BIGINT AS picture, arg_max(codes, old.rowid)
            FROM new_pictures AS new JOIN pictures AS old ON old.family = new.family::BIGINT
                JOIN vectors ON vectors.picture = old.picture
            WHERE recipe IN (SELECT unnest([recipe, given]) FROM imported) GROUP BY ALL
        ) ANTI JOIN vectors USING (recipe, picture)
        """
    )
