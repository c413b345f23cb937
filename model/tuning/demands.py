"""What an expectation asks of the weights. Measurements do not depend on weights, so one run settles it for all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints, lengths
from ..project.expectations import AnsweredBy, Finds, Inside, OnQuery, OnRegion, Outside, Prefers, ShouldChoose
from ..project.project import Project
from ..query.picking import RandomAbove, RandomNearBest, Top
from ..query.pipeline import preview_query
from ..query.trace import SURVIVED, Attempt, Trace
from ..world.contract import World
from .recorded import choice_of, recorded_situation
from .situations import situation_for
from .verdicts import in_region, nearest_survivor
from .weights import Weights

if TYPE_CHECKING:
    from ..level.world import LevelWorld

_BEYOND = 1e30  # This is beyond any total and, unlike infinity, can be subtracted from itself.


@dataclass(frozen=True, eq=False)
class Constraint:
    """`count` good points must beat every bad one. A point is a row whose product with (*weights, 1) is its total.

    With `factors`, each multiple of the best good total must. With `spacing`, points near a pick do not count.
    """

    good: Floats
    bad: Floats
    count: int = 1
    factors: tuple[float, ...] = (1.0,)
    spacing: float = 0.0
    positions: Floats | None = None  # A spacing needs the positions of the good points, and then of the bad.

    def margins(self, trials: Floats) -> Floats:
        """By how much the constraint holds, for each row of (*weights, 1)."""
        good, bad = trials @ self.good.T, trials @ self.bad.T
        if self.positions is not None:
            return self._spaced(np.hstack([good, bad]), self.positions)
        last = good.max(axis=1) if self.count == 1 else np.partition(good, -self.count, axis=1)[:, -self.count]
        return np.minimum(self.factors[0] * last, self.factors[-1] * last) - bad.max(axis=1)

    def _spaced(self, totals: Floats, positions: Floats) -> Floats:
        least, goods = np.full(len(totals), _BEYOND), len(self.good)
        for _ in range(min(self.count, goods + 1)):
            good, bad = totals[:, :goods].max(axis=1), totals[:, goods:].max(axis=1)
            least = np.where(bad > -_BEYOND, np.minimum(least, good - bad), least)
            picks, whose = np.unique(totals[:, :goods].argmax(axis=1), return_inverse=True)
            totals[(lengths(positions - positions[picks, None]) < self.spacing - EPSILON)[whose]] = -_BEYOND
        return least

    def moves_with(self) -> Bools:
        """Which columns bear on the constraint. What adds the same to every total changes no order."""
        rows = np.vstack([self.good, self.bad])
        return (np.ptp(rows, axis=0) if self.factors == (1.0,) else np.abs(rows).max(axis=0)) > EPSILON


Alternative = list[Constraint]


@dataclass(frozen=True, eq=False)
class Demand:
    """An expectation holds if all constraints of one alternative do. Each option that could answer gives one."""

    alternatives: list[Alternative]

    @property
    def constraints(self) -> list[Constraint]:
        return [constraint for alternative in self.alternatives for constraint in alternative]

    def margins(self, trials: Floats) -> Floats:
        best = np.full(len(trials), -_BEYOND)
        for alternative in self.alternatives:
            best = np.maximum(
                best,
                np.min([constraint.margins(trials) for constraint in alternative], axis=0) if alternative else _BEYOND,
            )
        return best

    def moves_with(self, width: int) -> Bools:
        """Which weights can decide whether the demand is met."""
        constraints = self.constraints if all(self.alternatives) else []
        return np.any(
            [np.zeros(width + 1, np.bool_), *(constraint.moves_with() for constraint in constraints)], axis=0
        )[:-1]

    def over(self, columns: Ints, values: Floats) -> "Demand":
        """The demand in terms of some of the weights, with the others fixed at their values."""
        fixed = np.append(values, 1.0)
        fixed[columns] = 0

        def narrowed(rows: Floats) -> Floats:
            return np.column_stack([rows[:, columns], rows @ fixed])

        return Demand(
            [
                [replace(one, good=narrowed(one.good), bad=narrowed(one.bad)) for one in alternative]
                for alternative in self.alternatives
            ]
        )


def demand_of(project: Project, world: "LevelWorld", expectation: OnQuery | ShouldChoose, weights: Weights) -> Demand:
    if isinstance(expectation, ShouldChoose):
        return _of_a_choice(project, world, expectation, weights)
    situation = situation_for(project, world, expectation)
    attempts = preview_query(project.scope(), expectation.query, situation, expectation.params).attempts
    alternatives: list[Alternative] = []
    passed_over: Alternative = []  # An option answers only if no earlier one reaches its threshold.
    for attempt in attempts:
        if attempt.error is not None:
            return Demand(alternatives)
        if (trace := attempt.trace) is None or not len(trace.ranked.ranking):
            continue
        totals = weights.totals(attempt.index, trace.ranked, situation, expectation.params)
        alternatives += [
            [*passed_over, *alternative] for alternative in _if_it_answers(expectation, attempt, trace, totals, world)
        ]
        if not isinstance(trace.pick, RandomAbove):
            return Demand(alternatives)
        passed_over.append(Constraint(_threshold(trace.pick, totals), totals[trace.ranked.ranking]))
    # Losing an answer is no way to keep out of a region, or to prefer a spot.
    unanswered = not any(one.trace and len(one.trace.picked) for one in attempts)
    if (isinstance(expectation, Finds) and not expectation.finds) or (isinstance(expectation, Outside) and unanswered):
        alternatives.append(passed_over)
    return Demand(alternatives)


def _of_a_choice(project: Project, world: "LevelWorld", expectation: ShouldChoose, weights: Weights) -> Demand:
    """The wanted one must beat every other candidate that passes, with the current target's favour counted in."""
    decision = choice_of(project, world, expectation)
    passing = [] if decision is None else decision.ranked.ranking.tolist()
    wanted = [place for place in passing if decision and decision.candidates[place] == expectation.should_choose]
    if decision is None or not wanted or len(passing) == 1:
        return Demand([[]] if (decision and decision.target) == expectation.should_choose else [])
    ranked, situation = decision.ranked, recorded_situation(project, world, expectation)
    totals = weights.totals(decision.profile_index, ranked, situation, {})
    if decision.current in passing:
        for one in ranked.tests:
            if one.test.current is not None and ranked.method == "sum":
                own = weights.totals(decision.profile_index, replace(ranked, tests=(one,)), situation, {})
                totals[decision.current] += (one.test.current.weight_factor - 1) * own[decision.current]
        totals[decision.current, -1] += decision.profile.current_bonus
        totals[decision.current] *= decision.profile.switch_ratio
    return Demand([[Constraint(totals[wanted], totals[[place for place in passing if place not in wanted]])]])


