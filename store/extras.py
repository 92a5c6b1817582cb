"""Features beyond the default ones: those that a folder has asked for, and imported ones."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.store.catalog import below
from picsift.store.database import Database, objects
from picsift.store.records import Keys

Kind = Literal["vectors", "numbers", "categories"]


class Imported(NamedTuple):
    recipe: str
    """That of the vectors which searches use. Each import makes a new one."""
    given: str
    """That of the float32 values as they were given."""


def kind_of(recipe: str) -> Kind:
    kinds: list[Kind] = ["numbers", "categories"]
    return next((kind for kind in kinds if f"/{kind}-" in recipe), "vectors")


class Extras:
    def __init__(self, database: Database) -> None:
        self._transaction, self._ask = database.transaction, database.ask

    def subscribe(self, folder: Path, feature: str) -> None:
        """From now on, pictures below the folder get this feature."""
        if feature not in self.subscribed(folder):
            with self._transaction(write=True) as connection:
                query = "INSERT INTO subscriptions VALUES ($folder, $feature)"
                connection.execute(query, below(folder) | {"feature": feature})

    def subscribed(self, folder: Path) -> set[str]:
        """The features that this folder, or one above it, has asked for."""
        chain = [os.fsencode(path).rstrip(b"/") for path in (folder, *folder.parents)]
        rows = self._ask("SELECT folder, feature FROM subscriptions")
        return {feature for asker, feature in rows if asker in chain}

    def stranded(self) -> set[str]:
        """The features that were asked for by folders which are gone, and so may have moved."""
        rows = self._ask("SELECT folder, feature FROM subscriptions")
        return {feature for asker, feature in rows if not os.path.exists(asker or b"/")}

    def imported(self) -> dict[str, Imported]:
        rows = self._ask("SELECT name, recipe, given FROM imported ORDER BY name")
        return {name: Imported(*recipes) for name, *recipes in rows}

    def replace(
        self, name: str, kind: Kind, pictures: Keys, given: NDArray[Any], codes: NDArray[Any]
    ) -> None:
        """Make these the feature's only vectors. With no pictures, the feature is deleted."""
        token = os.urandom(6).hex()
        recipes = Imported(f"{name}/{kind}-{token}", f"{name}/given-{token}")
        rows: Mapping[str, NDArray[Any]] = {recipes.recipe: codes, recipes.given: given}
        with self._transaction(write=True) as connection:
            for column in Imported._fields:
                old = f"SELECT {column} FROM imported WHERE name = ?"
                connection.execute(f"DELETE FROM vectors WHERE recipe IN ({old})", [name])
            connection.execute("DELETE FROM imported WHERE name = ?", [name])
            if len(pictures):
                connection.execute("INSERT INTO imported VALUES (?, ?, ?)", [name, *recipes])
                for recipe, vectors in rows.items():
                    blobs = objects(map(np.ndarray.tobytes, vectors))
                    connection.register("new_vectors", {"picture": pictures, "codes": blobs})
                    query = "INSERT INTO vectors SELECT ?, picture, codes FROM new_vectors"
                    connection.execute(query, [recipe])
            connection.execute("UPDATE revision SET revision = uuid()")
