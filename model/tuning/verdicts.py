"""Whether an expectation holds for a query's result or a selector's history, and why, in a designer's words."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from ..arrays import EPSILON, Bools, Floats, lengths
from ..declare.errors import InputError, JsonPath, quoted
from ..declare.words import amount, counted, figure, sentence, told_apart
from ..history.history import History
from ..project.expectations import (
    AnsweredBy,
    Chooses,
    Expectation,
    FewFlipBacks,
    FewSwitches,
    Finds,
    Inside,
    OnQuery,
    OnRegion,
    OnSelector,
    Prefers,
    WithRegion,
    spot_text,
)
from ..query.scoring import comparable
from ..query.trace import NOT_PROJECTED, SURVIVED, Attempt, Result, Trace
from ..simulation.measures import report
from ..world.contract import World
from ..world.units import Position


def _nowhere() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Verdict:
    expectation: Expectation
    passed: bool
    reason: str
    wanted: Floats = field(default_factory=_nowhere)  # These spots win as they should, or should have won.
    unwanted: Floats = field(default_factory=_nowhere)  # These spots should lose.
    blame: JsonPath = ()  # This is the filter, projection, generator or option that is in the way, if any.
    time: float | None = None  # The designer should look at this moment of the scenario.
    error: InputError | None = None  # This is set if the expectation could not be checked at all.
    warnings: tuple[str, ...] = ()  # These come from the query's run.

    @property
    def is_alarming(self) -> bool:
        return not self.passed and not self.expectation.expect_failure

    @property
    def status(self) -> str:
        return "passed" if self.passed else "failed" if self.is_alarming or self.error else "open"

    def to_json(self) -> dict[str, object]:
        name, expect_failure = self.expectation.name, self.expectation.expect_failure
        return {"name": name, "passed": self.passed, "expect_failure": expect_failure, "reason": self.reason}


def in_region(expectation: WithRegion, points: Floats, world: World) -> Bools:
    outline = expectation.shape().outline().buffer(EPSILON, join_style="mitre")
    inside = shapely.intersects_xy(outline, points[:, 0], points[:, 1])
    inside[inside] = world.is_on_floor(points[inside], expectation.floor)
    return inside


def nearest_survivor(trace: Trace, spot: Position, world: World) -> int:
    survivors = np.flatnonzero(trace.ranked.fates == SURVIVED)
    away = lengths(trace.points.positions[survivors, : world.axes] - world.spot_of(spot))
    return int(survivors[comparable(away).argmin()])


def judge_query(expectation: OnQuery, result: Result, world: World) -> Verdict:
    if isinstance(expectation, OnRegion):
        return _region(expectation, result, world)
    if isinstance(expectation, Prefers):
        return _preference(expectation, result, world)
    picks = result.picked_points().positions[:, : world.axes]
    outcome = f"Option {quoted(result.option)} answers." if result.answer else _why_nothing(result)
    if isinstance(expectation, Finds):
        passed = expectation.finds == (result.answer is not None)
    else:
        assert isinstance(expectation, AnsweredBy)
        passed = result.option == expectation.option
    if passed:
        return Verdict(expectation, True, outcome, wanted=picks)
    wanted = [one for one in result.attempts if isinstance(expectation, AnsweredBy) and one.name == expectation.option]
    if wanted and result.answer:
        outcome = f"{outcome[:-1]}, since {_outcome(wanted[0])}."
    return Verdict(
        expectation, False, outcome, unwanted=picks, blame=_path(expectation, (wanted or result.attempts)[-1])
    )


def _outcome(attempt: Attempt) -> str:
    return f"{quoted(attempt.name)} {attempt.status.value} ({attempt.reason})"


def _why_nothing(result: Result) -> str:
    return f"No point is found: {'; '.join(map(_outcome, result.attempts))}."


def _path(expectation: OnQuery, attempt: Attempt, *inner: str | int) -> JsonPath:
    return *expectation.subject, "options", attempt.index, *inner


def _region(expectation: OnRegion, result: Result, world: World) -> Verdict:
    answer, inside = result.answer, isinstance(expectation, Inside)
    if answer is None or (trace := answer.trace) is None:
        removal, blame = _what_empties(expectation, result, world) if inside else ("", ())
        return Verdict(expectation, not inside, f"{_why_nothing(result)} {removal}".strip(), blame=blame)
    spots, ranking = trace.points.positions[:, : world.axes], trace.ranked.ranking
    good = in_region(expectation, spots, world) == inside
    wrong = trace.pool[~good[trace.pool]]
    side, other_side = ("in", "outside") if inside else ("outside", "in")
    if not len(wrong):
        picks = f"The pick, {spot_text(spots[trace.pool[0]])}, is" if len(trace.pool) == 1 else "Every possible pick is"
        return Verdict(expectation, True, f"{picks} {side} the region.", wanted=spots[trace.pool])
    if len(trace.pool) == 1:
        reason = f"The pick, {spot_text(spots[wrong[0]])}, is {other_side} the region."
    else:
        share = f"{len(wrong):,} of the {len(trace.pool):,} possible picks {'is' if len(wrong) == 1 else 'are'}"
        reason = f"{share} {other_side} the region, such as {spot_text(spots[wrong[0]])}."
    better = ranking[good[ranking] & ~np.isin(ranking, trace.pool)][:1]
    if not good[ranking].any():
        removal, blame = _what_empties(expectation, result, world) if inside else ("No point outside it survives.", ())
        return Verdict(
            expectation, False, f"{reason} {removal}", unwanted=spots[wrong], blame=blame or _path(expectation, answer)
        )
    if len(better):
        rival = f"{spot_text(spots[better[0]])}, the {'next ' * bool(good[trace.pool].any())}best {side} it"
        reason += f" It {_lead(trace, int(wrong[0]), int(better[0]), rival)}."
    return Verdict(expectation, False, reason, spots[better], spots[wrong])


def _lead(trace: Trace, winner: int, loser: int, rival: str) -> str:
    ahead, behind = comparable(trace.ranked.totals[[winner, loser]]).tolist()
    if ahead == behind:
        return f"ties at {figure(ahead)} with {rival}"
    more, less = told_apart(ahead, behind)
    gains = {
        one.test.id: one.scores[winner] - one.scores[loser] for one in trace.ranked.tests if one.scores is not None
    }
    edge = f", and gains most on {quoted(max(gains, key=gains.__getitem__))}" if len(gains) > 1 else ""
    return f"scores {more} against {less} for {rival}{edge}"


def _what_empties(expectation: OnRegion, result: Result, world: World) -> tuple[str, JsonPath]:
    """The stage that leaves the region without points, in the option that gets furthest."""
    found: list[tuple[int, str, JsonPath]] = []
    for attempt, trace in result.tried():
        ranked = trace.ranked
        fates = ranked.fates[ranked.placed() & in_region(expectation, trace.points.positions, world)]
        of = f" of {quoted(attempt.name)}" if len(result.attempts) > 1 else ""
        if (fates == SURVIVED).any():
            found.append((3, f"The points{of} in the region are below the threshold.", (*expectation.subject, "pick")))
        elif len(fates):
            last, count = ranked.tests[fates.max()], int((fates == fates.max()).sum())
            which = "every point" if count == len(fates) else f"the last {counted(count, 'point')}"
            words = f"The filter {quoted(last.test.id)}{of} removes {which} in the region."
            found.append((2, words, _path(expectation, attempt, "tests", last.index)))
        elif in_region(expectation, trace.generated, world).any():
            words = f"Projection{of} leaves no point in the region; is it walkable?"
            found.append((1, words, _path(expectation, attempt, "projection")))
        else:
            found.append(
                (0, f"The generator{of} puts no point in the region.", _path(expectation, attempt, "generator"))
            )
    return max(reversed(found), key=lambda one: one[0], default=(0, "", ()))[1:]


def _preference(expectation: Prefers, result: Result, world: World) -> Verdict:
    scored = [(attempt, trace) for attempt, trace in result.tried() if len(trace.ranked.ranking)]
    if not scored:
        return Verdict(expectation, False, _why_nothing(result), blame=_path(expectation, result.attempts[-1]))
    attempt, trace = scored[-1]
    better, worse = (nearest_survivor(trace, spot, world) for spot in (expectation.prefer, expectation.over))
    spots, (ours, theirs) = trace.points.positions[:, : world.axes], comparable(trace.ranked.totals[[better, worse]])
    if better == worse:
        reason = f"Both spots are nearest to the same surviving point, {spot_text(spots[better])}."
    else:
        first, second = (better, worse) if ours >= theirs else (worse, better)
        which = "better" if ours >= theirs else "worse"
        lead = _lead(trace, first, second, spot_text(spots[second]))
        reason = f"The spot marked {which}, {spot_text(spots[first])}, {lead}."
    removal, stage = _what_removes(trace, world.spot_of(expectation.prefer))
    blame = _path(expectation, attempt, *stage) if stage and ours <= theirs else ()
    return Verdict(
        expectation, bool(ours > theirs), f"{reason} {removal}".strip(), spots[[better]], spots[[worse]], blame
    )


def _what_removes(trace: Trace, spot: Position) -> tuple[str, JsonPath]:
    positions = np.where(trace.ranked.placed()[:, None], trace.points.positions, trace.generated)
    away = lengths(positions[:, : len(spot)] - spot)
    candidates = np.flatnonzero(trace.ranked.placed() | (trace.ranked.fates == NOT_PROJECTED))
    point = candidates[away[candidates].argmin()]
    fate = int(trace.ranked.fates[point])
    if away[point] > max(trace.points.spacing, 1.0):
        return "The generator puts no point at the preferred spot.", ("generator",)
    if fate == NOT_PROJECTED:
        return "Projection removes the preferred spot; is it walkable?", ("projection",)
    if fate == SURVIVED:
        return "", ()
    measured = trace.ranked.tests[fate]
    return f"The filter {quoted(measured.test.id)} removes the preferred spot.", ("tests", measured.index)


def judge_selector(expectation: OnSelector, history: History, until: float) -> Verdict:
    """The verdict on a selector's history. `until` is the last moment that the expectation speaks of."""
    clock = history.clock
    history = history.until(clock.tick_at_or_before(until) + 1)
    if isinstance(expectation, Chooses):
        target = [*history.names, None][history.targets[history.length - 1]]
        reason = f"At {amount(until, 's')} the target is {target or 'nobody'}"
        reason += "." if target == expectation.chooses else f", not {expectation.chooses or 'nobody'}."
        for last in history.switches[-1:]:
            reason += f" The last switch was at {amount(last.time, 's')}: {last.reason}"
        return Verdict(expectation, target == expectation.chooses, reason, time=until)
    assert isinstance(expectation, FewSwitches | FewFlipBacks)
    switches = [one for one in history.switches[1:] if one.time >= expectation.from_ - EPSILON]
    if isinstance(expectation, FewSwitches):
        count, most, verb = len(switches), expectation.max_switches, "switches"
    else:
        earlier = history.until(min(clock.tick_at_or_after(expectation.from_), history.length))
        count = report(history, history).flip_backs - report(earlier, earlier).flip_backs
        most, verb = expectation.max_flip_backs, "flips back"
    reason = sentence(
        f"the agent {verb} {counted(count, 'time')}{expectation.stretch()}; the most allowed is {most:,}."
    )
    return Verdict(expectation, count <= most, reason, time=switches[most].time if count > most else None)
