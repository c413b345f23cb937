"""Which of a query's points an agent goes to, and whether the one that it has is still good."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Bools, Floats, lengths
from ..declare.words import figure, told_apart
from ..query.trace import SURVIVED, Trace
from ..world.contract import NO_SPOT, World
from ..world.units import XYZ, Position

# A walkable spot that projects further than this from itself is walkable no longer.
_SAME_SPOT = 0.1


class Goal(NamedTuple):
    spot: Position  # This is the query's point, which may be off the navgraph.
    position: XYZ


class Room(NamedTuple):
    """The spots that an agent keeps its distance from."""

    taken: Floats  # Other agents stand here, or are going here.
    spacing: float
    barred: tuple[Position, ...] = ()  # It has just failed to get to these.

    def is_free(self, positions: Floats) -> Bools:
        axes = self.taken.shape[1]  # Among floors, a spot overhead is another spot.
        free = _clear_of(positions[:, :axes], self.taken, self.spacing)
        if not self.barred:
            return free
        return free & _clear_of(positions[:, :axes], np.array(self.barred)[:, :axes], max(self.spacing, 1.0))


def _clear_of(xy: Floats, spots: Floats, room: float) -> Bools:
    if len(xy) == 1:
        return np.array([np.count_nonzero(lengths(xy - spots) >= room - EPSILON) == len(spots)])
    low, high = np.fmin.reduce(xy, initial=np.inf) - room, np.fmax.reduce(xy, initial=-np.inf) + room
    free = np.ones(len(xy), np.bool_)
    for spot in spots[((spots >= low) & (spots <= high)).all(axis=1)]:
        free &= lengths(xy - spot) >= room - EPSILON
    return free


def best_goal(trace: Trace, world: World, start: Floats, room: Room) -> Goal | None:
    """The query's pick, or else the best spot that is free and can be reached."""
    spots = trace.points.positions[np.concatenate([trace.picked, trace.ranked.ranking])]
    # Mostly the first will do, and the world is then spared the rest.
    for batch in (spots[:1], spots[1:32], spots[32:]):
        ends, numbers = world.walk_ends(batch)
        usable = np.flatnonzero((numbers != NO_SPOT) & room.is_free(ends))
        for best in usable[np.isfinite(world.path_lengths(start, batch[usable]))][:1].tolist():
            return Goal(tuple(batch[best, : world.axes].tolist()), tuple(ends[best].tolist()))
    return None


def why_out_of_reach(goal: Goal, world: World, start: Floats) -> str:
    """Empty if it can still be walked to. An agent that is between nodes of a sparse navgraph cannot tell."""
    position = np.array([goal.position])
    ends, numbers = world.walk_ends(np.vstack([position, start]))
    if numbers[0] == NO_SPOT or math.dist(ends[0, : world.axes], position[0, : world.axes]) > _SAME_SPOT:
        return "its spot can no longer be stood on"
    is_cut_off = numbers[1] != NO_SPOT and np.isinf(world.path_lengths(start, position)[0])
    return "there is no longer a way to its spot" if is_cut_off else ""


def why_leave(trace: Trace, spot: Position, arrived: bool, room: Room, margin: float) -> str:
    """Empty if the query rates the spot about as highly as the best one that is free."""
    if trace.pick.random:
        # Another draw says nothing against this one.
        return "it arrived, and drew its next spot at random" if arrived else ""
    ranked = trace.ranked
    # Points move with the agent or its target, so those nearby speak for the spot; once there, only the nearest.
    away = np.where(ranked.placed(), lengths(trace.points.positions[:, : len(spot)] - spot), np.inf)
    reach = max(0.75 * trace.points.spacing, 0.5)
    there = (away <= (min(reach, away.min()) if arrived else reach) + EPSILON) & (ranked.fates == SURVIVED)
    if not there.any():
        nearest = int(away.argmin())
        return _why_rejected(trace, nearest) if away[nearest] <= reach + EPSILON else "its spot left the query's points"
    rivals = np.flatnonzero((room.is_free(trace.points.positions) & (ranked.fates == SURVIVED)) | there)
    best, own = (int(some[ranked.totals[some].argmax()]) for some in (rivals, np.flatnonzero(there)))
    weights = sum(abs(one.test.score.weight) for one in ranked.tests if one.test.score is not None)
    needed = margin * (abs(ranked.totals[best]) if ranked.method == "product" else weights)
    return "" if ranked.totals[own] >= ranked.totals[best] - needed - EPSILON else _why_beaten(trace, own, best, needed)


def _why_rejected(trace: Trace, point: int) -> str:
    measured = trace.ranked.tests[trace.ranked.fates[point]]
    return f"its spot failed {measured.test.id} ({measured.test.value_text(float(measured.values[point]))})"


def _why_beaten(trace: Trace, own: int, best: int, needed: float) -> str:
    totals, scored = (
        trace.ranked.totals,
        {one.test.id: one.scores for one in trace.ranked.tests if one.scores is not None},
    )
    edge = max(scored, key=lambda name: scored[name][best] - scored[name][own])
    new, old = told_apart(float(totals[best]), float(totals[own]))
    lead = f"{figure(float(totals[best] - totals[own]))} ahead where {figure(needed)} is needed"
    return f"a spot scored {new} against {old}, {lead}; it gained most on {edge}"
