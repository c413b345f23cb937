"""Running a query: each option in turn, through the five stages. It can be paused at each `yield`."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import EPSILON, Floats, Ints, repeats
from ..declare.errors import InputError, located, quoted, raise_first, unknown
from ..declare.hints import PLAIN_NUMBER
from ..declare.words import counted, figure
from ..steps import Steps, finish
from ..world.contract import NO_SPOT, Landing
from .assess import measuring, rank
from .dynamic import bound, why_off
from .generators import Generator
from .picking import Best
from .points import Points
from .query import Option, Projection, Query
from .scope import Scope
from .situation import Situation
from .stage_cache import Placed, builds_on_a_query
from .trace import DUPLICATE, NOT_PROJECTED, SURVIVED, Attempt, Result, Status, Trace


def run_query(scope: Scope, name: str, situation: Situation, params: Mapping[str, float] | None = None) -> Result:
    """Run a query as a game would: stop at the first answer, and raise InputError on any fault."""
    return finish(start_query(scope, name, situation, params))


def start_query(
    scope: Scope, name: str, situation: Situation, params: Mapping[str, float] | None = None
) -> Steps[Result]:
    """The steps of `run_query`. A fault in the request or the query is raised now, before any step."""
    if name not in scope.queries:
        raise InputError(unknown("query", name, scope.queries))
    raise_first(scope.faults(name))
    query = scope.queries[name]
    return _Run(name, query, situation, _with_overrides(query.params, params or {})).until_answered()


def picks_in(scope: Scope) -> Callable[[str, Situation], Points]:
    """How a situation gets the points of a query that another one builds on."""
    return lambda name, situation: run_query(scope, name, situation).picked_points()


def preview_query(scope: Scope, name: str, situation: Situation, params: Mapping[str, float] | None = None) -> Result:
    """Run as much of a query as can run, for the editor: every option, leaving out the tests that have faults."""
    query, faults = scope.queries[name], list(scope.faults(name))
    run, attempts, answered = _Run(name, query, situation, {**query.params, **(params or {})}), [], False
    for index, option in enumerate(query.options):
        own = [fault for fault in faults if fault.path[2:4] == ("options", index)]
        faulty = {fault.path[5] for fault in own if fault.path[4] == "tests"}
        tests = [test.changed(enabled=False) if at in faulty else test for at, test in enumerate(option.tests)]
        try:
            raise_first(fault for fault in own if fault.path[4] != "tests")
            attempt = finish(run.attempt(index, option.changed(tests=tests) if faulty else option))
        except InputError as error:
            attempt = Attempt(index, option.name, Status.BROKEN, error.message, error=error)
        if answered and attempt.trace is not None:
            attempt = replace(attempt, status=Status.UNNEEDED, reason="an earlier option answered")
        answered |= attempt.status is Status.ANSWERED
        attempts.append(attempt)
    return Result(tuple(attempts))


def _with_overrides(defaults: Mapping[str, float], overrides: Mapping[str, float]) -> dict[str, float]:
    params = dict(defaults)
    for name, value in overrides.items():
        if name not in defaults:
            raise InputError(unknown("parameter", name, defaults))
        with located("params", name):
            params[name] = PLAIN_NUMBER.check(value)
    return params


@dataclass(frozen=True)
class _Run:
    name: str
    query: Query
    situation: Situation
    params: Mapping[str, float]

    def until_answered(self) -> Steps[Result]:
        attempts = []
        for index, option in enumerate(self.query.options):
            attempts.append((yield from self.attempt(index, option)))
            if attempts[-1].status is Status.ANSWERED:
                break
        return Result(tuple(attempts))

    def attempt(self, index: int, option: Option) -> Steps[Attempt]:
        if reason := why_off(option.enabled, option.when, self.situation):
            return Attempt(index, option.name, Status.OFF, reason)
        trace = yield from self._trace(index, option)
        if len(trace.picked):
            return Attempt(index, option.name, Status.ANSWERED, trace=trace)
        return Attempt(index, option.name, Status.NOTHING, _why_nothing(trace), trace)

    def _trace(self, index: int, option: Option) -> Steps[Trace]:
        situation, params, clock = self.situation, self.params, _Stopwatch()
        with located("queries", self.name, "options", index):
            generator, placed = yield from self._placed(index, option, clock)
            points, fates = placed.points, placed.fates
            found = yield from measuring(option.tests, points, fates, situation, params, kept=placed.values)
        yield
        clock.lap(None)
        ranked = rank(found.tests, fates, option.total)
        clock.lap("score")
        yield
        with located("queries", self.name, "pick"):
            pick = bound(self.query.pick, situation, params)
        ranking = ranked.winner() if isinstance(pick, Best) else ranked.ranking
        pool = (
            ranking[
                pick.pool(ranked.totals[ranking], points.positions.take(ranking, axis=0)[:, : situation.world.axes])
            ]
            if len(ranking)
            else ranking
        )
        picked = pick.choose(pool, situation.seed)
        clock.lap("pick")
        warnings = tuple(f"option {quoted(option.name)}: {warning}" for warning in found.warnings)
        return Trace(
            generator,
            pick,
            placed.generated,
            points,
            ranked,
            pool,
            picked,
            found.off,
            warnings,
            clock.laps,
        )

    def _placed(self, index: int, option: Option, clock: "_Stopwatch") -> Steps[tuple[Generator, Placed]]:
        """Generate and project, unless the last run did the same."""
        assert option.generator is not None, "an option without a generator has a fault and never gets here"
        situation = self.situation
        with located("generator"):
            generator = bound(option.generator, situation, self.params)
        with located("projection"):
            projection = option.projection and bound(option.projection, situation, self.params)
        rules = generator, projection, option.flies
        stages = None if builds_on_a_query(generator, situation.contexts) else situation.stage_cache
        kept = stages.of(situation.circumstances()) if stages else {}
        if (placed := kept.get((self.name, index))) and placed.rules == rules:
            clock.lap("generate")
            clock.lap("project")
            return generator, placed
        with located("generator"):
            if situation.slicer:
                generated = yield from situation.slicer.generate(generator, situation)
            else:
                generated = generator.generate(situation)
        clock.lap("generate")
        yield
        with located("projection"):
            if option.flies:
                points, fates = generated, np.full(len(generated), SURVIVED)
            else:
                points, fates = yield from project(generated, projection, situation)
        placed = kept[self.name, index] = Placed(rules, generated.positions, points, fates)
        clock.lap("project")
        yield
        return generator, placed


def project(points: Points, projection: Projection | None, situation: Situation) -> Steps[tuple[Points, Ints]]:
    """The points on the navgraph, or just on the ground, and the fate of each so far."""
    if situation.slicer and len(points):
        parts = yield from situation.slicer.pieces(
            repr(projection), len(points), lambda part: _landings(points.positions[part], projection, situation)
        )
        positions, spots = (np.concatenate(column) for column in zip(*parts, strict=True))
    else:
        positions, spots = _landings(points.positions, projection, situation)
    if projection is None:
        return replace(points, positions=positions), np.full(len(points), SURVIVED)
    lost = spots == NO_SPOT
    if projection.max_height is not None:
        lost |= np.abs(positions[:, 2] - points.z) > projection.max_height + EPSILON
    fates, landed, lost = np.full(len(points), SURVIVED), (~lost).nonzero()[0], lost.nonzero()[0]
    fates[landed[repeats(spots.take(landed))]] = DUPLICATE
    if len(lost):
        positions = positions.copy()  # The world may have kept its answer.
        fates[lost], positions[lost] = NOT_PROJECTED, np.nan
    return replace(points, positions=positions), fates


def _landings(positions: Floats, projection: Projection | None, situation: Situation) -> Landing:
    world = situation.world
    if projection is None:
        return Landing(world.on_ground(positions), np.empty(0, np.int64))
    if projection.same_island:
        return world.project_on_island(positions, projection.max_distance, situation.members("self").positions[0])
    return world.project(positions, projection.max_distance)


def _why_nothing(trace: Trace) -> str:
    ranked = trace.ranked
    if not len(ranked.fates):
        return "the generator made no points"
    if not ranked.placed().any():
        return "no point is near the navgraph"
    if len(ranked.ranking):
        return f"the best total, {figure(ranked.totals[ranked.ranking].max())}, is below the pick's threshold"
    last = int(ranked.fates.max())
    return (
        f"{quoted(ranked.tests[last].test.id)} rejected the last {counted(int((ranked.fates == last).sum()), 'point')}"
    )


class _Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, stage: str | None) -> None:
        now = time.perf_counter()
        if stage is not None:
            self.laps[stage] = now - self._last
        self._last = now
