"""Pictures that a session learns from, wherever they lie: in the folder, outside it, or gone."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from picsift.engine.arrays import Floats, Integers, locate, unit
from picsift.engine.contents import StrPath, absolute
from picsift.engine.features import BUILT_IN, RECIPES, models
from picsift.engine.indexing import scan
from picsift.engine.space import Space, read_features
from picsift.errors import InputError, UnreadablePicture
from picsift.store.catalog import Catalog
from picsift.store.records import PictureRecord


class Examples:
    def __init__(self, catalog: Catalog, *, save: bool) -> None:
        self._catalog = catalog
        self._save = save
        self._described: dict[int, PictureRecord] = {}

    def admit(self, example: StrPath) -> tuple[int, Path]:
        """The picture in an example file, described now unless the library has it."""
        path = absolute(example)
        try:
            if not path.is_file():
                raise UnreadablePicture("not a file" if path.exists() else "there is no such file")
            picture = scan.identify(path)
            if not self._is_known(picture):
                self._describe(picture, path)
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
            features = self._features(space, outsiders, paths)
            is_known = np.hstack(list(features.values())).any(axis=1, keepdims=True)
            placed = space.blend(features) * is_known
            vectors[rows < 0] = placed[locate(outsiders, pictures[rows < 0])]
        return vectors

    def _features(
        self, space: Space, pictures: Integers, paths: Mapping[int, bytes]
    ) -> dict[str, Floats]:
        features = {}
        for name, stored in read_features(self._catalog, space.blend.weights, pictures).items():
            width = len(space.blend.parts[name].mean)
            features[name] = stored if stored.size else np.zeros((len(pictures), width), np.float32)
        for row, picture in enumerate(pictures.tolist()):
            for name, vectors in features.items():
                if not vectors[row].any():
                    vectors[row] = self._fresh(picture, RECIPES[name], paths[picture])
        return features

    def _fresh(self, picture: int, recipe: str, raw_path: bytes) -> Floats | float:
        """A vector that the catalogue lacks, as when the model came after the example did."""
        path = Path(os.fsdecode(raw_path))
        if not self._has(picture, recipe):
            with suppress(OSError, UnreadablePicture):
                can_help = path.is_file() and (recipe in BUILT_IN.values() or models.cached())
                if can_help and scan.identify(path) == picture:
                    self._describe(picture, path)
        return unit(self._described[picture].vectors[recipe]) if self._has(picture, recipe) else 0

    def _has(self, picture: int, recipe: str) -> bool:
        return picture in self._described and recipe in self._described[picture].vectors

    def _is_known(self, picture: int) -> bool:
        found, _ = self._catalog.vectors(BUILT_IN["colour"], [picture])
        return len(found) > 0

    def _describe(self, picture: int, path: Path) -> None:
        from picsift.engine.indexing.workers import Workers

        with Workers(1, models.cached()) as workers:
            self._described[picture] = workers.describe(path).record(picture)
        if self._save:  # so that the session resumes even when the file is gone
            self._catalog.add([], [self._described[picture]])
