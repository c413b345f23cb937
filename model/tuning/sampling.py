"""Sampling the weights that meet a problem's expectations, to find the middle of them.

The nearest weights that meet the expectations sit on the edge of failing one, and tell little about other situations.
The average of all that meet them, counting those near the designer's for more, has a margin on every side.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, lengths
from .problem import LEAST_MARGIN, Problem

WALKERS, MOST_ROUNDS, STEPS_IN_A_ROUND, STEPS_AT_THE_END = 96, 40, 4, 48

# A weight moves to a rounder or an unchanged value if that is within this many standard deviations of the middle.
TO_KEEP, TO_ROUND = 0.5, 0.25


@dataclass(frozen=True, eq=False)
class Search:
    met: Floats  # These weights meet every expectation. There may be none.
    passed: Floats  # These weights were tried on the way.


def search(problem: Problem, spread: float, known: Floats | None = None, steps: int = STEPS_AT_THE_END) -> Search:
    """Sample a normal distribution around the designer's weights, cut down to those that meet the expectations.

    Each round keeps the walkers that fall least short, and lets copies of them wander without doing worse.
    """
    walkers, passed = _Walkers(problem, spread, known), []
    worst = np.inf
    for _ in range(MOST_ROUNDS):
        passed.append(walkers.at)
        before, worst = worst, walkers.keep_best()
        if worst == 0 or worst > 0.995 * before:
            break
        for _ in range(STEPS_IN_A_ROUND):
            walkers.step(worst)
    if walkers.shortfalls.min() > 0:
        return Search(walkers.at[:0], np.vstack(passed))
    walkers.keep_best(0.0)
    found = [walkers.at, *(walkers.step(0.0) for _ in range(steps))]
    return Search(np.vstack(found[len(found) // 3 :]), np.vstack(passed))


class _Walkers:
    def __init__(self, problem: Problem, spread: float, known: Floats | None) -> None:
        self._problem, self._spread, self._stride = problem, spread, 0.5
        self._random = np.random.default_rng(0)  # The seed is fixed, so that the same project always gets the same fit.
        drawn = problem.start + spread * self._random.standard_normal((WALKERS, len(problem.start)))
        self.at = problem.sized(np.clip(drawn, problem.low, problem.high))
        if known is not None:
            self.at[0] = known
        self.shortfalls = self._shortfalls(self.at)

    def _shortfalls(self, trials: Floats) -> Floats:
        """How far each trial fails, relative to its size. Otherwise weights near zero would nearly meet anything."""
        size = np.maximum(lengths(trials) / self._problem.scale, 1e-3)
        return np.clip(2 * LEAST_MARGIN - self._problem.margins(trials), 0, 3).sum(axis=1) / np.minimum(size, 1)

    def keep_best(self, worst: float | None = None) -> float:
        worst = float(np.sort(self.shortfalls)[WALKERS // 3]) if worst is None else worst
        kept = np.resize(np.flatnonzero(self.shortfalls <= worst), WALKERS)
        self.at, self.shortfalls = self.at[kept], self.shortfalls[kept]
        return worst

    def step(self, worst: float) -> Floats:
        """Move each walker once. Steps follow the gaps between walkers, and so suit even a very thin space."""
        random, problem = self._random, self._problem
        gaps = self.at[random.permutation(WALKERS)] - self.at[random.permutation(WALKERS)]
        jitter = self._spread * 10 ** random.uniform(-5, -1, (WALKERS, 1)) * random.standard_normal(self.at.shape)
        trials = problem.sized(self.at + self._stride * gaps + jitter)
        further = (lengths(trials - problem.start) ** 2 - lengths(self.at - problem.start) ** 2) / self._spread**2
        taken = problem.allows(trials) & (random.exponential(2, WALKERS) > further)
        shortfalls = np.full(WALKERS, np.inf)
        shortfalls[taken] = self._shortfalls(trials[taken])
        taken &= shortfalls <= worst
        self.at = np.where(taken[:, None], trials, self.at)
        self.shortfalls = np.where(taken, shortfalls, self.shortfalls)
        self._stride = min(self._stride * float(np.exp(taken.mean() - 0.35)), 1.0)
        return self.at


def middle_of(problem: Problem, met: Floats) -> Floats:
    """The samples' average, with as many weights as possible unchanged and the others short."""
    samples = met[:: len(met) // 300 + 1]
    mean = met.mean(axis=0)
    spread = np.atleast_2d(np.cov(met.T))
    # The space need not be convex, so the average may be outside it; then go from there toward the samples.
    trials = problem.sized(np.vstack([mean, *(mean + share * (samples - mean) for share in (0.3, 0.6, 1.0))]))
    margins = np.where(problem.allows(trials), problem.margins(trials).min(axis=1), -np.inf)
    enough = float(np.median(margins[-len(samples) :]))
    away = np.einsum("nj,jk,nk->n", trials - mean, np.linalg.pinv(spread), trials - mean)
    middle = trials[0 if margins[0] >= enough else np.where(margins >= enough, away, np.inf).argmin()]
    if problem.scale_free:
        spread = spread + 0.5 * np.outer(middle, middle)
    return _tidied(problem, middle, spread, enough * 0.7)


def _tidied(problem: Problem, weights: Floats, spread: Floats, enough: float) -> Floats:
    """Round one weight at a time, or put it back. The others move with it as they do in the samples."""
    unsettled = list(range(len(weights)))

    def settle(column: int, value: float, within: float) -> bool:
        nonlocal weights, spread
        variance = max(float(spread[column, column]), 1e-24)
        following = np.where(np.isin(np.arange(len(weights)), unsettled), spread[column] / variance, 0)
        trial = np.clip(weights + following * (value - weights[column]), problem.low, problem.high)
        trial[column] = value
        near = abs(value - weights[column]) <= within * variance**0.5 + 1e-9 * problem.scale
        if not (near and problem.allows(trial) and problem.margins(trial[None]).min() >= enough):
            return False
        weights, spread = trial, spread - np.outer(following, spread[column])
        unsettled.remove(column)
        return True

    def change_in_deviations(column: int) -> float:
        return abs(weights[column] - problem.start[column]) / max(float(spread[column, column]), 1e-24) ** 0.5

    while any(settle(column, problem.start[column], TO_KEEP) for column in sorted(unsettled, key=change_in_deviations)):
        pass
    coarsest = -int(np.floor(np.log10(problem.scale)))
    for column in sorted(unsettled, key=lambda column: -abs(weights[column])):
        for decimals in range(coarsest, coarsest + 9):
            if settle(column, round(float(weights[column]), decimals), TO_ROUND if decimals < coarsest + 2 else np.inf):
                break
        else:
            unsettled.remove(column)
    return weights
