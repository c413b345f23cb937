"""A problem as a mixed-integer program: which points win, and which expectations to give up, are the integer part."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .demands import Lead
from .problem import Problem
from .programs import Program

MARGIN = 2e-5  # as a share of the problem's scale; less would be lost in the solver's tolerances
MOST_PASSES = 12
RIVALS_AT_FIRST, RIVALS_PER_PASS = 12, 6


class Answer(NamedTuple):
    weights: Floats | None
    certain: bool  # that no weights do better


class Solver:
    """Few points can ever win, so it starts with those that win for the `scouts`, and adds rivals as they do harm."""

    def __init__(self, problem: Problem, scouts: Floats, every_winner: bool) -> None:
        self._problem, self._every_winner = problem, every_winner
        self._winners: dict[Lead, Ints] = {}
        self._rivals: dict[Lead, Ints] = {}
        trials = np.column_stack([scouts, np.ones(len(scouts))])
        for lead in (lead for demand in problem.demands for lead in demand.leads):
            winners = np.unique(np.argpartition(trials @ -lead.good.T, _needed(lead) - 1)[:, : _needed(lead)])
            self._winners[lead] = np.arange(len(lead.good)) if every_winner else winners
            latest_first = (trials @ lead.bad.T).argmax(axis=1)[::-1]
            firsts = np.sort(np.unique(latest_first, return_index=True)[1])
            self._rivals[lead] = latest_first[firsts[:RIVALS_AT_FIRST]]

    def nearest(self) -> Answer:
        """The least change, give or take a quarter, that meets every expectation."""
        return self._solve(None)

    def most(self, worths: Floats) -> Answer:
        """Weights for which the expectations that are met are worth the most."""
        return self._solve(worths)

    def _solve(self, worths: Floats | None) -> Answer:
        problem, weights = self._problem, None
        for _ in range(MOST_PASSES):
            program, columns, kept = self._program(worths)
            values, finished = program.solve(gap=0.25 if worths is None else 1e-4)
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
            for lead in self._problem.demands[place].leads:
                best = np.argsort(lead.bad @ -np.append(weights, 1))[:RIVALS_PER_PASS]
                added |= best[0] not in self._rivals[lead]
                self._rivals[lead] = np.union1d(self._rivals[lead], best)
        return added

    def _program(self, worths: Floats | None) -> tuple[Program, Ints, Ints]:
        """Weights and totals are shares of the problem's scale."""
        problem, program = self._problem, Program()
        space = _Space(program, problem)
        if worths is None:
            start = problem.start / (np.abs(problem.start).sum() or 1.0 if problem.scale_free else problem.scale)
            changes = program.variables(len(start), 0, np.inf, cost=1)
            for way in (1, -1):
                program.require((1, changes[:, None]), (way, space.weights[:, None]), low=way * start)
        costs = 0 if worths is None else -worths
        kept = program.variables(len(problem.demands), worths is None, 1, whole=True, cost=costs)
        for demand, is_kept in zip(problem.demands, kept, strict=True):
            taken = program.variables(len(demand.ways), whole=True)
            program.require((1, taken), (-1, is_kept), low=0, high=0)
            for way, is_taken in zip(demand.ways, taken, strict=True):
                for lead in way:
                    self._add_lead(program, space, lead, is_taken)
        return program, space.weights, kept

    def _add_lead(self, program: Program, space: "_Space", lead: Lead, applies: Ints) -> None:
        """A bar lies between the chosen good points and every bad one."""
        unit = np.append(np.ones(len(space.weights)), 1 / self._problem.scale)
        good, bad = lead.good[self._winners[lead]] * unit, lead.bad[self._rivals[lead]] * unit
        if lead.factors == (1.0,):  # only differences matter, and small numbers keep the program tight
            good, bad = good - good.mean(axis=0), bad - good.mean(axis=0)
        top, bottom = good.max(axis=0), good.min(axis=0)
        height = float(space.most(good).max())
        bar, chosen = program.variables(1, -height, height), program.variables(len(good), whole=True)
        program.require((1, chosen), (-_needed(lead), applies), low=0, high=0)
        program.require((top[:-1], space.above), (-bottom[:-1], space.below), (-1, bar), low=-top[-1])
        slack = space.most(np.maximum(top - good, good - bottom))
        totals = (good[:, :-1], space.weights)
        program.require(totals, (-1, bar), (-slack[:, None], chosen[:, None]), low=-good[:, -1] - slack)
        if min(lead.factors) < 0:  # a lower bar would then help, so it has to be the best total itself
            program.require(totals, (-1, bar), high=-good[:, -1])
        for factor in lead.factors:
            slack = abs(factor) * height + space.most(bad) + MARGIN
            terms = (factor, bar), (-bad[:, :-1], space.weights), (-slack[:, None], applies)
            program.require(*terms, low=bad[:, -1] + MARGIN - slack)


def _needed(lead: Lead) -> int:
    """Of spaced picks only the first is a linear matter. Sampling sees to the others."""
    return 1 if lead.spacing else lead.count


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
