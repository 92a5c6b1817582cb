"""A random sample of what was accepted, which is the only ground for a bound on the error."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import blake3
import numpy as np

from picsift.engine.contents import Contents, StrPath
from picsift.engine.export.classes import write_rows
from picsift.engine.learning import bounds
from picsift.engine.ranking import Hit, unscored
from picsift.engine.sorting.outcome import Sorting
from picsift.engine.sorting.sources import table_labels
from picsift.engine.targets import outside, writing
from picsift.engine.user_tables import read_table
from picsift.errors import InputError

MISTAKES_ALLOWED = 2


@dataclass(frozen=True)
class Audit:
    contents: Contents
    guesses: Mapping[int, str]
    """For each picture of the sample."""
    answers: Mapping[int, str]
    accepted: int
    max_error: float

    @property
    def fewest(self) -> int:
        """How many could show `max_error`, were none of them wrong."""
        return min(bounds.sample_size(self.max_error), self.accepted)

    @property
    def unanswered(self) -> int:
        return len(self.guesses.keys() - self.answers.keys())

    @property
    def mistakes(self) -> int:
        return sum(self.answers.get(key, guess) != guess for key, guess in self.guesses.items())

    @property
    def bound(self) -> float | None:
        """None until all are answered: stopping early, or passing over some, would bias it."""
        if self.unanswered or not self.guesses:
            return None
        return bounds.among(self.mistakes, len(self.guesses), self.accepted)

    def sample(self) -> list[Hit]:
        """A hit's `reason` is its guessed class."""
        pictures = np.array(list(self.guesses), np.int64)
        return unscored(self.contents, pictures, self.guesses.values())

    def write(self, file: StrPath) -> None:
        """The labels are left empty, so that a file which nobody checked proves nothing."""
        if Path(file).suffix.lower() not in (".csv", ".txt", ""):
            raise InputError(f"An audit is written as CSV. End {file} in .csv.")
        outside(self.contents.folder, Path(file))
        with writing(Path(file), force=False) as scratch:
            rows = (
                (hit.path, self.answers.get(hit.picture, ""), hit.reason) for hit in self.sample()
            )
            write_rows(scratch, ["path", "label", "guess"], rows)

    def read(self, file: StrPath, classes: list[str]) -> tuple[dict[int, str], set[int]]:
        """Its answers, and all its pictures."""
        table = read_table(file, "path", "label")
        [pictures] = table.pictures(self.contents, "path")
        guesses = [self.guesses.get(picture) for picture in pictures]
        labels = table_labels(table, classes, guesses)
        return {pictures[place]: label for place, label in labels}, set(pictures)


def draw(sorting: Sorting, answers: Mapping[int, str]) -> Audit:
    """The same sort gives the same sample, and any other an independent one."""
    total = len(sorting.accepted)
    _, firsts, groups = np.unique(sorting.guessed, return_index=True, return_inverse=True)
    seed = blake3.blake3(sorting.accepted.tobytes() + firsts[groups].tobytes()).digest(16)
    count = min(bounds.sample_size(sorting.max_error, MISTAKES_ALLOWED), total)
    rows = np.random.default_rng(int.from_bytes(seed)).choice(total, count, replace=False)
    guesses = {int(sorting.accepted[row]): sorting.classes[sorting.guessed[row]] for row in rows}
    return Audit(sorting.contents, guesses, answers, total, sorting.max_error)


def statement(sorting: Sorting, audit: Audit) -> str:
    if (bound := audit.bound) is not None:
        verdict = "within" if bound <= audit.max_error else "which does not show"
        return (
            f"{audit.mistakes} of {len(audit.guesses):,} checked were wrong. With 95% confidence, "
            f"at most {np.ceil(1000 * bound) / 1000:.1%} of the accepted pictures are, {verdict} "
            f"the {100 * audit.max_error:g}% asked for."
        )
    if (error := sorting.estimated_error) is not None:
        return f"An estimated {error:.1%} of the accepted are wrong. Only an audit gives a bound."
    is_done = not sorting.totals()["unsure"]
    return "All have labels." if is_done else "No guess is sure enough to accept yet. Label more."
