"""Expectations that share weights, and the space in which those weights are looked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints, lengths
from .demands import Demand
from .weights import Weight

LEAST_MARGIN = 1e-8  # This is a share of the problem's scale. A smaller margin may be a tie.
REACH = 10  # An unbounded weight may grow to this many times the problem's scale.


@dataclass(frozen=True, eq=False)
class Problem:
    expectations: Ints  # These are the demands' indices among all those of the fit.
    columns: Ints  # These are the weights' indices among the free ones.
    demands: list[Demand]
    start: Floats  # The search starts from the designer's weights.
    low: Floats
    high: Floats
    scale: float
    scale_free: bool  # If only the weights' proportions matter, their length is kept at `scale`.

    def margins(self, trials: Floats) -> Floats:
        """A row for each trial set of weights and a column for each expectation, as shares of the scale."""
        trials = np.column_stack([trials, np.ones(len(trials))])
        return np.column_stack([demand.margins(trials) for demand in self.demands]) / self.scale

    def met_by(self, weights: Floats) -> Bools:
        return self.margins(weights[None])[0] > LEAST_MARGIN

    def allows(self, trials: Floats) -> Bools:
        return np.asarray(((trials >= self.low) & (trials <= self.high)).all(axis=-1))

    def sized(self, trials: Floats) -> Floats:
        """The trials at length `scale` if only proportions matter, so that shrinking them all is no small change."""
        return trials * (self.scale / np.maximum(lengths(trials), EPSILON))[..., None] if self.scale_free else trials

    def only(self, places: Sequence[int] | Ints) -> "Problem":
        return replace(self, expectations=self.expectations[places], demands=[self.demands[place] for place in places])


def problems_of(demands: Sequence[Demand], weights: Sequence[Weight]) -> Iterator[Problem]:
    """A problem for each group of expectations that share weights. Those that no weight decides are in none."""
    from scipy.sparse.csgraph import connected_components

    uses = np.array([demand.moves_with(len(weights)) for demand in demands]).reshape(len(demands), len(weights))
    values, low, high = (np.array([getattr(one, key) for one in weights]) for key in ("before", "low", "high"))
    count, groups = connected_components(uses @ uses.T, directed=False)
    for group in range(count):
        expectations = np.flatnonzero(groups == group)
        if len(columns := np.flatnonzero(uses[expectations].any(axis=0))):
            own = [demands[place].over(columns, values) for place in expectations.tolist()]
            yield _problem(expectations, columns, own, values[columns], low[columns], high[columns])


def _problem(
    expectations: Ints, columns: Ints, demands: list[Demand], start: Floats, low: Floats, high: Floats
) -> Problem:
    anchored = [constraint for demand in demands for constraint in demand.constraints if constraint.moves_with()[-1]]
    constants = [
        float(np.abs(rows[:, -1]).max()) for constraint in anchored for rows in (constraint.good, constraint.bad)
    ]
    ends = np.append(low, high)
    scale_free = not anchored and bool((np.isinf(ends) | (ends == 0)).all() and (low < high).all())
    scale = max([float(lengths(np.clip(start, low, high))), *constants]) or 1.0
    low, high = np.maximum(low, -REACH * scale), np.minimum(high, REACH * scale)
    return Problem(expectations, columns, demands, start, low, high, scale, scale_free)
