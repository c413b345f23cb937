"""The smallest change of one weight or one filter bound that would make a point win."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints
from ..declare.errors import JsonPath
from ..declare.tree import names_used, replaced, value_at
from ..declare.words import amount
from ..query.assess import extent, rank
from ..query.dynamic import FromAttribute, FromParam
from ..query.picking import RandomAbove
from ..query.query import Query
from ..query.scoring import comparable, total_of
from ..query.trace import SURVIVED, Measured, Trace

LARGEST = 1e9  # No weight or bound beyond this is suggested.


@dataclass(frozen=True)
class Suggestion:
    test: Measured
    field: JsonPath  # This path is inside the test.
    old: float
    new: float
    size: float  # This is a share of all the weights, or of the spread of the test's values.

    def describe(self) -> str:
        unit = "" if self.field[0] == "score" else self.test.test.unit
        what = {"weight": "weight", "min": "lower bound", "max": "upper bound"}[str(self.field[1])]
        verb = "Raise" if self.new > self.old else "Lower"
        old, new = amount(self.old, unit), amount(self.new, unit, 9)
        return f"{verb} the {what} of {self.test.test.id} from {old} to {new}"

    def applied(self, query: Query, option: int) -> Query:
        """An attribute's mapping shifts at both ends. A parameter's default changes if only this uses it."""
        path = ("options", option, "tests", self.test.index, *self.field)
        stored = value_at(query, path)
        if isinstance(stored, FromAttribute):
            return replaced(query, (*path, "to"), [round(end + self.new - self.old, 12) for end in stored.to])
        if isinstance(stored, FromParam) and [name for _, name in names_used(query, "param")].count(stored.param) == 1:
            return replaced(query, ("params", stored.param), self.new)
        return replaced(query, path, self.new)


def suggestions(trace: Trace, point: int) -> list[Suggestion]:
    """At most one for each weight and bound, smallest first. Each has been checked by ranking again."""
    tests, found = trace.ranked.tests, []
    all_weights = sum(abs(one.test.score.weight) for one in tests if one.test.score) or 1.0
    for place, measured in enumerate(tests):
        low, high = extent(measured.values)
        searches = {("score", "weight"): (_weights(trace, place, point), all_weights)}
        searches |= {("filter", end): (_bounds(trace, place, point, end), high - low or 1.0) for end in ("min", "max")}
        for field, (candidates, scale) in searches.items():
            new = next((new for new in candidates if _wins(trace, place, field, new, point)), None)
            if new is not None:
                old = value_at(measured.test, field)
                found.append(Suggestion(measured, field, old, new, abs(new - old) / scale))
    return sorted(found, key=lambda suggestion: suggestion.size)


def _wins(trace: Trace, place: int, field: JsonPath, value: float, point: int) -> bool:
    if abs(value) > LARGEST:
        return False
    tests, fates = list(trace.ranked.tests), trace.ranked.fates
    test = replaced(tests[place].test, field, value)
    tests[place] = replace(tests[place], test=test, passed=test.passes(tests[place].values))
    ranked = rank(tests, np.minimum(fates, SURVIVED), trace.ranked.method)
    return ranked.ranking[:1].tolist() == [point] and ranked.totals[point] >= _threshold(trace) - EPSILON


def _threshold(trace: Trace) -> float:
    return trace.pick.threshold if isinstance(trace.pick, RandomAbove) else -math.inf


def _round_numbers(edge: float, far_edge: float) -> Iterator[float]:
    """Numbers at or just past `edge`, on the side of `far_edge` and not beyond it; the shortest first."""
    way = 1 if far_edge >= edge else -1
    for digits in (2, 3, 4, 6, 8):
        first = math.ceil(edge * way * 10**digits - 1e-6)
        for steps in (first, first + 1):
            if steps / 10**digits <= far_edge * way + EPSILON:
                yield way * steps / 10**digits + 0.0


def _weights(trace: Trace, place: int, point: int) -> Iterator[float]:
    """Every total is linear in one weight, so the point beats each rival on one side of one value."""
    ranked, measured = trace.ranked, trace.ranked.tests[place]
    if measured.curved is None or measured.test.score is None or ranked.fates[point] != SURVIVED:
        return
    others = [one.scores for one in ranked.tests if one is not measured and one.scores is not None]
    base, slope = total_of(others, ranked.method, len(ranked.fates)), measured.curved
    if ranked.method == "product":
        base, slope = np.zeros_like(base), base * slope
    lead, gain = base[point] - base[ranked.ranking], slope[point] - slope[ranked.ranking]
    if math.isfinite(_threshold(trace)):
        lead, gain = np.append(lead, base[point] - _threshold(trace)), np.append(gain, slope[point])
    rising, falling = gain > EPSILON, gain < -EPSILON
    low = float((-lead[rising] / gain[rising]).max(initial=-math.inf))
    high = float((-lead[falling] / gain[falling]).min(initial=math.inf))
    weight = measured.test.score.weight
    if low <= high + EPSILON and math.isfinite(edge := low if weight - low < high - weight else high):
        yield from _round_numbers(edge, high if edge == low else low)


def _bounds(trace: Trace, place: int, point: int, end: str) -> Iterator[float]:
    """A bound admits a prefix of the points sorted by value. Prefixes are tried from the nearest outward.

    Each loss names rivals that rule out, at once, every other prefix in which they also beat the point.
    """
    ranked, measured = trace.ranked, trace.ranked.tests[place]
    if measured.test.filter is None or (bound := getattr(measured.test.filter, end)) is None:
        return
    way = 1 if end == "max" else -1
    # A kept point without a path passes every lower bound and no upper bound.
    loosest = measured.test.filter.model_copy(update={end: way * LARGEST})
    eligible = measured.test.model_copy(update={"filter": loosest}).passes(measured.values)
    for other in ranked.tests:
        eligible &= other.passed | (other is measured)
    if not eligible[point]:
        return
    order = np.flatnonzero(eligible)[np.argsort(way * measured.values[eligible], kind="stable")]
    values = np.maximum(way * measured.values[order], -LARGEST)
    prefixes = _Prefixes(ranked.tests, order, ranked.method)
    above = np.append(values[1:], np.inf)
    cuts = np.flatnonzero((above - values > 4 * EPSILON) & (np.arange(len(order)) >= np.argmax(order == point)))
    cuts = cuts[np.argsort(np.maximum(values[cuts] - way * bound, way * bound - above[cuts]), kind="stable")]
    cuts = cuts[prefixes.totals(np.array([point]), cuts) >= _threshold(trace) - EPSILON]
    while len(cuts):
        cut = int(cuts[0])
        rivals = np.flatnonzero(prefixes.beats(order[: cut + 1], point, cuts[:1]))
        if not len(rivals):
            edges = (values[cut], above[cut]) if way * bound < above[cut] - EPSILON else (above[cut], values[cut])
            yield from (way * number + 0.0 for number in _round_numbers(*edges))
        cuts = cuts[1:]
        for rival in rivals[[0, len(rivals) // 2, -1]] if len(rivals) else ():
            cuts = cuts[(cuts < rival) | ~prefixes.beats(order[rival : rival + 1], point, cuts)]


class _Prefixes:
    """Totals as they would be if only `order[: cut + 1]` survived, which moves the automatic ranges."""

    def __init__(self, tests: Sequence[Measured], order: Ints, method: str) -> None:
        self.method = method
        self.scored = []
        for measured in sorted(tests, key=lambda one: one.test.id):
            if measured.test.score is not None:
                finite = np.where(np.isfinite(measured.values[order]), measured.values[order], np.nan)
                running = np.nan_to_num([np.fmin.accumulate(finite), np.fmax.accumulate(finite)])
                fixed = measured.test.fixed_range()
                ranges = running if fixed is None else np.broadcast_to(np.array(fixed)[:, None], running.shape)
                self.scored.append((measured.test.score, measured.values, ranges))

    def totals(self, points: Ints, cuts: Ints) -> Floats:
        """For one point at many cuts, or many points at one cut."""
        scores = [
            score.weight * score.curved(values[points], *ranges[:, cuts]) for score, values, ranges in self.scored
        ]
        return comparable(total_of(scores, self.method, len(points) * len(cuts)))

    def beats(self, rivals: Ints, point: int, cuts: Ints) -> Bools:
        theirs, ours = self.totals(rivals, cuts), self.totals(np.array([point]), cuts)
        return (theirs > ours) | ((theirs == ours) & (rivals < point))
