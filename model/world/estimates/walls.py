"""Estimates that are made by feeling for walls with fans of short, level rays."""

from typing import NamedTuple

import numpy as np

from ...arrays import EPSILON, Floats, headings, lengths, pairs
from ...declare.errors import check_limit
from ...steps import Steps
from ..contract import NO_SPOT, POINT_LIMIT, Cover, CoverRequest, World
from ..thinning import thinned
from .asking import Asker, by_floor

RAYS = headings(np.arange(24) * 15 + 4)  # The odd start keeps rays from running along the walls of a square level.
RAY_LENGTH = 1.25  # This is in squares, each of which has one fan.
PARTS = 8  # Each round finds in which of this many parts of its stretch a ray stops.
ANKLE = 0.3
# A fan from a square that is this many squares further off cannot reach a point's surroundings.
_MARGIN = 2.7
_DIRECT = 1.1  # A walk that is at most this many times the straight line has gone round nothing.
# Two hits that are further apart than this, in squares, are taken to be on different walls.
_SAME_WALL = 0.43


class _Hits(NamedTuple):
    """Where the rays of some fans stop. Each array but `feet` has a row for each fan and a column for each ray."""

    feet: Floats
    spots: Floats  # These are at the height of the fan's floor, and NaN for a ray that meets no wall.
    behind: Floats  # This is the walkable spot just behind each, or NaN.


def clearance(ask: Asker, points: Floats, max_distance: float) -> Steps[Floats]:
    room = np.empty(len(points))
    for some in by_floor(points, ask.world):
        room[some] = yield from _clearance_on_one_floor(ask, points[some], max_distance)
    return room


def _clearance_on_one_floor(ask: Asker, points: Floats, max_distance: float) -> Steps[Floats]:
    from scipy.spatial import KDTree

    feet, hits, behind = yield from _hits(ask, points, max_distance, ANKLE, rounds=1)

    def drop_bushes(fan: int) -> None:
        """What can be walked straight through blocks only sight."""
        rays = np.flatnonzero(~np.isnan(behind[fan, :, 0]))
        straight = lengths(behind[fan, rays, :2] - feet[fan, :2])
        hits[fan, rays[ask.world.path_lengths(feet[fan], behind[fan, rays]) <= _DIRECT * straight + EPSILON]] = np.nan

    doubtful = np.flatnonzero(~np.isnan(behind[..., 0]).all(axis=1))
    yield from ask.pieces("bushes", len(doubtful), lambda at: [*map(drop_bushes, doubtful[at])])
    walls = hits[~np.isnan(hits[..., 0]), : ask.world.axes]
    return np.minimum(
        KDTree(walls).query(points[:, : ask.world.axes], distance_upper_bound=max_distance)[0], max_distance
    )


def cover(ask: Asker, centres: Floats, wanted: CoverRequest) -> Steps[Cover]:
    """Nothing tells one obstacle from another here, so the tag is not heeded."""
    height, hits = max(wanted.min_height - 0.05, 0.05), np.empty((0, len(RAYS), 3))
    for some in by_floor(centres, ask.world):
        found = yield from _hits(ask, centres[some], wanted.radius + wanted.gap, height, rounds=2)
        hits = np.concatenate([hits, found.spots])
    along = (np.roll(hits, -1, axis=1) - hits).reshape(-1, 3)[:, :2]
    walls = np.flatnonzero(lengths(along) <= _SAME_WALL * _square(ask.world))
    # A fan turns left, so the wall is on the right of the way from each hit to the next.
    normals = along[walls, ::-1] * (-1, 1) / lengths(along[walls])[:, None]
    spots = hits.reshape(-1, 3)[walls]
    spots[:, :2] += along[walls] / 2 + wanted.gap * normals
    kept = thinned(spots[:, : ask.world.axes], 0.8 * wanted.spacing, len(spots))
    return Cover(ask.world.on_ground(spots[kept]), normals[kept], np.full(len(kept), -1))


def _square(world: World) -> float:
    return max(world.reach, 0.2)


def _hits(ask: Asker, points: Floats, within: float, height: float, rounds: int) -> Steps[_Hits]:
    square = _square(ask.world)
    landed, spots = yield from ask.project(_middles_near(points, within + _MARGIN * square, square), 0.71 * square)
    feet = landed[spots != NO_SPOT]
    parts = yield from ask.pieces(
        ("fans", rounds), len(feet), lambda at: [_fan(ask.world, foot, height, square, rounds) for foot in feet[at]]
    )
    stops = np.array([fan for part in parts for fan in part]).reshape(len(feet), len(RAYS), 1)
    ahead = np.column_stack([RAYS, np.zeros(len(RAYS))])
    hits, (fan, ray) = feet[:, None] + stops * ahead, np.nonzero(~np.isnan(stops[..., 0]))
    # A ray that runs into a slope or the side of a platform has met no wall, but a floor that is higher than its own.
    beyond, found = yield from ask.project(hits[fan, ray] + square / 4 * ahead[ray], square / 4)
    is_floor = (found != NO_SPOT) & (beyond[:, 2] > feet[fan, 2] + height / 2)
    hits[fan[is_floor], ray[is_floor]] = np.nan
    behind, is_open = np.full(hits.shape, np.nan), (found != NO_SPOT) & ~is_floor
    behind[fan[is_open], ray[is_open]] = beyond[is_open]
    return _Hits(feet, hits, behind)


def _middles_near(points: Floats, within: float, square: float) -> Floats:
    """Row by row, the middle of each square that is within a distance of the middle of a point's own."""
    own, firsts = np.unique(pairs(np.floor(points[:, 1::-1] / square)), return_index=True)
    half = within // square
    check_limit((2 * half + 1) ** 2 * len(own), 10 * POINT_LIMIT, "squares to look for walls in")
    around = np.add.outer(np.arange(-half, half + 1), 1j * np.arange(-half, half + 1)).ravel()
    around = around[np.abs(around) * square <= within]
    cells, sources = np.unique(np.add.outer(own, around), return_index=True)
    floors = points[firsts[sources // len(around)], 2]
    return np.column_stack([(np.imag(cells) + 0.5) * square, (np.real(cells) + 0.5) * square, floors])


def _fan(world: World, foot: Floats, height: float, square: float, rounds: int) -> Floats:
    """How far each ray gets, or NaN. Every eye needs a call of its own, since `sees` pairs each with every target."""
    eye, stretch = np.add(foot, (0, 0, height)), RAY_LENGTH * square

    def are_clear(directions: Floats, distances: Floats) -> np.ndarray:
        targets = np.tile(eye, (*distances.shape, 1))
        targets[..., :2] += distances[..., None] * directions[:, None]
        return world.sees(eye[None], targets.reshape(-1, 3)).reshape(distances.shape)

    stops = np.full(len(RAYS), np.nan)
    blocked = np.flatnonzero(~are_clear(RAYS, np.full((len(RAYS), 1), stretch)))
    if len(blocked):
        clear_to = np.zeros(len(blocked))
        for _ in range(rounds):
            stretch /= PARTS
            clear = are_clear(RAYS[blocked], clear_to[:, None] + stretch * np.arange(1, PARTS))
            clear_to += stretch * np.logical_and.accumulate(clear, axis=1).sum(axis=1)
        stops[blocked] = clear_to + stretch / 2
    return stops
