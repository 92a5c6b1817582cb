"""The first screen of a sort: label what picsift suggests, and go on from there."""

from asyncio import to_thread
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.checks import share
from picsift.engine.ranking import Hit
from picsift.engine.sorting.audit import statement
from picsift.engine.sorting.outcome import Sorting
from picsift.errors import InputError, TargetExists
from picsift.tui.screens.prompt import Prompt
from picsift.tui.screens.sort.checking import AuditScreen, ReviewScreen
from picsift.tui.screens.sort.labelling import Desk, Labelling
from picsift.tui.screens.sort.overview import Overview
from picsift.wording import plural

FIRST_HINT = "Press n to name this picture's class. From then on, its key is enough."
HINT = "Label these, then Enter for more. r shows how the sort stands."
TOO_FEW = "Label pictures of at least two classes first."


class SortScreen(Labelling):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "next", "Next", id="next", tooltip="Learn, and suggest more"),
        Binding("r", "review", "Review", id="review", tooltip="Counts, error, and each class"),
        Binding("t", "audit", "Audit", id="audit", tooltip="Check a sample, for a bound"),
        Binding("e", "export", "Export", id="export", tooltip="Export a table, or folders"),
        Binding("m", "max_error", "Set the error to allow", id="error", show=False),
        Binding("c", "classes", "Name several classes", id="classes", show=False),
        Binding("w", "rename", "Rename or merge this picture's class", id="rename", show=False),
        Binding("i", "import_table", "Import labels from a table", id="table", show=False),
        Binding("f", "import_folders", "Import the subfolders' names", id="folders", show=False),
        Binding("g", "import_sessions", "Import searches as classes", id="searches", show=False),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._offered: list[Hit] = []

    async def load(self) -> None:
        await to_thread(self.desk.learn)
        count = self.grid.arrangement.capacity
        hits = await to_thread(self.sorter.suggest, count, but=self._offered)
        self._offered += hits
        await self.grid.show(hits)
        self.grid.placeholder = "There is nothing more to suggest. Press r to review."

    def standing(self) -> str:
        text = f"{len(self.sorter.labels):,} labelled"
        if sorting := self.desk.sorting:
            totals = sorting.totals()
            text += f" · {totals['accepted']:,} accepted · {totals['unsure']:,} unsure"
        return text

    async def take_stock(self) -> None:
        await super().take_stock()
        self.messages.hint(HINT if self.sorter.classes else FIRST_HINT)

    def action_next(self) -> None:
        if self.grid.on_screen.stop < len(self.grid.source):
            self.go_to(self.grid.on_screen.stop)
        elif self.is_ready:
            self.messages.clear_news()
            self.perform(self.load, turns=True)

    def action_review(self) -> None:
        def show(sorting: Sorting) -> None:
            def review(number: int | None) -> None:
                if number is not None:
                    name = [*sorting.classes, None][number]
                    self.app.push_screen(ReviewScreen(self.desk, sorting, name), self._learn_again)

            self.app.push_screen(
                Overview(sorting, statement(sorting, self.sorter.audit(sorting))), review
            )

        self._with_sorting(show)

    def action_audit(self) -> None:
        def show(sorting: Sorting) -> None:
            if len(sorting.accepted):
                self.app.push_screen(AuditScreen(self.desk, sorting), self._learn_again)
            else:
                self.messages.say("Nothing is accepted yet, so there is nothing to check.")

        self._with_sorting(show)

    def action_export(self) -> None:
        def ask(sorting: Sorting) -> None:
            def export(target: str) -> str:
                try:
                    place, files = self.sorter.export(sorting, target, progress=prompt.report)
                except TargetExists as error:
                    raise InputError(f"{target} is there already. Choose another name.") from error
                return f"Wrote {plural(files, 'file')} to {place}."

            home = "~/" if Path.cwd().is_relative_to(self.bench.collection.folder) else ""
            question = "End it in .csv for a table, or in / for a folder of copies for each class."
            prompt = Prompt("Export", question, f"{home}sorted.csv", export)
            self.app.push_screen(prompt, lambda news: self.messages.say(news or ""))

        self._with_sorting(ask)

    def action_max_error(self) -> None:
        def accept(text: str) -> str:
            try:
                percent = float(text.rstrip("% ").replace(",", "."))
                self.desk.max_error = share("The error", percent / 100)
            except ValueError as error:
                raise InputError("Give a percentage above 0 and below 100, such as 5.") from error
            return ""

        question = "What percentage of the accepted pictures may be wrong?"
        self._ask("Error", question, f"{100 * self.desk.max_error:g}", accept)

    def action_classes(self) -> None:
        def accept(text: str) -> str:
            return f"Named {', '.join(self.sorter.add_classes(*_listed(text)))}."

        self._ask("Classes", "Name them, with commas between.", "", accept)

    def action_rename(self) -> None:
        if (hit := self.grid.current) and (old := self.known(hit) or self.guess(hit)):

            def accept(new: str) -> str:
                self.sorter.rename_class(old, new)
                return ""

            self._ask(
                "Rename", f"What shall '{old}' be? Another class's name merges them.", old, accept
            )

    def action_import_table(self) -> None:
        self._import("Which table has the columns path and label?", "", self.sorter.load)

    def action_import_folders(self) -> None:
        def accept(answer: str) -> list[str]:
            is_agreed = answer.lower() in ("y", "yes")
            return self.sorter.load(subfolders=True) if is_agreed else ["Nothing was imported."]

        self._import("Label every picture by the name of its subfolder?", "yes", accept)

    def action_import_sessions(self) -> None:
        question = "Which searches? Put commas between. Each one's yes pictures take its name."
        self._import(question, "", lambda text: self.sorter.load(sessions=_listed(text)))

    def _import(self, question: str, suggestion: str, load: Callable[[str], list[str]]) -> None:
        self._ask("Import", question, suggestion, lambda text: " ".join(load(text)) or "Imported.")

    def _ask(
        self, title: str, question: str, suggestion: str, accept: Callable[[str], str]
    ) -> None:
        def answered(news: str | None) -> None:
            if news is not None:
                self.messages.say(news)
                self._learn_again()

        if self.is_ready:
            self.app.push_screen(Prompt(title, question, suggestion, accept), answered)

    def _learn_again(self, _: object = None) -> None:
        async def work() -> None:
            await to_thread(self.desk.learn)

        self.perform(work)

    def _with_sorting(self, then: Callable[[Sorting], None]) -> None:
        async def work() -> None:
            if not (sorting := await to_thread(self.desk.learn)):
                self.messages.say(TOO_FEW)
            elif self.is_active:
                then(sorting)

        self.perform(work, opens=True)


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
