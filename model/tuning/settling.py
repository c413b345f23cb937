"""Choosing the weights for one problem, and finding which of its expectations conflict."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints, lengths
from .problem import LEAST_MARGIN, Problem
from .sampling import middle_of, search
from .solver import Answer, Solver

# However narrowly an expectation fails, weights may move by about this share of their size, to gain a margin.
LEAST_SPREAD = 0.08
MOST_RETRIED = 12


def best_weights(problem: Problem, report: Callable[[str], None]) -> Answer:
    """Weights that meet as many expectations as can be met, or None if none do better than the designer's."""
    before = problem.met_by(problem.start)
    if before.all():
        return Answer(None, True)
    priorities = 1 + before / (len(before) + 1)  # Of two expectations, the one that already fails is given up first.
    report("Looking for weights")
    found, certain = _meeting_all(problem, nearest=True)
    if found is None:
        report("Choosing which expectations to give up")
        found, certain = _meeting_most(problem, priorities, certain)
        if (met := problem.met_by(found)) @ priorities <= before @ priorities:
            return Answer(None, certain)
        problem = problem.only(np.flatnonzero(met))
        nearer = _meeting_all(problem, nearest=True, known=found).weights
        found = found if nearer is None else nearer
    report("Widening the margin")
    return Answer(_with_a_margin(problem, found), certain)


def better_weights(problem: Problem, report: Callable[[str], None]) -> Answer:
    """Quicker than `best_weights`: it keeps the expectations that are met, and adds those that sampling can."""
    report("Looking for weights")
    met = problem.met_by(found := _meeting_more(problem, np.clip(problem.start, problem.low, problem.high)))
    if met.sum() <= problem.met_by(problem.start).sum():
        return Answer(None, False)
    return Answer(_with_a_margin(problem.only(np.flatnonzero(met)), found), False)


def _meeting_more(problem: Problem, weights: Floats) -> Floats:
    for lost in np.flatnonzero(~problem.met_by(weights))[:MOST_RETRIED]:
        if not (met := problem.met_by(weights))[lost]:
            found = search(problem.only(np.append(np.flatnonzero(met), lost)), problem.scale, weights, steps=0).met
            weights = found[0] if len(found) else weights
    return weights


def _with_a_margin(problem: Problem, found: Floats) -> Floats:
    spread = max(float(lengths(found - problem.start)), LEAST_SPREAD * problem.scale)
    met = search(problem, spread, found).met
    return middle_of(problem, met) if len(met) else found


def _meeting_all(problem: Problem, nearest: bool = False, known: Floats | None = None) -> Answer:
    """Weights that meet every expectation. Sampling is quick, but only the solver can prove that there are none."""
    sampled = search(problem, problem.scale, known, steps=6 if nearest else 0)
    if len(sampled.met) and not nearest:
        return Answer(sampled.met[0], True)
    samples = np.vstack([problem.start, sampled.met if len(sampled.met) else sampled.passed[::4]])
    solved, certain = Solver(problem, samples, every_winner=not len(sampled.met)).nearest()
    found = sampled.met if solved is None or not problem.met_by(solved).all() else np.vstack([solved, sampled.met])
    return Answer(found[lengths(found - problem.start).argmin()], True) if len(found) else Answer(None, certain)


def _meeting_most(problem: Problem, priorities: Floats, cannot_meet_all: bool) -> tuple[Floats, bool]:
    samples = np.vstack([np.clip(problem.start, problem.low, problem.high), search(problem, problem.scale).passed])
    solved, certain = Solver(problem, samples[::4], every_winner=True).most(priorities)
    trials = samples if solved is None else np.vstack([solved, samples])
    best = trials[((problem.margins(trials) > LEAST_MARGIN) @ priorities).argmax()]
    best = best if certain else _meeting_more(problem, best)
    return best, certain or (cannot_meet_all and (~problem.met_by(best)).sum() == 1)


def conflict_of(problem: Problem, lost: int, kept: Ints, report: Callable[[str], None]) -> tuple[list[int], bool]:
    """Kept expectations that together rule out the lost one, none of them needlessly, and whether that is certain."""
    rivals: list[int] = []
    while True:
        report("Finding the expectations that conflict")
        weights, certain = _meeting_all(problem.only([lost, *rivals]))
        if weights is None:
            break
        margins = problem.margins(weights[None])[0, kept]
        if margins.min(initial=np.inf) > LEAST_MARGIN:
            return rivals, False
        rivals.append(int(kept[margins.argmin()]))
    for rival in rivals[:-1]:
        report("Finding the expectations that conflict")
        fewer = [one for one in rivals if one != rival]
        if (answer := _meeting_all(problem.only([lost, *fewer]))).weights is None:
            rivals, certain = fewer, answer.certain
    return sorted(rivals), certain


def can_be_met(problem: Problem) -> bool:
    """Whether quick sampling finds weights that meet every expectation. It may miss those that are hard to find."""
    return len(search(problem, problem.scale, steps=0).met) > 0
