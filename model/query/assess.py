"""The filter and score stages, the same for points and for targets."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Ints
from ..declare.errors import located, quoted
from .dynamic import bound, why_off
from .points import Points
from .scoring import comparable, total_of
from .situation import Situation
from .tests import PointTest
from .trace import SURVIVED, Measured, Ranked

# With fewer points, handing tests to other threads costs more than it saves.
WORTH_THREADS = 3000


@dataclass
class Measurements:
    tests: list[Measured] = field(default_factory=list)
    off: dict[int, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def measure(
    tests: Sequence[PointTest], points: Points, fates: Ints, situation: Situation, params: Mapping[str, float]
) -> Measurements:
    """Measure every test at every point that is still in, so that no test's work depends on another's filter."""
    found, alive = Measurements(), np.flatnonzero(fates == SURVIVED)
    candidates, jobs = points.take(alive), []
    for index, test in enumerate(tests):
        if reason := why_off(test.enabled, test.when, situation):
            found.off[index] = reason
            continue
        with located("tests", index):
            test = bound(test, situation, params)
            empty = [name for name in test.contexts() if not len(situation.members(name))]
        if empty and test.if_empty == "skip":
            found.off[index] = f"skipped: {empty[0]} is empty"
            found.warnings.append(f"test {quoted(test.id)} was skipped: the context {quoted(empty[0])} is empty")
        else:
            jobs.append((index, test, not empty and len(alive) > 0))

    def run(job: tuple[int, PointTest, bool]) -> Measured:
        index, test, possible = job
        started, values = time.perf_counter(), np.full(len(points), np.nan)
        if possible:
            with located("tests", index):
                values[alive] = test.values(situation, candidates)
        return Measured(index, test, values, test.passes(values), time.perf_counter() - started)

    together = situation.executor if len(alive) >= WORTH_THREADS and len(jobs) > 1 else None
    found.tests = list(together.map(run, jobs) if together else map(run, jobs))
    return found


def rank(tests: Sequence[Measured], fates: Ints, method: str) -> Ranked:
    """Apply the filters to the points that are still in, then score the survivors."""
    fates = fates.copy()
    for place, measured in enumerate(tests):
        fates[(fates == SURVIVED) & ~measured.passed] = place
    survivors = np.flatnonzero(fates == SURVIVED)
    scored = tuple(_scored(measured, survivors) for measured in tests)
    # Adding in the order of the ids keeps the order of the tests from changing even the last digit.
    scores = [one.scores[survivors] for one in sorted(scored, key=lambda one: one.test.id) if one.scores is not None]
    totals = np.full(len(fates), np.nan)
    totals[survivors] = total_of(scores, method, len(survivors))
    return Ranked(scored, fates, totals, best_first(totals, survivors), method)


def best_first(totals: Floats, survivors: Ints) -> Ints:
    keys = -comparable(totals[survivors])
    order = np.argsort(keys)  # several times quicker than a stable sort; ties are put back in order below
    ties = np.cumsum(np.diff(keys[order], prepend=keys[order[:1]]) > 0)
    return np.sort(ties * len(totals) + survivors[order]) - ties * len(totals)


def _scored(measured: Measured, survivors: Ints) -> Measured:
    if measured.test.score is None:
        return measured
    values = measured.values[survivors]
    low, high = measured.test.fixed_range() or extent(values)
    curved = np.full(len(measured.values), np.nan)
    curved[survivors] = measured.test.score.curved(values, low, high)
    return replace(measured, range=(low, high), curved=curved)


def extent(values: Floats) -> tuple[float, float]:
    """The lowest and highest finite value."""
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