def _threshold(pick: RandomAbove, totals: Floats) -> Floats:
    """The pick's threshold, as the row of a point that always has that total."""
    return np.append(np.zeros(totals.shape[1] - 1), pick.threshold)[None]


def _if_it_answers(
    expectation: OnQuery, attempt: Attempt, trace: Trace, totals: Floats, world: World
) -> Iterator[Alternative]:
    pick, alive = trace.pick, np.flatnonzero(trace.ranked.fates == SURVIVED)
    if isinstance(expectation, OnRegion):
        wanted = in_region(expectation, trace.points.positions, world) == isinstance(expectation, Inside)
        yield from _in_the_pool(trace, totals, alive, wanted, world.axes)
        return
    answers = [Constraint(totals[alive], _threshold(pick, totals))] if isinstance(pick, RandomAbove) else []
    if isinstance(expectation, Prefers):
        better, worse = (nearest_survivor(trace, spot, world) for spot in (expectation.prefer, expectation.over))
        if better != worse:
            yield [*answers, Constraint(totals[[better]], totals[[worse]])]
    elif (
        expectation.option == attempt.name
        if isinstance(expectation, AnsweredBy)
        else isinstance(expectation, Finds) and expectation.finds
    ):
        yield answers


def _in_the_pool(trace: Trace, totals: Floats, alive: Ints, wanted: Bools, axes: int) -> Iterator[Alternative]:
    pick, spacing = trace.pick, getattr(trace.pick, "min_spacing", 0)
    by_total = isinstance(pick, RandomAbove | RandomNearBest)
    count = pick.count if isinstance(pick, Top) and spacing else len(trace.pool)
    if count == 1 and not by_total:  # Of points that always tie, only the first can win.
        alive = alive[np.sort(np.unique(totals[alive].round(12), axis=0, return_index=True)[1])]
    good, bad = alive[wanted[alive]], alive[~wanted[alive]]
    if not len(good):
        return
    if isinstance(pick, RandomAbove):
        bar = _threshold(pick, totals)
        yield [Constraint(totals[good], bar), *([Constraint(bar, totals[bad])] if len(bad) else [])]
    elif not len(bad):
        yield []
    elif isinstance(pick, RandomNearBest):  # The bar, best - within × |best|, is the lesser of two multiples of best.
        yield [Constraint(totals[good], totals[bad], factors=(1 - pick.within, 1 + pick.within))]
    elif spacing and count > 1:
        spots = trace.points.positions[np.append(good, bad), :axes]
        yield [Constraint(totals[good], totals[bad], count, spacing=spacing, positions=spots)]
    elif len(good) >= count:
        yield [Constraint(totals[good], totals[bad], count)]
