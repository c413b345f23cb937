"""Which of a query's points an agent goes to, and whether the one that it has is still good."""

from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Bools, Floats, lengths
from ..query.trace import SURVIVED, Trace
from ..world.protocol import Survey, walk_ends
from ..world.units import XY

# Another spot must be better by this share of the query's weights before the agent changes its mind.
WORTH_MOVING = 0.1
ELBOW_ROOM = 1.5  # metres between the spots of two agents


class Way(NamedTuple):
    spot: XY  # as the query gave it, which may be off the navgraph
    nodes: Floats


def is_free(xy: Floats, taken: Floats) -> Bools:
    if len(xy) == 1:
        return np.array([(lengths(xy - taken) >= ELBOW_ROOM - EPSILON).all()])
    low, high = np.fmin.reduce(xy, initial=np.inf) - ELBOW_ROOM, np.fmax.reduce(xy, initial=-np.inf) + ELBOW_ROOM
    free = np.ones(len(xy), np.bool_)
    for spot in taken[((taken >= low) & (taken <= high)).all(axis=1)]:
        free &= lengths(xy - spot) >= ELBOW_ROOM - EPSILON
    return free


def best_way(trace: Trace, survey: Survey, start: Floats, taken: Floats) -> Way | None:
    """To the query's pick, or else to the best spot that is free and can be reached."""
    spots = trace.points.xy[np.concatenate([trace.picked, trace.ranked.ranking])]
    ends, nodes = walk_ends(survey, spots)
    spots = spots[(nodes >= 0) & is_free(ends, taken)]
    for batch in (spots[:1], spots[1:]):  # the search for one spot ends early, and mostly that one will do
        tree = survey.path_tree(start, batch, by_cost=True)
        for index in np.flatnonzero(tree.ends >= 0)[:1].tolist():
            return Way((float(batch[index, 0]), float(batch[index, 1])), tree.path(index))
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
