"""Sorting a folder that is not indexed, describing each picture only as well as it takes."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine import available
from picsift.engine.arrays import Doubles, Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.features import GLANCE, RECIPES
from picsift.engine.features.models import GLANCE_PASS, PICTURE_MODEL, Model
from picsift.engine.indexing import scan
from picsift.engine.indexing.backlog import Backlog
from picsift.engine.indexing.indexer import Indexer
from picsift.engine.indexing.workers import NO_MODEL, Workers
from picsift.engine.learning.blend import Blend
from picsift.engine.learning.pupil import Pupil
from picsift.engine.learning.thresholds import Problem, Trial, fumera, lowest, swarm
from picsift.engine.learning.transduction import Guesses
from picsift.engine.parallel import stretches
from picsift.engine.progress import Listener
from picsift.engine.row_cache import ROWS_AT_ONCE
from picsift.engine.sorting.outcome import StageShare, least_confidence, threshold
from picsift.engine.sorting.teacher import Teacher
from picsift.engine.weights import ENOUGH, WITH_MODEL, WITHOUT_MODEL
from picsift.errors import ModelUnavailable, UnreadablePicture

TIMED_FILES = 5
PATHS_AT_ONCE = 50_000
PERSON = 20  # what an unsure picture costs, in runs of the last stage
WORTHWHILE, FEW_SURE = 0.9, 0.25
SAMPLE_A_CLASS = 100  # with fewer, a threshold for each class would fit them by heart


class Step(NamedTuple):
    name: str
    models: Sequence[Model]
    weights: Mapping[str, float]

    @property
    def recipes(self) -> dict[str, str]:
        return {name: (RECIPES | GLANCE)[name] for name in self.weights}


AT_A_GLANCE = {f"{n}_glance" if f"{n}_glance" in GLANCE else n: w for n, w in WITH_MODEL.items()}
STEPS = (
    Step("built-in features", [], WITHOUT_MODEL),
    Step("the model at low resolution", [GLANCE_PASS], AT_A_GLANCE),
    Step("the model", [PICTURE_MODEL], WITH_MODEL),
)


class Plan(NamedTuple):
    steps: Integers
    thresholds: Doubles
    seconds: Doubles
    """For a picture that each step settles; NaN if there was nothing to choose."""


class Cascade:
    def __init__(
        self, contents: Contents, teacher: Teacher, jobs: int | None, listener: Listener
    ) -> None:
        self._folder, self._library = contents.folder, contents.library
        self._teacher, self._jobs = teacher, jobs
        self._indexer = Indexer(self._folder, self._library, listener)
        self._sample = teacher.space.pictures[teacher.rows[teacher.sample]]
        self._truth = teacher.guesses.at(teacher.sample)
        self._judges: dict[int, tuple[Blend, Pupil]] = {}
        self._last = len(STEPS) - 1 if self._sample_has(STEPS[-1]) else 0
        self._listener = listener

    @cached_property
    def _graph(self) -> Path:
        try:
            return PICTURE_MODEL.obtain(self._listener)
        except ModelUnavailable as error:
            raise ModelUnavailable(
                f"{error} This sorter needs it: see `picsift models`."
            ) from error

    def run(
        self, max_error: float, *, thorough: bool
    ) -> tuple[Integers, Guesses, NDArray[np.bool_], list[StageShare]]:
        """The pictures, their guesses, whether each was accepted, and the stages' shares."""
        paths = self._indexer.look(self._jobs)
        paths.update(self._indexer.lacking(STEPS[self._last].recipes))
        plan = self._kept_plan(paths, max_error, thorough)
        self._describe(STEPS[plan.steps[0]], paths)
        catalog = self._library.catalog
        pictures = catalog.pictures(self._folder)
        classes, confidence = np.zeros(len(pictures), np.int64), np.zeros(len(pictures), np.float32)
        settled = np.full(len(pictures), -1)
        for number, bars in zip(plan.steps.tolist(), plan.thresholds, strict=True):
            rows, step = np.flatnonzero(settled < 0), STEPS[number]
            blend, pupil = self._judge(number)
            lacking = self._lacking(step, self._folder, pictures[rows])
            self._describe(step, Backlog(self._folder, lacking))
            for batch in catalog.batches(step.recipes.values(), pictures[rows], ROWS_AT_ONCE):
                some = locate(pictures, batch.pictures)
                features = available.read(self._library, step.recipes, batch)
                classes[some], confidence[some] = pupil(blend(features))
            settled[rows[confidence[rows] >= bars[classes[rows] % len(bars)]]] = number
        shares = [
            StageShare(
                STEPS[n].name,
                None if np.isnan(cost) else 1000 * cost,
                float((settled == n).sum() / max(len(settled), 1)),
            )
            for n, cost in zip(plan.steps.tolist(), plan.seconds.tolist(), strict=True)
        ]
        return pictures, Guesses(classes, confidence), settled >= 0, shares

    def _kept_plan(self, paths: Backlog, max_error: float, thorough: bool) -> Plan:
        """Timings vary, and an audit needs the same sort again."""
        key = np.concatenate([[max_error, thorough, self._last], self._sample, *self._truth])
        kept = self._library.matrices.read(self._folder, "plan")
        if np.array_equal(kept.pop("key", key[:0]), key):
            return Plan(**kept)
        plan = self._plan(Backlog(self._folder) if thorough else paths, max_error)
        self._library.matrices.write(self._folder, "plan", plan._asdict() | {"key": key})
        return plan

    def _plan(self, paths: Backlog, max_error: float) -> Plan:
        last = self._trial([self._last])
        bar = threshold(last.confidence[0].astype(np.float32), max_error)
        alone = Plan(np.array([self._last]), np.array([[bar]]), np.array([np.nan]))
        is_sure = last.confidence[0] >= bar
        has_choice = self._last and is_sure.mean() >= FEW_SURE and paths
        if not (has_choice and (times := self._times(paths))):
            return alone
        error = min(last.wrong[0, is_sure].mean(), max_error)  # no more than the last alone
        first = self._trial([0])
        left = np.mean(first.confidence[0] < lowest(first.confidence[0], first.wrong[0], error))
        glance, whole = times[1, False], times[self._last, True]
        at_best = len(paths) * ((left - 1 + is_sure.mean()) * whole - left * glance)
        if at_best > 5 * len(self._sample) * glance:  # it must well repay its own teaching
            lacking = self._lacking(STEPS[1], Path("/"), self._sample)
            readable = (path for path in lacking if os.access(path, os.R_OK))
            self._describe(STEPS[1], Backlog(self._folder, readable))
        cheap = [number for number in range(self._last) if self._sample_has(STEPS[number])]
        rng, offers = np.random.default_rng(0), []
        for steps in ([*some, self._last] for n in (1, 2) for some in combinations(cheap, n)):
            costs = np.cumsum([times[number, number == steps[0]] for number in steps])
            problem = Problem(
                self._trial(steps), error, np.append(costs, costs[-1] + PERSON * whole)
            )
            offers.append((problem.loss(fumera(problem, rng)), steps, problem))
        _, steps, problem = min(offers, key=lambda offer: offer[0])
        bars = np.maximum(swarm(problem, rng), least_confidence(max_error))
        if problem.costs[:-1][problem.trial.route(bars)].mean() > WORTHWHILE * whole:
            return alone._replace(seconds=np.array([whole]))
        return Plan(np.array(steps), bars, problem.costs[:-1])

    def _trial(self, steps: list[int]) -> Trial:
        """The teacher's guesses stand in for the truth, each with its chance of being wrong."""
        predicted, confidence = map(
            np.array, zip(*(self._judge(n)[1].held_out for n in steps), strict=True)
        )
        wrong = np.where(predicted == self._truth.classes, 1.0 - self._truth.confidence, 1)
        classes = int(self._truth.classes.max()) + 1
        classes = classes if len(self._sample) >= SAMPLE_A_CLASS * classes else 1
        return Trial(predicted % classes, confidence.astype(float), wrong.astype(float), classes)

    def _times(self, paths: Backlog) -> dict[tuple[int, bool], float]:
        """Seconds a file, for each step and whether it is first, and adds the built-in features."""
        graphs = {model.module: self._graph for step in STEPS for model in step.models}
        modules = [[model.module for model in step.models] for step in STEPS]
        requests = {(number, True): [NO_MODEL, *some] for number, some in enumerate(modules)}
        requests |= {(number, False): some for number, some in enumerate(modules) if some}
        times = []
        with Workers(1, graphs) as workers:
            for raw in islice(paths, TIMED_FILES):
                with suppress(OSError, UnreadablePicture):
                    path, marks = Path(os.fsdecode(raw)), [time.perf_counter()]
                    for describers in requests.values():
                        scan.identify(path)
                        workers.describe(path, describers)
                        marks.append(time.perf_counter())
                    times.append([end - start for start, end in pairwise(marks)])
        return dict(zip(requests, np.median(times, axis=0), strict=True)) if len(times) > 2 else {}

    def _judge(self, number: int) -> tuple[Blend, Pupil]:
        if number not in self._judges:
            features = available.read(self._library, STEPS[number].recipes, self._sample)
            blend = Blend.fit(features, STEPS[number].weights)
            self._judges[number] = blend, Pupil(blend(features), self._truth)
        return self._judges[number]

    def _sample_has(self, step: Step) -> bool:
        described = self._library.catalog.described(step.recipes.values())
        return bool(np.isin(self._sample, described).mean() >= ENOUGH)

    def _lacking(self, step: Step, folder: Path, pictures: Integers) -> Iterator[bytes]:
        catalog = self._library.catalog
        lacking = np.setdiff1d(pictures, catalog.described(step.recipes.values()))
        for some in stretches(len(lacking), PATHS_AT_ONCE):
            yield from (paths[0] for paths in catalog.paths(folder, lacking[some]).values())

    def _describe(self, step: Step, paths: Backlog) -> None:
        graphs = [(model, self._graph) for model in step.models if paths]
        self._indexer.describe(
            paths, graphs, self._jobs, f"Sorting by {step.name}", with_thumbnails=False
        )
