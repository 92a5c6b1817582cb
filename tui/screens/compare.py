"""Two pictures, one key for how alike they are, and a chart of what that teaches."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size

from picsift.engine.comparing import Comparison
from picsift.engine.ranking import Hit
from picsift.engine.session import Session
from picsift.tui.screens.gallery import TOO_SOON, Gallery
from picsift.tui.widgets.chart import Chart
from picsift.tui.widgets.frame import Frame
from picsift.tui.widgets.layout import Layout
from picsift.tui.workbench import Workbench
from picsift.wording import plural

QUESTION = "How alike are they? 1 not at all, to 5 very. The shaded bars are unsure."
LEVELS = "How alike: 1 not at all, to 5 very"
PAIRS_TO_TELL = 30  # on fewer, the agreement is mostly chance


class CompareScreen(Gallery, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"{n}", f"judge({n})", word, id=f"level.{n}", show=bool(word), tooltip=LEVELS)
            for n, word in enumerate(["Unlike", "", "", "", "Alike"], 1)
        ),
        Binding("enter", "skip", "Skip", id="skip", tooltip="Skip this pair"),
        Binding("u", "undo", "Undo", id="undo", tooltip="Undo the last judgement"),
        Binding("escape,p", "dismiss", "Back", id="back", tooltip="Search by these weights"),
    ]
    INTRODUCTION = (
        "Say how alike each pair is in the way that matters to you. picsift learns which features "
        "carry that. Nothing needs saving."
    )

    def __init__(self, bench: Workbench, session: Session, comparison: Comparison) -> None:
        super().__init__(bench, session)
        self._comparison = comparison
        self.chart = Chart()

    def compose(self) -> ComposeResult:
        for widget in super().compose():
            yield from [widget, self.chart] if widget is self.grid else [widget]

    def arrangement(self, area: Size) -> Layout:
        return Layout(area, self.bench.terminal.cell, columns=2, rows=1)

    def frame(self, hit: Hit, index: int) -> Frame:
        return Frame(self.label(hit, index), None, False)

    def on_mount(self) -> None:
        self.grid.placeholder = "Choosing a pair…"
        self.call_after_refresh(self.perform, self._next_pair, turns=True)

    async def take_stock(self) -> None:
        report = await to_thread(self._comparison.report)
        self.chart.features, standing = report.features, plural(report.pairs, "pair")
        if report.agreement is not None and report.pairs >= PAIRS_TO_TELL:
            equal = report.agreement_of_equal_weights
            standing += f" · agreement {report.agreement:.2f}, untaught {equal:.2f}"
        self.heading.show(f"{self.bench.collection.folder.name} · weights {report.name}", standing)
        self.messages.hint(QUESTION)

    def action_judge(self, level: int) -> None:
        paths = [hit.path for hit in self.grid.hits]

        async def work() -> None:
            await to_thread(self._comparison.judge, paths[0], paths[1], level)
            await self._next_pair()

        if len(paths) == 2:
            self._turn(work)

    def action_skip(self) -> None:
        self._turn(self._next_pair)

    def action_undo(self) -> None:
        async def work() -> None:
            if (pair := await to_thread(self._comparison.undo)) is None:
                self.messages.say("There is nothing to undo.")
            else:
                await (self.grid.show(pair) if len(pair) == 2 else self._next_pair())

        self.perform(work, turns=True)

    def _turn(self, work: Callable[[], Awaitable[None]]) -> None:
        if self.is_turning:
            self.messages.say(TOO_SOON)
        else:
            self.messages.clear_news()
            self.perform(work, turns=True)

    async def _next_pair(self) -> None:
        await self.grid.show(await to_thread(self._comparison.next_pair))
        self.grid.placeholder = "There are no more pairs to judge. Press Esc."
