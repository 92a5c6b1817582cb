"""A sorter's classes and labels, as they are stored."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from picsift.engine.contents import AnyPath, Contents, StrPath
from picsift.engine.sorting import sources
from picsift.engine.sorting.sources import class_name, folded
from picsift.errors import InputError
from picsift.store.names import numbered, valid_name
from picsift.store.sorters import Label, LabelKind, SorterInfo
from picsift.wording import plural, printable

MOST_CLASSES = 1000


class Labels:
    """Every change is stored before its method returns."""

    def __init__(self, contents: Contents, name: str | None) -> None:
        self._contents, self._store = contents, contents.library.sorters
        known = {info.name: info for info in self._store.all()}
        self.name = self._usual_name(known) if name is None else valid_name(name)
        self._info = known.get(self.name, SorterInfo(self.name, contents.folder, []))
        self._read(self._store.labels(self.name))

    @property
    def is_at_home(self) -> bool:
        """Whether it was taught in this folder, or in a part of it."""
        return self._info.folder.is_relative_to(self._contents.folder)

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys([*self._info.classes, *sorted(set(self.labels.values()))]))

    def lone_classes(self) -> list[str]:
        return sorted(name for name, count in Counter(self.labels.values()).items() if count == 1)

    def add_classes(self, *names: str) -> list[str]:
        """Returns each as it is spelled here: letter case makes no other class."""
        spelled = self._spelled(names)
        self._keep(classes=[*self.classes, *spelled])
        return spelled

    def rename_class(self, old: str, new: str) -> None:
        """Into one that is there already, it merges them."""
        if old not in self.classes:
            raise InputError(f"There is no class '{old}'. There are: {', '.join(self.classes)}.")
        new = class_name(new) if folded(new) == folded(old) else self._spelled([new])[0]
        names = dict.fromkeys(new if name == old else name for name in self.classes)
        self._info = self._info._replace(classes=list(names))
        self._read(self._store.relabel(self._info, old, new))

    def label(self, labels: Mapping[AnyPath, str | None]) -> None:
        """None takes a label back. From here on, the answers of earlier audits teach too."""
        self.settle_here()
        pictures = self._contents.pictures_at(list(labels))
        self._append("given", dict(zip(pictures, labels.values(), strict=True)))

    def load(
        self,
        table: StrPath | None = None,
        *,
        subfolders: bool = False,
        sessions: str | Sequence[str] = (),
    ) -> list[str]:
        """Import labels, in place of the last import's. Returns remarks on what was left out."""
        self.settle_here()
        contents, before = self._contents, set(self.labels.values())
        found = [
            sources.from_sessions(contents, [sessions] if isinstance(sessions, str) else sessions)
        ]
        found += [sources.from_table(contents, table)] if table else []
        found += [sources.from_subfolders(contents)] if subfolders else []
        every = [pair for some in found for pair in some.labels]
        names = self._spelled(label for _, label in every)
        labels, remarks = sources.settled(
            contents, zip((key for key, _ in every), names, strict=True)
        )
        remarks += [remark for some in found for remark in some.remarks]
        if not labels:
            raise InputError(" ".join([f"{table or 'That'} gives no picture a label.", *remarks]))
        earlier = {one.picture: one.label for one in self._log if one.kind == "imported"}
        if earlier != dict(labels):
            self._append("imported", dict(labels))
            emptied = before - set(self.labels.values())
            self._keep(classes=[name for name in self._info.classes if name not in emptied])
        if dropped := len(earlier.keys() - dict(labels).keys()):
            remarks.append(f"These take the place of the last import, which had {dropped:,} more.")
        if own := sum(self.labels.get(picture) != label for picture, label in labels):
            remarks.append(f"Kept your own {plural(own, 'label')}, where the import differs.")
        return remarks

    def undo(self) -> bool:
        """Take back the last labels or answers, unless they were imported."""
        if can_undo := bool(self._log) and self._log[-1].kind != "imported":
            self._read(self._store.retract(self.name, self._log[-1].step))
        return can_undo

    def settle_here(self) -> None:
        """Raise unless it may take labels here. It follows a folder that has moved, or grown."""
        if not (self.is_at_home or self._has_moved_here(self._info)):
            raise InputError(
                f"The sorter '{self.name}' takes its labels in {self._info.folder}. Label there, "
                "or give this folder's sorter another name."
            )
        if self._info.folder != self._contents.folder:
            self._info = self._info._replace(folder=self._contents.folder)
            self._keep(classes=self._info.classes)

    def _usual_name(self, known: Mapping[str, SorterInfo]) -> str:
        """The folder's own, unless another folder's sorter has that."""
        folder = self._contents.folder
        for name in numbered(" ".join(printable(folder.name).split())[:100] or "sorter"):
            other = known.get(name)
            if not other or other.folder == folder or self._has_moved_here(other):
                break
        return name

    def _has_moved_here(self, info: SorterInfo) -> bool:
        """A folder that is gone may only be unmounted, so its pictures must be here."""
        if info.folder.exists():
            return False
        pictures = {one.picture for one in self._store.labels(info.name)}
        return 2 * len(self._contents.paths(pictures)) >= len(pictures)

    def _keep(self, classes: Iterable[str]) -> None:
        self._info = self._info._replace(classes=list(dict.fromkeys(classes)))
        self._store.append(self._info, [])

    def _append(self, kind: LabelKind, labels: Mapping[int, str | None]) -> None:
        names = iter(self._spelled(name for name in labels.values() if name is not None))
        if new := [
            Label(0, kind, key, "" if n is None else next(names)) for key, n in labels.items()
        ]:
            self._read(self._store.append(self._info, new))

    def _read(self, log: list[Label]) -> None:
        """An audit's answers must not teach the sort that they check, and no import overrules
        what a person said of one picture.
        """
        kin = self._contents.library.lineage.kin([one.picture for one in log])
        last = max((one.step for one in log if one.kind != "audited"), default=0)
        taught: dict[int, str] = {}
        self.answers: dict[int, str] = {}
        for step, _, picture, label in sorted(log, key=lambda one: one.kind != "imported"):
            versions = dict.fromkeys(kin.get(picture, [picture]), label)
            (self.answers if step > last else taught).update(versions)
        self.labels, self._log = {key: label for key, label in taught.items() if label}, log

    def _spelled(self, names: Iterable[str]) -> list[str]:
        known = {folded(name): name for name in (*self.answers.values(), *self.classes)}
        spelled = [known.setdefault(folded(name), name) for name in map(class_name, names)]
        if len(known) > MOST_CLASSES:
            raise InputError(
                f"That makes {len(known):,} classes, and picsift sorts into {MOST_CLASSES:,}. "
                "Check the labels."
            )
        return spelled
