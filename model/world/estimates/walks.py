"""Estimates that are made from projection and the lengths of walks."""

import numpy as np

from ...arrays import EPSILON, Floats, Ints, lengths
from ...steps import Steps
from ..contract import NO_SPOT, Landing, Paths
from .asking import Asker, lattice_around

# From anywhere in a square of a lattice, one of its corners is within this share of the spacing.
HALF_DIAGONAL = 0.71
# A path steps to a node up to two rows and columns away.
_AROUND = np.indices((5, 5)).reshape(2, -1).T
# Of steps that fit the lengths equally well, this much weight prefers the one that heads straight for the start.
_STRAIGHTNESS = 0.05


def path_costs(ask: Asker, start: Floats, points: Floats) -> Steps[Floats]:
    return ask.path_lengths(start, points)


def project_on_island(ask: Asker, points: Floats, max_distance: float, home: Floats) -> Steps[Landing]:
    positions, spots = yield from ask.project(points, max_distance)
    found, spots = np.flatnonzero(spots != NO_SPOT), spots.copy()
    spots[found[np.isinf((yield from ask.path_lengths(home, positions[found])))]] = NO_SPOT
    return Landing(positions, spots)


def reachable(ask: Asker, start: Floats, distance: float, spacing: float) -> Steps[tuple[Floats, float]]:
    centre = ask.world.project(start[None], ask.world.reach)
    if centre.spots[0] == NO_SPOT:
        return np.empty((0, 3)), spacing
    lattice = lattice_around(centre.positions[0], distance, spacing)[0]
    positions, spots = yield from ask.project(lattice, HALF_DIAGONAL * spacing)
    firsts = np.sort(np.unique(spots, return_index=True)[1])
    positions = positions[firsts[spots[firsts] != NO_SPOT]]
    return positions[(yield from ask.path_lengths(start, positions)) <= distance + EPSILON], spacing


def paths(ask: Asker, start: Floats, points: Floats) -> Steps[Paths]:
    """The lengths of the walks to a lattice fall toward the start, so each path is traced by going down them."""
    world, walks = ask.world, (yield from ask.path_lengths(start, points))
    asked = np.flatnonzero(np.isfinite(walks))
    if not len(asked):
        return Paths(start[None], np.zeros(1, np.int64), np.zeros(1), np.full(len(points), -1))
    origin, spacing = world.project(start[None], world.reach).positions[0], max(world.reach / 2, 0.1)
    lattice, inside = lattice_around(origin, float(walks[asked].max()) + spacing, spacing)
    landed, spots = yield from ask.project(lattice, HALF_DIAGONAL * spacing)
    cells, landed = np.argwhere(inside)[spots != NO_SPOT], landed[spots != NO_SPOT]
    away = np.concatenate([[0], (yield from ask.path_lengths(start, landed)), walks[asked]])

    # Node 0 is the start, then come the lattice's, and then the points. A frame of two cells holds no node.
    nodes, grid = np.vstack([origin, landed, points[asked]]), np.full(np.add(inside.shape, 4), -1)
    grid[tuple(cells.T + 2)] = 1 + np.arange(len(cells))
    nearest = np.floor((points[asked, 1::-1] - origin[1::-1]) / spacing + 0.5).astype(np.int64) + len(inside) // 2
    cells = np.vstack([[0, 0], cells, nearest.clip(0, len(inside) - 1)])

    def parents_of(these: Ints) -> Ints:
        around = grid[tuple((cells[these, None] + _AROUND).transpose(2, 0, 1))]
        steps, homeward = lengths(nodes[around, :2] - nodes[these, None, :2]), lengths(nodes[around, :2] - origin[:2])
        misfit = np.abs(away[around] + steps - away[these, None]) + _STRAIGHTNESS * (steps + homeward)
        misfit[(around < 0) | (away[around] >= away[these, None] - 1e-6)] = np.inf
        best = (misfit <= misfit.min(axis=1, keepdims=True) + 1e-6).argmax(axis=1)
        return np.where(np.isinf(misfit).all(axis=1), 0, around[np.arange(len(these)), best])

    parents, front = np.full(len(nodes), -1), np.arange(len(nodes) - len(asked), len(nodes))
    parents[0] = 0
    while len(front):
        parts = yield from ask.pieces("trace", len(front), lambda at, front=front: parents_of(front[at]))
        parents[front] = np.concatenate(parts)
        front = np.unique(parents[front])
        front = front[parents[front] < 0]
    used, places, ends = parents >= 0, np.cumsum(parents >= 0) - 1, np.full(len(points), -1)
    ends[asked] = places[len(nodes) - len(asked) :]
    return Paths(nodes[used], places[parents[used]], away[used] - away[parents[used]], ends)
