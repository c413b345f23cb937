"""One evaluation of a selector: filter, score, favour the current target, take the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import EPSILON, Floats
from ..declare.words import amount, figure, told_apart
from ..query.assess import rank
from ..query.scoring import comparable
from ..query.trace import SURVIVED, Measured, Ranked
from .selector import Profile


@dataclass(frozen=True)
class Decision:
    time: float
    profile_index: int
    profile: Profile  # Its dynamic values are resolved, except in its tests.
    candidates: Sequence[str]
    ranked: Ranked  # The current target has no favour in this.
    current: int | None  # This is the place of the target that the agent came with.
    favour: float  # The bonus and the weight factors add this to the current target.
    totals: Floats
    chosen: int | None
    held_by: str  # This says what kept the current target although another has a higher total.
    failing_since: Mapping[str, float]  # The current target has failed the filters of these tests since these times.

    @property
    def target(self) -> str | None:
        return None if self.chosen is None else self.candidates[self.chosen]

    def explanation(self) -> str:
        """Why the target is no longer `current`, with the numbers."""
        if self.chosen is None:
            return f"{self._loss()}no candidate passes the filters."
        name, total = self.target, figure(float(self.totals[self.chosen]))
        if self.current is None or self.ranked.fates[self.current] != SURVIVED:
            others = [int(place) for place in self.ranked.ranking[:2] if place != self.chosen]
            if not others:
                return f"{self._loss()}{name} is the only candidate that passes, with {total}."
            rival = f"{self.candidates[others[0]]}'s {figure(float(self.totals[others[0]]))}"
            return f"{self._loss()}{name} is the best, with {total} against {rival}."
        ours, theirs = told_apart(float(self.totals[self.chosen]), float(self.totals[self.current]))
        favour = f" (with {figure(self.favour)} for being the target)" if self.favour else ""
        ratio = self.profile.switch_ratio
        margin = f", more than the {figure(100 * ratio)}% needed" if ratio > 1 else ""
        return f"{name} scored {ours} against {self.candidates[self.current]}'s {theirs}{favour}{margin}{self._edge()}."

    def _loss(self) -> str:
        if self.current is None:
            return ""
        measured = self.ranked.tests[self.ranked.fates[self.current]]
        test, since = measured.test, self.failing_since.get(measured.test.id, self.time)
        grace = test.current.grace if test.current else 0
        late = f" for {amount(self.time - since, 's', 3)}, past its {amount(grace, 's')} of grace" if grace else ""
        value = test.value_text(float(measured.values[self.current]))
        return f"{self.candidates[self.current]} failed {test.id} ({value}){late}; "

    def _edge(self) -> str:
        pairs = {
            one.test.id: (float(one.scores[self.chosen]), float(one.scores[self.current]))
            for one in self.ranked.tests
            if one.scores is not None
        }
        if len(pairs) < 2:
            return ""
        name = max(pairs, key=lambda name: pairs[name][0] - pairs[name][1])
        return "; it gained most on {}, {} against {}".format(name, *told_apart(*pairs[name]))


def decide(
    profile_index: int,
    profile: Profile,
    candidates: Sequence[str],
    tests: Sequence[Measured],
    target: str | None,
    target_since: float,
    failing_since: Mapping[str, float],
    now: float,
) -> Decision:
    current = candidates.index(target) if target in candidates else None
    failing = {
        one.test.id: failing_since.get(one.test.id, now)
        for one in tests
        if current is not None and not one.passed[current]
    }
    if current is not None and failing:
        tests = [_excused(one, current, now - failing[one.test.id]) if one.test.id in failing else one for one in tests]
    ranked = rank(tests, np.full(len(candidates), SURVIVED), profile.total)
    totals, favour, held_by = ranked.totals, 0.0, ""
    chosen = int(ranked.ranking[0]) if len(ranked.ranking) else None
    if current is not None and ranked.fates[current] == SURVIVED:
        favour, totals = _favour(ranked, current) + profile.current_bonus, totals.copy()
        totals[current] += favour
        challenger = next((int(place) for place in ranked.ranking[:2] if place != current), current)
        theirs, ours = comparable(totals[[challenger, current]]).tolist()
        if theirs > ours and theirs <= ours + (profile.switch_ratio - 1) * abs(ours) + EPSILON:
            held_by = f"{candidates[challenger]} is ahead, but not by the {figure(100 * profile.switch_ratio)}% needed"
        elif theirs > ours and now - target_since < profile.min_time - EPSILON:
            left = amount(target_since + profile.min_time - now, "s", 2)
            held_by = f"{candidates[challenger]} is ahead, but the target is kept for {left} more"
        chosen = challenger if theirs > ours and not held_by else current
    return Decision(now, profile_index, profile, candidates, ranked, current, favour, totals, chosen, held_by, failing)


def _excused(measured: Measured, current: int, failing_for: float) -> Measured:
    """The current target passes a filter that it may skip, or whose grace has not run out."""
    rule = measured.test.current
    excused = rule is not None and (rule.skip_filter or (rule.grace > 0 and failing_for <= rule.grace + EPSILON))
    if not excused or np.isnan(measured.values[current]):
        return measured
    return replace(measured, passed=measured.passed | (np.arange(len(measured.passed)) == current))


def _favour(ranked: Ranked, current: int) -> float:
    extra, product = 0.0, 1.0
    for one in ranked.tests:
        if one.scores is not None and one.test.current is not None:
            extra += float(one.scores[current]) * (one.test.current.weight_factor - 1)
            product *= one.test.current.weight_factor
    return float(ranked.totals[current]) * (product - 1) if ranked.method == "product" else extra
