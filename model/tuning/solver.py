"""A problem as a mixed-integer program: which points win, and which expectations to give up, are the integer part."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .demands import Constraint
from .problem import Problem
from .programs import Program

MARGIN = 2e-5  # This is a share of the problem's scale. A smaller margin would be lost in the solver's tolerances.
MOST_PASSES = 12
RIVALS_AT_FIRST, RIVALS_PER_PASS = 12, 6


class Answer(NamedTuple):
    weights: Floats | None
    certain: bool  # It is proved that no weights do better.


class Solver:
    """Few points can ever win, so the solver starts with those that win for the `samples`, and adds rivals later."""

    def __init__(self, problem: Problem, samples: Floats, every_winner: bool) -> None:
        self._problem, self._every_winner = problem, every_winner
        self._winners: dict[Constraint, Ints] = {}
        self._rivals: dict[Constraint, Ints] = {}
        trials = np.column_stack([samples, np.ones(len(samples))])
        for constraint in (constraint for demand in problem.demands for constraint in demand.constraints):
            winners = np.unique(
                np.argpartition(trials @ -constraint.good.T, _needed(constraint) - 1)[:, : _needed(constraint)]
            )
            self._winners[constraint] = np.arange(len(constraint.good)) if every_winner else winners
            latest_first = (trials @ constraint.bad.T).argmax(axis=1)[::-1]
            firsts = np.sort(np.unique(latest_first, return_index=True)[1])
            self._rivals[constraint] = latest_first[firsts[:RIVALS_AT_FIRST]]

    def nearest(self) -> Answer:
        """The least change, give or take a quarter, that meets every expectation."""
        return self._solve(None)

    def most(self, priorities: Floats) -> Answer:
        """Weights for which the expectations that are met are worth the most."""
        return self._solve(priorities)

    def _solve(self, priorities: Floats | None) -> Answer:
        problem, weights = self._problem, None
        for _ in range(MOST_PASSES):
            program, columns, kept = self._program(priorities)
            values, finished = program.solve(gap=0.25 if priorities is None else 1e-4)
            if values is None:
                return Answer(None, finished and self._every_winner)
            weights = np.clip(problem.sized(values[columns] * problem.scale), problem.low, problem.high)
            broken = (values[kept] > 0.5) & ~problem.met_by(weights)
            if not (broken.any() and finished and self._add_rivals(broken, weights)):
                return Answer(weights, finished and self._every_winner and not broken.any())
        return Answer(weights, False)

    def _add_rivals(self, broken: Bools, weights: Floats) -> bool:
        added = False
        for place in np.flatnonzero(broken):
            for constraint in self._problem.demands[place].constraints:
                best = np.argsort(constraint.bad @ -np.append(weights, 1))[:RIVALS_PER_PASS]
                added |= best[0] not in self._rivals[constraint]
                self._rivals[constraint] = np.union1d(self._rivals[constraint], best)
        return added

    def _program(self, priorities: Floats | None) -> tuple[Program, Ints, Ints]:
        """The program, with its variables for weights and kept expectations. Totals are shares of the scale."""
        problem, program = self._problem, Program()
        space = _Space(program, problem)
        if priorities is None:
            start = problem.start / (np.abs(problem.start).sum() or 1.0 if problem.scale_free else problem.scale)
            changes = program.variables(len(start), 0, np.inf, cost=1)
            for sign in (1, -1):
                program.require((1, changes[:, None]), (sign, space.weights[:, None]), low=sign * start)
        costs = 0 if priorities is None else -priorities
        kept = program.variables(len(problem.demands), priorities is None, 1, whole=True, cost=costs)
        for demand, is_kept in zip(problem.demands, kept, strict=True):
            taken = program.variables(len(demand.alternatives), whole=True)
            program.require((1, taken), (-1, is_kept), low=0, high=0)
            for alternative, is_taken in zip(demand.alternatives, taken, strict=True):
                for constraint in alternative:
                    self._add_constraint(program, space, constraint, is_taken)
        return program, space.weights, kept

    def _add_constraint(self, program: Program, space: "_Space", constraint: Constraint, applies: Ints) -> None:
        """Require a bar between the chosen good points and every bad one."""
        unit = np.append(np.ones(len(space.weights)), 1 / self._problem.scale)
        good, bad = constraint.good[self._winners[constraint]] * unit, constraint.bad[self._rivals[constraint]] * unit
        if constraint.factors == (1.0,):  # Only differences matter, and small numbers keep the program tight.
            good, bad = good - good.mean(axis=0), bad - good.mean(axis=0)
        top, bottom = good.max(axis=0), good.min(axis=0)
        height = float(space.most(good).max())
        bar, chosen = program.variables(1, -height, height), program.variables(len(good), whole=True)
        program.require((1, chosen), (-_needed(constraint), applies), low=0, high=0)
        program.require((top[:-1], space.above), (-bottom[:-1], space.below), (-1, bar), low=-top[-1])
        slack = space.most(np.maximum(top - good, good - bottom))
        totals = (good[:, :-1], space.weights)
        program.require(totals, (-1, bar), (-slack[:, None], chosen[:, None]), low=-good[:, -1] - slack)
        if min(constraint.factors) < 0:  # A lower bar would then help, so the bar has to be the best total itself.
            program.require(totals, (-1, bar), high=-good[:, -1])
        for factor in constraint.factors:
            slack = abs(factor) * height + space.most(bad) + MARGIN
            terms = (factor, bar), (-bad[:, :-1], space.weights), (-slack[:, None], applies)
            program.require(*terms, low=bad[:, -1] + MARGIN - slack)


def _needed(constraint: Constraint) -> int:
    """How many good points must win. Of spaced picks only the first is linear; sampling sees to the others."""
    return 1 if constraint.spacing else constraint.count


class _Space:
    """The weights as variables, each split by its sign so that their size is linear too."""

    def __init__(self, program: Program, problem: Problem) -> None:
        count, self._scale_free = len(problem.start), problem.scale_free
        low, high = problem.low / problem.scale, problem.high / problem.scale
        if problem.scale_free:
            low, high = np.maximum(low, -1), np.minimum(high, 1)
        up, down = np.maximum(high, 0), np.maximum(-low, 0)
        self._sizes = np.maximum(up, down)
        self.weights = program.variables(count, low, high)
        self.above, self.below = program.variables(count, 0, up), program.variables(count, 0, down)
        positive = program.variables(count, whole=True)[:, None]
        above, below = self.above[:, None], self.below[:, None]
        program.require((1, self.weights[:, None]), (-1, above), (1, below), low=0, high=0)
        program.require((1, above), (-up[:, None], positive), high=0)
        program.require((1, below), (down[:, None], positive), high=down)
        if problem.scale_free:
            program.require((1, self.above), (1, self.below), low=1, high=1)

    def most(self, rows: Floats) -> Floats:
        """The furthest from 0 that each row's total can be."""
        parts = np.abs(rows[:, :-1])
        return (parts.max(axis=1) if self._scale_free else parts @ self._sizes) + np.abs(rows[:, -1])
