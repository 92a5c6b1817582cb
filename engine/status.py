"""What the library knows of a folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from picsift.engine.available import recipes
from picsift.engine.features import RECIPES, models
from picsift.store.library import Library


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True)
class Changed:
    """A file that was marked, and then edited into another picture."""

    path: Path
    sessions: list[str]


@dataclass(frozen=True)
class Status:
    files: int
    """Paths that are indexed and present."""
    pictures: int
    """Distinct contents among those files."""
    features: dict[str, int]
    undated: int
    """Pictures that do not say when they were taken."""
    away: int
    """Pictures whose files are gone. They are hidden until they return, or are purged."""
    skipped: list[Skipped]
    changed: list[Changed]

    @property
    def advice(self) -> str | None:
        """What to do about pictures that lack the model's features, if any do."""
        return models.advice() if self.features["visual"] < self.pictures else None


def status(library: Library, folder: Path) -> Status:
    catalog, lineage = library.catalog, library.lineage
    coverage, rated = catalog.coverage(folder), library.sessions.rated()
    for picture, names in library.sorters.labelled().items():
        rated.setdefault(picture, []).extend(names)
    return Status(
        *catalog.counts(folder),
        features={
            name: coverage[recipe].pictures if recipe in coverage else 0
            for name, recipe in recipes(library).items()
            if recipe in coverage or name in RECIPES
        },
        undated=library.facts.undated(folder),
        away=lineage.away(folder),
        skipped=[Skipped(Path(os.fsdecode(raw)), why) for raw, why in catalog.skipped(folder)],
        changed=[
            Changed(Path(os.fsdecode(raw)), rated[picture])
            for raw, picture in lineage.edited_away(folder, list(rated))
        ],
    )
