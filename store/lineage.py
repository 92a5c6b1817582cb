"""What becomes of pictures over time: versions of an edited file, and files that are away."""

from collections.abc import Sequence
from pathlib import Path

from picsift.store.catalog import BELOW, below
from picsift.store.database import Database, objects, table, want

HERE = "SELECT picture FROM files WHERE present AND problem IS NULL"
LIVING_FAMILIES = f"SELECT family FROM pictures WHERE picture IN ({HERE})"
FAMILIES_BELOW = f"SELECT family FROM pictures WHERE picture IN ({HERE} AND {BELOW})"

Pair = tuple[int, int]


class Lineage:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def predecessors(self, paths: Sequence[bytes]) -> list[tuple[bytes, int, int, bytes]]:
        """For each of these paths that has held a picture: the path, it, its family and look."""
        with self._transaction() as connection:
            connection.register("wanted", {"path": objects(paths)})
            return connection.execute(
                """
                SELECT path, picture, family, look FROM files JOIN pictures USING (picture)
                WHERE path IN (SELECT path::BLOB FROM wanted)
                """
            ).fetchall()

    def successions(self, folder: Path, pairs: Sequence[Pair]) -> list[tuple[Pair, bytes, bytes]]:
        """Of pairs of an old and a new picture, those whose old one has left the folder in every
        version: their two families, and their looks.
        """
        with self._transaction() as connection:
            connection.register("pairs", table(pairs, "earlier", "later"))
            return connection.execute(
                f"""
                SELECT (old.family, new.family), old.look, new.look FROM pairs
                    JOIN pictures AS old ON old.picture = earlier::BIGINT
                    JOIN pictures AS new ON new.picture = later::BIGINT
                WHERE old.family NOT IN ({FAMILIES_BELOW})
                """,
                below(folder),
            ).fetchall()

    def unite(self, families: Sequence[Pair]) -> None:
        """The first of each pair joins the second."""
        with self._transaction(write=True) as connection:
            connection.register("pairs", table(families, "joining", "staying"))
            connection.execute(
                """
                UPDATE pictures SET family = staying FROM (
                    SELECT joining::BIGINT AS joining, min(staying::BIGINT) AS staying
                    FROM pairs GROUP BY ALL
                ) WHERE family = joining;
                UPDATE revision SET revision = uuid()
                """
            )

    def kin(self, pictures: Sequence[int], *, present: bool = False) -> dict[int, list[int]]:
        """All versions, or all that are `present`, of those pictures that have several."""
        if not pictures:
            return {}
        condition = f"picture IN ({HERE})" if present else "true"
        with self._transaction() as connection:
            want(connection, pictures)
            rows = connection.execute(
                f"""
                SELECT list(picture ORDER BY picture),
                       list(picture ORDER BY picture) FILTER ({condition})
                FROM pictures
                WHERE family IN (SELECT family FROM pictures SEMI JOIN wanted USING (picture))
                GROUP BY family HAVING count(*) > 1
                """
            ).fetchall()
        return {picture: chosen for family, chosen in rows if chosen for picture in family}

    def current(self, pictures: Sequence[int]) -> dict[int, int]:
        """For each, a version that is present, or else itself."""
        kin = self.kin(pictures, present=True)
        return {picture: kin.get(picture, [picture])[0] for picture in pictures}

    def edited_away(self, folder: Path, pictures: Sequence[int]) -> list[tuple[bytes, int]]:
        """Paths where one of these pictures was, until an edit left no version in the folder."""
        with self._transaction() as connection:
            want(connection, pictures)
            return connection.execute(
                f"""
                SELECT DISTINCT path, version.picture
                FROM superseded JOIN pictures USING (picture)
                    JOIN pictures AS version USING (family)
                WHERE {BELOW} AND version.picture IN (FROM wanted)
                    AND family NOT IN ({FAMILIES_BELOW})
                ORDER BY ALL
                """,
                below(folder),
            ).fetchall()

    def away(self, folder: Path) -> int:
        """How many of the folder's pictures are in no file now, as on an unmounted drive."""
        with self._transaction() as connection:
            query = f"""
                SELECT count(DISTINCT picture) FROM files
                WHERE NOT present AND {BELOW} AND picture NOT IN ({HERE})
            """
            return int(connection.execute(query, below(folder)).fetchall()[0][0])

    def purge(self, folder: Path, keep: Sequence[int]) -> tuple[int, list[int]]:
        """Forget the folder's absent files, and the pictures that only they or their earlier
        versions held, except the families of `keep`. Returns the files' count, and the pictures.
        """
        with self._transaction(write=True) as connection:
            want(connection, keep)
            rows = connection.execute(
                f"""
                SELECT picture FROM pictures
                WHERE picture IN (
                    SELECT picture FROM files WHERE {BELOW}
                    UNION SELECT picture FROM superseded WHERE {BELOW}
                ) AND picture NOT IN (
                    SELECT picture FROM files WHERE picture IS NOT NULL AND (present OR NOT {BELOW})
                ) AND family NOT IN (SELECT family FROM pictures SEMI JOIN wanted USING (picture))
                """,
                below(folder),
            ).fetchall()
            pictures = [picture for (picture,) in rows]
            connection.execute(f"DELETE FROM files WHERE NOT present AND {BELOW}", below(folder))
            [(files,)] = connection.fetchall()
            want(connection, pictures)
            # Their rows in `pictures` stay where they tie other users' marks to a later version.
            connection.execute(
                f"""
                DELETE FROM vectors WHERE picture IN (FROM wanted);
                DELETE FROM superseded WHERE picture IN (FROM wanted);
                DELETE FROM pictures
                    WHERE picture IN (FROM wanted) AND family NOT IN ({LIVING_FAMILIES});
                UPDATE revision SET revision = uuid()
                """
            )
        return files, pictures
