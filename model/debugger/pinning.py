"""Why one point got what it got."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, lengths
from ..declare.errors import quoted
from ..declare.words import figure
from ..query.guides import Ray, Stroke, Walk
from ..query.picking import RandomAbove
from ..query.situation import Situation
from ..query.trace import DUPLICATE, NOT_PROJECTED, Attempt, Measured, Result, Status, Trace
from ..recording.recorded_world import NotRecorded, RecordedWorld
from ..world.contract import World
from ..world.units import Position
from .suggestions import Suggestion, suggestions

if TYPE_CHECKING:
    from ..level.world import LevelWorld

MOST_RAYS = 64


@dataclass(frozen=True)
class CastRay:
    eye: Floats
    target: Floats
    blocker: str | None
    stop: Floats


@dataclass(frozen=True)
class Pinned:
    point: int
    advice: str = ""  # This is shown when there is nothing to suggest.
    suggestions: list[Suggestion] = field(default_factory=list)
    rays: list[CastRay] = field(default_factory=list)
    paths: list[Floats] = field(default_factory=list)
    strokes: list[Floats] = field(default_factory=list)


def shown_positions(trace: Trace, axes: int = 2) -> Floats:
    """Where each point is drawn: on its node, or where it was generated if it got none."""
    return np.where(trace.ranked.placed()[:, None], trace.points.positions[:, :axes], trace.generated[:, :axes])


def point_near(trace: Trace, positions: Floats, spot: Position, reach: float) -> int | None:
    """The point that is drawn nearest to a spot. One that is in the running goes before one that is not."""
    if not len(positions):
        return None
    distances = lengths(positions[:, : len(spot)] - spot[: positions.shape[1]]) + 1e-6 * ~trace.ranked.placed()
    nearest = int(distances.argmin())
    return nearest if distances[nearest] <= reach else None


def verdict(trace: Trace, point: int) -> str:
    ranked = trace.ranked
    fate = int(ranked.fates[point])
    if fate == NOT_PROJECTED:
        return "Rejected by projection: no walkable node is within reach"
    if fate == DUPLICATE:
        return "A duplicate: an earlier point took the same node"
    if fate >= 0:
        measured = ranked.tests[fate]
        test, value = measured.test, float(measured.values[point])
        found = test.answer(bool(value)) if test.is_binary and not np.isnan(value) else test.value_text(value)
        return f"Rejected by {test.id}: {'it has no value here' if np.isnan(value) else found}"
    place = int(np.argmax(ranked.ranking == point)) + 1
    lead = "Picked: rank" if point in trace.picked else "Rank"
    return f"{lead} {place:,} of {len(ranked.ranking):,}, total {figure(ranked.totals[point])}"


def explain(
    result: Result, attempt: Attempt, point: int, situation: Situation, world: "LevelWorld", test_index: int | None
) -> Pinned:
    """With a test's index, only that test's evidence; without, the rays and paths of all."""
    trace = attempt.trace
    assert trace is not None
    if not trace.ranked.placed()[point]:
        return Pinned(point, "No weight or filter bound can make it win: it is out before any test.")
    pinned, one = _advised(result, attempt, trace, point), trace.points.take(np.array([point]))
    for measured in trace.ranked.tests:
        if test_index not in (None, measured.index) or np.isnan(measured.values[point]):
            continue
        for evidence in measured.test.evidence(situation, one)[:MOST_RAYS]:
            match evidence:
                case Ray(eye, target):
                    pinned.rays.append(_cast(eye, target, situation.world, world))
                case Walk(start, by_cost):
                    pinned.paths.append(world.path(start, one.positions, by_cost))
                case Stroke(xy) if test_index is not None:
                    pinned.strokes.append(xy)
    return pinned


def _cast(eye: Floats, target: Floats, asked: World, level: "LevelWorld") -> CastRay:
    """A recorded answer has the last word, and the level can only say what was in the way."""
    found = level.obstruction(eye, target)
    if isinstance(asked, RecordedWorld):
        with suppress(NotRecorded):
            found = None if asked.sees(eye[None], target[None]).item() else found or ("the game", (eye + target) / 2)
    return CastRay(eye, target, *found or (None, target))


def _advised(result: Result, attempt: Attempt, trace: Trace, point: int) -> Pinned:
    if attempt.status is Status.UNNEEDED and result.answer:
        return Pinned(point, f"No change here can make it win: {quoted(result.answer.name)} answers first.")
    if trace.pool[:1].tolist() == [point]:
        return Pinned(point, "This is the best point.")
    if found := suggestions(trace, point):
        return Pinned(point, suggestions=found)
    failed = [measured for measured in trace.ranked.tests if not measured.passed[point]]
    if len(failed) > 1:
        why = f"{' and '.join(one.test.id for one in failed)} each reject it"
    elif failed and not _a_bound_could_admit(failed[0], point):
        why = f"{failed[0].test.id} rejects it and has no bound to move"
    elif isinstance(trace.pick, RandomAbove):
        why = "whichever one you change, another point still beats it or it misses the pick's threshold"
    else:
        why = "whichever one you change, another point still beats it"
    return Pinned(point, f"No change of one weight or filter bound makes it win: {why}.")


def _a_bound_could_admit(measured: Measured, point: int) -> bool:
    rule = measured.test.filter
    return rule is not None and rule.equals is None and bool(np.isfinite(measured.values[point]))
