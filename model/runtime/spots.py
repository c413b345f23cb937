"""Which of a query's points an agent goes to, and whether the one that it has is still good."""

from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Bools, Floats, lengths
from ..query.situation import Situation
from ..query.trace import SURVIVED, Trace
from ..world.contract import NO_SPOT
from ..world.units import XY, XYZ

# Another spot must be better by this share of the query's weights before the agent changes its mind.
WORTH_MOVING = 0.1
ELBOW_ROOM = 1.5  # metres between the spots of two agents


class Goal(NamedTuple):
    spot: XY  # This is the query's point, which may be off the navgraph.
    position: XYZ


def is_free(xy: Floats, taken: Floats) -> Bools:
    if len(xy) == 1:
        return np.array([(lengths(xy - taken) >= ELBOW_ROOM - EPSILON).all()])
    low, high = np.fmin.reduce(xy, initial=np.inf) - ELBOW_ROOM, np.fmax.reduce(xy, initial=-np.inf) + ELBOW_ROOM
    free = np.ones(len(xy), np.bool_)
    for spot in taken[((taken >= low) & (taken <= high)).all(axis=1)]:
        free &= lengths(xy - spot) >= ELBOW_ROOM - EPSILON
    return free


def best_goal(trace: Trace, view: Situation, taken: Floats) -> Goal | None:
    """The query's pick, or else the best spot that is free and can be reached."""
    spots = trace.points.positions[np.concatenate([trace.picked, trace.ranked.ranking])]
    ends, numbers = view.world.walk_ends(spots)
    usable = np.flatnonzero((numbers != NO_SPOT) & is_free(ends[:, :2], taken))
    for batch in (usable[:1], usable[1:]):  # The search for one spot ends early, and mostly that one will do.
        walks = view.world.path_lengths(view.members("self").positions[0], spots[batch])
        for best in batch[np.isfinite(walks)][:1].tolist():
            return Goal(tuple(spots[best, :2].tolist()), tuple(ends[best].tolist()))
    return None


def still_good(trace: Trace, spot: XY, arrived: bool, taken: Floats) -> bool:
    """Whether the query rates the spot about as highly as the best one that is free."""
    if trace.pick.random:
        return not arrived  # another draw says nothing against this one
    ranked = trace.ranked
    # Points move with the agent or its target, so those nearby speak for the spot; once there, only the nearest.
    away = np.where(ranked.placed(), lengths(trace.points.xy - spot), np.inf)
    reach = max(0.75 * trace.points.spacing, 0.5)
    there = (away <= (min(reach, away.min()) if arrived else reach) + EPSILON) & (ranked.fates == SURVIVED)
    if not there.any():
        return False
    best = ranked.totals[(is_free(trace.points.xy, taken) & (ranked.fates == SURVIVED)) | there].max()
    weights = sum(abs(one.test.score.weight) for one in ranked.tests if one.test.score is not None)
    margin = WORTH_MOVING * (abs(best) if ranked.method == "product" else weights)
    return bool(ranked.totals[there].max() >= best - margin - EPSILON)
