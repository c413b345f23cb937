"""How far each weight can move before another point wins."""

import math

import numpy as np

from ..arrays import EPSILON
from ..query.picking import RandomAbove
from ..query.scoring import total_of
from ..query.trace import Trace


def weight_spans(trace: Trace) -> dict[int, tuple[float, float]]:
    """For each scored test, by its place in the option: the weights between which the best point stays the best.

    The other weights stay as they are. An end may be infinite. A dynamic weight's span is of its present value.
    """
    ranked, spans = trace.ranked, {}
    if not len(trace.pool):
        return spans
    # Whole columns are quicker than picking out the survivors; the other points are NaN, which fmin and fmax skip.
    best = int(ranked.ranking[0])
    leads = np.maximum(ranked.totals[best] - ranked.totals, 0) + EPSILON**2
    for measured in ranked.tests:
        if measured.curved is None or measured.test.score is None:
            continue
        slopes = measured.curved
        if ranked.method == "product":
            others = [one.scores for one in ranked.tests if one is not measured and one.scores is not None]
            slopes = slopes * total_of(others, "product", len(slopes))
        gains = slopes - slopes[best]
        gains[np.abs(gains) < EPSILON] = 0
        rates = gains / leads  # A rival catches up when the weight has moved by the inverse of its rate.
        down, up = float(np.fmin.reduce(rates)), float(np.fmax.reduce(rates))
        if isinstance(trace.pick, RandomAbove):
            rate = float(-slopes[best] / max(ranked.totals[best] - trace.pick.threshold, EPSILON**2))
            down, up = min(down, rate), max(up, rate)
        weight = measured.test.score.weight
        spans[measured.index] = (weight + 1 / down if down else -math.inf, weight + 1 / up if up else math.inf)
    return spans
