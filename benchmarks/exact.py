"""The best per-class thresholds for one stage, as a multiple-choice knapsack."""

import numpy as np

from picsift.engine.arrays import Doubles
from picsift.engine.learning.thresholds import Problem


def exact(problem: Problem, _: np.random.Generator) -> Doubles:
    """By dynamic programming: for each count of errors, the most that can be accepted."""
    trial, limit = problem.trial, problem.max_error * problem.trial.wrong.size
    best: dict[int, tuple[int, list[float]]] = {0: (0, [])}
    for label, ladder in enumerate(rungs[::-1] for rungs in problem.ladders):
        own = trial.predicted == label
        accepts = trial.confidence[own] >= ladder[:, None]
        errors, counts = (accepts @ trial.wrong[own]).astype(int), accepts.sum(axis=1)
        earlier, best = best, {}
        for rung in np.unique(errors, return_index=True)[1]:
            for spent, (accepted, bars) in earlier.items():
                total = spent + errors[rung]
                offer = (accepted + counts[rung], [*bars, ladder[rung]])
                if total <= limit:
                    best[total] = max(best.get(total, offer), offer)
    return np.array(
        [max(one for spent, one in best.items() if spent <= problem.max_error * one[0])[1]]
    )
