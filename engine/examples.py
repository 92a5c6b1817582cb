"""Pictures that a session learns from, wherever they lie: in the folder, outside it, or gone."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from picsift.engine import available
from picsift.engine.arrays import Codes, Floats, Integers, locate, unit
from picsift.engine.contents import StrPath, absolute
from picsift.engine.features import BUILT_IN, RECIPES
from picsift.engine.features.models import MODELS, PICTURE_MODEL, REGION_PASS, Model
from picsift.engine.indexing import scan
from picsift.engine.learning.mil.cells import BLOCK, Regions
from picsift.engine.learning.scales import Values
from picsift.engine.space import Space
from picsift.errors import InputError, UnreadablePicture
from picsift.store.facts import facts_of
from picsift.store.library import Library

MOST_DESCRIBED = 12


class Examples:
    def __init__(self, library: Library, folder: Path, *, save: bool) -> None:
        self._library = library
        self._folder = folder
        self._save = save
        self._described: dict[int, dict[str, Codes]] = {}
        self._facts: dict[int, dict[str, float]] = {}

    def admit(self, example: StrPath) -> tuple[int, Path]:
        """The picture in an example file, described now unless the library has it."""
        path = absolute(example)
        try:
            if not path.is_file():
                raise UnreadablePicture("not a file" if path.exists() else "there is no such file")
            picture = scan.identify(path)
            if not len(self._library.catalog.vectors(BUILT_IN["colour"], [picture])[0]):
                has_text = "text" in self._library.extras.subscribed(self._folder)
                self._describe(picture, path, MODELS if has_text else [PICTURE_MODEL])
        except (OSError, UnreadablePicture) as error:
            reason = scan.reason(error) if isinstance(error, OSError) else error
            raise InputError(f"Cannot use {example} as an example: {reason}.") from error
        return picture, path

    def vectors(self, space: Space, pictures: Integers, paths: Mapping[int, bytes]) -> Floats:
        """A row in the space for each picture; zeros for one that the library knows nothing of."""
        rows = locate(space.pictures, pictures)
        vectors = unit(space.codes[rows])
        if (rows < 0).any():
            outsiders = np.sort(pictures[rows < 0])
            parts = space.blend.parts
            features = {
                name: self._feature(name, recipe, len(parts[name].whitening.mean), outsiders, paths)
                for name, recipe in space.recipes.items()
            }
            vectors[rows < 0] = space.blend(features)[locate(outsiders, pictures[rows < 0])]
        return vectors

    def regions(
        self,
        known: Regions,
        pictures: Integers,
        liked: NDArray[np.bool_],
        paths: Mapping[int, bytes],
    ) -> Regions:
        """Filled in for pictures from outside the space, and for the latest liked ones."""
        recipe, lacking = RECIPES["regions"], np.flatnonzero(~known.is_known)[-BLOCK:]
        if not len(lacking):
            return known
        found, stored = self._library.catalog.vectors(recipe, pictures[lacking])
        codes = dict(zip(found.tolist(), stored, strict=True))
        for picture in pictures[lacking[liked[lacking]]][-MOST_DESCRIBED:].tolist():
            if picture not in codes and (fresh := self._fresh(picture, recipe, paths)) is not None:
                codes[picture] = fresh
        rows = lacking[np.isin(pictures[lacking], list(codes))]
        return known.with_codes(rows, np.array([codes[key] for key in pictures[rows].tolist()]))

    def _feature(
        self, name: str, recipe: str, width: int, pictures: Integers, paths: Mapping[int, bytes]
    ) -> Values:
        """Unit vectors for these sorted pictures, and zeros where none is to be had."""
        stored = available.read(self._library, {name: recipe}, pictures)[name]
        if available.is_metadata(recipe):
            return self._with_facts(name, pictures, stored)
        vectors = stored if stored.size else np.zeros((len(pictures), width), np.float32)
        for row in np.flatnonzero(~vectors.any(axis=1)):
            if (fresh := self._fresh(int(pictures[row]), recipe, paths)) is not None:
                vectors[row] = unit(fresh)
        return vectors

    def _with_facts(self, name: str, pictures: Integers, stored: Values) -> Values:
        """An example that was described without being saved has its facts only here."""
        for row, picture in enumerate(pictures.tolist()):
            stored[row] = self._facts.get(picture, {}).get(name, stored[row])
        return stored

    def _fresh(self, picture: int, recipe: str, paths: Mapping[int, bytes]) -> Codes | None:
        """A vector that the catalogue lacks, as when the model came after the example did."""
        known, path = self._described.setdefault(picture, {}), Path(os.fsdecode(paths[picture]))
        if recipe not in known and recipe in RECIPES.values():
            makers = [model for model in (*MODELS, REGION_PASS) if recipe in model.recipes.values()]
            with suppress(OSError, UnreadablePicture):
                can_help = path.is_file() and all(model.cached() for model in makers)
                if can_help and scan.identify(path) == picture:
                    self._describe(picture, path, makers)
        return known.get(recipe)

    def _describe(self, picture: int, path: Path, models: Iterable[Model]) -> None:
        from picsift.engine.indexing.workers import NO_MODEL, Workers

        graphs = {model.module: graph for model in models if (graph := model.cached())}
        with Workers(1, graphs) as workers:
            record = workers.describe(path, [NO_MODEL, *graphs]).record(picture)
        self._described.setdefault(picture, {}).update(record.vectors)
        self._facts[picture] = facts_of(record.width, record.height, record.taken)
        if self._save:  # so that the session resumes even when the file is gone
            self._library.catalog.add([], [record])
