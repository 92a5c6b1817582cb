"""Labels on a few of a folder's pictures, and the sort that they give."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from picsift.engine.arrays import locate
from picsift.engine.checks import share, whole_number
from picsift.engine.contents import Contents, StrPath
from picsift.engine.export import Exported, classes
from picsift.engine.progress import Listener, ignore
from picsift.engine.ranking import Hit, as_hits
from picsift.engine.scope import Scope
from picsift.engine.sorting import audit, sources
from picsift.engine.sorting.outcome import Sorting
from picsift.engine.sorting.stages import Cascade
from picsift.engine.sorting.teacher import Teacher
from picsift.engine.space import Lens
from picsift.errors import InputError
from picsift.store.names import numbered, valid_name
from picsift.store.sorters import Label, LabelKind, SorterInfo
from picsift.wording import plural, printable

AnyPath = TypeVar("AnyPath", bound=StrPath)

MOST_CLASSES, MOST_SUGGESTED = 1000, 3000


class Sorter:
    """Made by `Collection.sorter`. Every change is stored before its method returns."""

    def __init__(self, contents: Contents, name: str | None) -> None:
        self._contents, self._store = contents, contents.library.sorters
        known, folder = {info.name: info for info in self._store.all()}, contents.folder
        self.name = _usual_name(folder, known) if name is None else valid_name(name)
        self._info = known.get(self.name, SorterInfo(self.name, folder, []))
        self._taught: tuple[object, Teacher] | None = None
        self._read(self._store.labels(self.name))

    @property
    def is_at_home(self) -> bool:
        """Whether it was taught in this folder, or in a part of it."""
        return self._info.folder.is_relative_to(self._contents.folder)

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys([*self._info.classes, *sorted(set(self.labels.values()))]))

    def add_classes(self, *names: str) -> list[str]:
        """Returns each as it is spelled here: letter case makes no other class."""
        spelled = self._spelled(names)
        self._info = self._info._replace(classes=list(dict.fromkeys([*self.classes, *spelled])))
        self._store.append(self._info, [])
        return spelled

    def rename_class(self, old: str, new: str) -> None:
        """Into one that is there already, it merges them."""
        if old not in self.classes:
            raise InputError(f"There is no class '{old}'. There are: {', '.join(self.classes)}.")
        new = (
            sources.class_name(new)
            if sources.folded(new) == sources.folded(old)
            else self._spelled([new])[0]
        )
        names = dict.fromkeys(new if name == old else name for name in self.classes)
        self._info = self._info._replace(classes=list(names))
        self._read(self._store.relabel(self._info, old, new))

    def suggest(self, count: int, *, but: Iterable[Hit] = ()) -> list[Hit]:
        """The unlabelled pictures that are most worth labelling."""
        if whole_number("The count", count, 1) > MOST_SUGGESTED:
            raise InputError(f"picsift suggests up to {MOST_SUGGESTED:,} at a time. Ask for fewer.")
        self.settle_here()
        teacher, here = (
            self._teacher(),
            self._contents.library.catalog.pictures(self._contents.folder),
        )
        left_out = [*(hit.picture for hit in but), *np.setdiff1d(teacher.space.pictures, here)]
        pictures = teacher.suggest(count, np.array(left_out, np.int64))
        return as_hits(Scope(self._contents, None), pictures, np.zeros(len(pictures), np.float32))

    def label(self, labels: Mapping[AnyPath, str | None]) -> None:
        """None takes a label back. From here on, the answers of earlier audits teach too."""
        self.settle_here()
        self._append(
            "given", zip(self._contents.pictures_at(list(labels)), labels.values(), strict=True)
        )

    def load(
        self,
        table: StrPath | None = None,
        *,
        subfolders: bool = False,
        sessions: Sequence[str] = (),
    ) -> list[str]:
        """Import labels, in place of the last import's. Returns remarks on what was left out."""
        self.settle_here()
        found = [sources.from_sessions(self._contents, sessions)]
        found += [sources.from_table(self._contents, table)] if table else []
        found += [sources.from_subfolders(self._contents)] if subfolders else []
        every = [pair for some in found for pair in some.labels]
        names = self._spelled(label for _, label in every)
        labels, remarks = sources.settled(
            self._contents, zip((key for key, _ in every), names, strict=True)
        )
        if not labels:
            raise InputError(
                f"{table or 'That'} gives no picture a label. {' '.join(remarks)}".strip()
            )
        earlier = {(one.picture, one.label) for one in self._log if one.kind == "imported"}
        if earlier != set(labels):
            self._append("imported", labels)
            if dropped := len(dict(earlier).keys() - dict(labels).keys()):
                remarks.append(
                    "These take the place of the last import, and so of "
                    f"{plural(dropped, 'more label')}."
                )
        return [remark for some in found for remark in some.remarks] + remarks

    def undo(self) -> bool:
        """Take back the last labels or answers, unless they were imported."""
        if can_undo := bool(self._log) and self._log[-1].kind != "imported":
            self._read(self._store.retract(self.name, self._log[-1].step))
        return can_undo

    def lone_classes(self) -> list[str]:
        return sorted(name for name, count in Counter(self.labels.values()).items() if count == 1)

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
        max_error, contents, teacher = (
            share("max_error", max_error),
            self._contents,
            self._teacher(),
        )
        if self.is_at_home:
            pictures = contents.library.catalog.pictures(contents.folder)
            rows = locate(teacher.space.pictures, pictures)
            guesses = teacher.all(progress or ignore).at(rows[rows >= 0])
            sorting = Sorting(
                contents, pictures[rows >= 0], self.classes, guesses, self.labels, max_error
            )
        else:
            cascade = Cascade(contents, teacher, jobs, progress or ignore)
            pictures, guesses, steps, shares = cascade.run(max_error, thorough=thorough)
            sorting = Sorting(
                contents,
                pictures,
                self.classes,
                guesses,
                self.labels,
                max_error,
                steps >= 0,
                shares,
            )
        sorting.correct(self.answers)
        return sorting

    def audit(self, sorting: Sorting) -> audit.Audit:
        return audit.draw(sorting, self.answers)

    def answer(self, sorting: Sorting, answers: Mapping[AnyPath, str] | StrPath) -> None:
        """The true classes of pictures in the audit's sample, or the table that holds them."""
        if isinstance(answers, Mapping):
            given = dict(
                zip(self._contents.pictures_at(list(answers)), answers.values(), strict=True)
            )
        else:
            given = self.audit(sorting).read(answers, self.classes)
        spelled = zip(given, self._spelled(given.values()), strict=True)
        self._append("audited", [pair for pair in spelled if pair not in self.answers.items()])
        sorting.correct(self.answers)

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

    def _append(self, kind: LabelKind, labels: Iterable[tuple[int, str | None]]) -> None:
        if given := dict(labels):
            names = iter(self._spelled(name for name in given.values() if name is not None))
            new = [
                Label(0, kind, key, "" if name is None else next(names))
                for key, name in given.items()
            ]
            self._read(self._store.append(self._info, new))

    def _read(self, log: list[Label]) -> None:
        """An audit's answers must not teach the sort that they check."""
        kin = self._contents.library.lineage.kin([one.picture for one in log])
        last = max((one.step for one in log if one.kind != "audited"), default=0)
        taught: dict[int, str] = {}
        answers: dict[int, str] = {}
        for step, _, picture, label in log:
            (answers if step > last else taught).update(
                dict.fromkeys(kin.get(picture, [picture]), label)
            )
        self.labels = {picture: label for picture, label in taught.items() if label}
        self.answers, self._log = answers, log

    def _teacher(self) -> Teacher:
        home = (
            self._contents
            if self.is_at_home
            else Contents(self._info.folder, self._contents.library)
        )
        space = home.space(Lens()) if home.library.catalog.counts(home.folder)[1] else None
        if not space or (locate(space.pictures, list(self.labels)) < 0).any():
            space = home.space(Lens(home=home.folder))  # with the pictures that have left it
        state = space, self.labels, self.classes
        if not self._taught or self._taught[0] != state:
            self._taught = state, Teacher(*state)
        return self._taught[1]

    def _spelled(self, names: Iterable[str]) -> list[str]:
        known = {sources.folded(name): name for name in (*self.answers.values(), *self.classes)}
        spelled = [
            known.setdefault(sources.folded(name), name) for name in map(sources.class_name, names)
        ]
        if len(known) > MOST_CLASSES:
            raise InputError(
                f"That makes {len(known):,} classes, and picsift sorts into {MOST_CLASSES:,}. "
                "Check the labels."
            )
        return spelled

    def settle_here(self) -> None:
        """Raise unless it may take labels here. It follows a folder that has moved, or grown."""
        if not self.is_at_home and self._info.folder.exists():
            raise InputError(
                f"The sorter '{self.name}' takes its labels in {self._info.folder}. Label there, "
                "or give this folder's sorter another name."
            )
        self._info = self._info._replace(folder=self._contents.folder)


def _usual_name(folder: Path, known: Mapping[str, SorterInfo]) -> str:
    """The folder's own, unless another folder's sorter has that."""
    for name in numbered(" ".join(printable(folder.name).split())[:100] or "sorter"):
        if name not in known or known[name].folder == folder or not known[name].folder.exists():
            break
    return name
