"""From labels on a few of a folder's pictures to a sort of all of them."""

import os
from collections.abc import Iterable, Mapping

import numpy as np

from picsift.engine.arrays import locate
from picsift.engine.checks import share, whole_number
from picsift.engine.contents import AnyPath, Contents, StrPath
from picsift.engine.export import Exported, classes
from picsift.engine.progress import Listener, ignore
from picsift.engine.ranking import Hit, unscored
from picsift.engine.sorting import audit, sources
from picsift.engine.sorting.labels import Labels
from picsift.engine.sorting.outcome import Sorting, Taught
from picsift.engine.sorting.stages import Cascade
from picsift.engine.sorting.teacher import Teacher
from picsift.engine.space import Lens
from picsift.errors import InputError

MOST_SUGGESTED = 3000


class Sorter(Labels):
    """Made by `Collection.sorter`."""

    _taught: tuple[object, Teacher] | None = None
    _home: Contents | None = None

    def suggest(self, count: int, *, but: Iterable[Hit] = ()) -> list[Hit]:
        """The unlabelled pictures that are most worth labelling."""
        if whole_number("The count", count, 1) > MOST_SUGGESTED:
            raise InputError(f"picsift suggests up to {MOST_SUGGESTED:,} at a time. Ask for fewer.")
        self.settle_here()
        teacher, folder = self._teacher(), self._contents.folder
        here = self._contents.library.catalog.pictures(folder)
        left_out = [
            *(hit.picture for hit in but),
            *np.setdiff1d(teacher.space.pictures[teacher.rows], here),
        ]
        pictures = teacher.suggest(count, np.array(left_out, np.int64))
        return unscored(self._contents, pictures)

    def sort(
        self,
        max_error: float = 0.05,
        *,
        thorough: bool = False,
        jobs: int | None = None,
        progress: Listener | None = None,
    ) -> Sorting:
        """Another folder than its own need not be indexed: it goes through the cascade, or if
        `thorough` through the last stage alone.
        """
        max_error, contents = share("max_error", max_error), self._contents
        if self._has_moved_here(self._info):
            self.settle_here()
        teacher, taught = self._teacher(), Taught(self.classes, self.labels, max_error)
        if self.is_at_home:
            pictures = contents.library.catalog.pictures(contents.folder)
            rows = locate(teacher.space.pictures, pictures)
            guesses = teacher.all(progress or ignore).at(rows[rows >= 0])
            sorting = Sorting(contents, taught, pictures[rows >= 0], guesses)
        else:
            cascade = Cascade(contents, teacher, jobs, progress or ignore)
            sorting = Sorting(contents, taught, *cascade.run(max_error, thorough=thorough))
        sorting.correct(self.answers)
        return sorting

    def audit(self, sorting: Sorting) -> audit.Audit:
        if sorting.given != self.labels:
            raise InputError("The labels have changed since this sort. Sort again.")
        sorting.correct(self.answers)
        return audit.draw(sorting, self.answers)

    def answer(self, sorting: Sorting, answers: Mapping[AnyPath, str] | StrPath) -> list[str]:
        """The true classes of the audit's sample, or the table of them; y says that the guess is
        right. Returns the classes that are new.
        """
        drawn, known = self.audit(sorting), {*self.classes, *self.answers.values()}
        if isinstance(answers, Mapping):
            given = dict(
                zip(self._contents.pictures_at(list(answers)), answers.values(), strict=True)
            )
            pictures = set(drawn.guesses)
        else:
            given, pictures = drawn.read(answers, self.classes)
        meant = [
            sources.meaning(text, drawn.guesses.get(key), self.classes)
            for key, text in given.items()
        ]
        spelled = dict(zip(given, self._spelled(meant), strict=True))
        self._append(
            "audited", {k: name for k, name in spelled.items() if self.answers.get(k) != name}
        )
        sorting.correct(self.answers)
        if pictures != drawn.guesses.keys():
            raise InputError(
                f"{answers} is not the random sample of this sort, so it gives no bound. Its rows "
                "have changed, or the labels, the pictures or --max-error. Its answers are kept. "
                "Give --audit a new file's name."
            )
        return sorted(set(spelled.values()) - known)

    def export(
        self,
        sorting: Sorting,
        target: StrPath,
        *,
        link: bool = False,
        force: bool = False,
        progress: Listener | None = None,
    ) -> Exported:
        """To a .csv, or with a final / to a folder for each class."""
        return classes.export(
            sorting, os.fspath(target), progress or ignore, link=link, force=force
        )

    def _teacher(self) -> Teacher:
        if not self.is_at_home and not self._home:
            self._home = Contents(self._info.folder, self._contents.library)
        home = self._home if self._home and not self.is_at_home else self._contents
        space = home.space(Lens()) if home.library.catalog.counts(home.folder)[1] else None
        if not space or (locate(space.pictures, list(self.labels)) < 0).any():
            space = home.space(Lens(home=home.folder))  # with the pictures that have left it
        state = space, self.labels, self.classes
        if not self._taught or self._taught[0] != state:
            self._taught = state, Teacher(*state)
        return self._taught[1]
