"""The filter and score stages, the same for points and for targets."""

import time
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, spread
from ..declare.errors import InputError, located, quoted
from ..steps import Steps, finish
from ..world.entities import Group
from .dynamic import bound, why_off
from .points import Points
from .scoring import total_of
from .situation import Situation
from .stage_cache import builds_on_a_query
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
    tests: Sequence[PointTest],
    points: Points,
    fates: Ints,
    situation: Situation,
    params: Mapping[str, float],
    known_as: Hashable = None,
) -> Measurements:
    return finish(measuring(tests, points, fates, situation, params, known_as))


def measuring(
    tests: Sequence[PointTest],
    points: Points,
    fates: Ints,
    situation: Situation,
    params: Mapping[str, float],
    known_as: Hashable = None,
    kept: dict[str, Floats] | None = None,
) -> Steps[Measurements]:
    """Measure every test at every point that is still in, so that no test's work depends on another's filter.

    `known_as` names the points, for the situation to recall their values by. `kept` has the values that were last
    measured at these points, and is left with the present ones.
    """
    found, alive = Measurements(), (fates == SURVIVED).nonzero()[0]
    jobs: list[tuple[int, PointTest, bool]] = []
    for index, test in enumerate(tests):
        if reason := why_off(test.enabled, test.when, situation):
            found.off[index] = reason
            continue
        with located("tests", index):
            test = bound(test, situation, params)
            if situation.slicer:
                yield from situation.slicer.prepare(test, situation)
            empty = [name for name in test.contexts() if situation.is_empty(name)]
        if empty and test.if_empty == "skip":
            found.off[index] = f"skipped: {empty[0]} is empty"
            found.warnings.append(f"test {quoted(test.id)} was skipped: the context {quoted(empty[0])} is empty")
        else:
            jobs.append((index, test, not empty and len(alive) > 0))

    known = kept or {}
    fresh = [job for job in jobs if not known or job[1].measuring() not in known]
    candidates = points.take(alive) if fresh and len(alive) < len(points) else points

    def run(job: tuple[int, PointTest, bool]) -> Steps[Measured]:
        index, test, possible = job
        started = time.perf_counter()
        with located("tests", index):
            if not possible:
                values = np.full(len(alive), np.nan)
            elif known and test.measuring() in known:
                values = known[test.measuring()]
            elif situation.slicer:
                values = yield from situation.slicer.values(test, situation, candidates)
            elif known_as is None:
                values = test.values(situation, candidates)
            else:
                values = situation.recall(
                    _name_of(test, known_as, situation), lambda: test.values(situation, candidates)
                )
        values = spread(values, alive, len(points))
        return Measured(index, test, values, test.passes(values), time.perf_counter() - started)

    if situation.executor and len(alive) >= WORTH_THREADS and len(fresh) > 1:
        found.tests = _side_by_side([run(job) for job in jobs], situation.executor)
    else:
        for job in jobs:
            found.tests.append((yield from run(job)))
    if kept is not None and situation.stage_cache:
        kept.clear()
        lasting = [one for one in found.tests if not builds_on_a_query(one.test, situation.contexts)]
        kept.update({one.test.measuring(): one.values for one in lasting})
    return found


def _side_by_side(jobs: list[Steps[Measured]], executor: Executor) -> list[Measured]:
    """This thread does the first job, and any that no other has started. Of several faults the first is raised."""
    futures: list[Future[Measured]] = [Future(), *(executor.submit(finish, job) for job in jobs[1:])]
    for place, job in enumerate(jobs):
        if futures[place].cancel():
            futures[place] = Future()
            try:
                futures[place].set_result(finish(job))
            except InputError as error:
                futures[place].set_exception(error)
    return [future.result() for future in futures]


def _name_of(test: PointTest, points: Hashable, situation: Situation) -> Hashable:
    """Most tests measure the same whoever the target is."""
    indirect = any(not isinstance(situation.contexts.get(name), Group | None) for name in test.contexts())
    target = situation.target and situation.target.id if indirect or "target" in test.contexts() else None
    return points, test.measuring(), target


def rank(tests: Sequence[Measured], fates: Ints, method: str) -> Ranked:
    """Apply the filters to the points that are still in, then score the survivors."""
    fates, alive = fates.copy(), fates == SURVIVED
    for place, measured in enumerate(tests):
        fates[alive > measured.passed] = place
        alive &= measured.passed
    survivors, scored, scores = alive.nonzero()[0], list(tests), {}
    for place, one in enumerate(tests):
        if (score := one.test.score) is not None:
            values = one.values.take(survivors)
            span = one.test.fixed_range() or extent(values)
            curved = score.curved(values, *span)
            scores[one.test.id] = score.weight * curved
            scored[place] = Measured(
                one.index, one.test, one.values, one.passed, one.seconds, span, (survivors, curved)
            )
    # Adding in the order of the ids keeps the order of the tests from changing even the last digit.
    totals = total_of([scores[name] for name in sorted(scores)], method, len(survivors))
    return Ranked(tuple(scored), fates, spread(totals, survivors, len(fates)), method, survivors)


def extent(values: Floats) -> tuple[float, float]:
    """The lowest and highest finite value."""
    finite = values if (is_finite := np.isfinite(values)).all() else values[is_finite]
    return (float(finite[finite.argmin()]), float(finite[finite.argmax()])) if len(finite) else (0.0, 0.0)
