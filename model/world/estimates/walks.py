"""Estimates that are made from projection and the lengths of walks."""

from typing import NamedTuple

import numpy as np

from ...arrays import EPSILON, Floats, Ints, lengths
from ...steps import Steps
from ..contract import NO_SPOT, Landing, Paths
from .asking import LAYER, Asker, lattice_around

# From anywhere in a square of a lattice, one of its corners is within this share of the spacing.
HALF_DIAGONAL = 0.71
# A path steps to a node up to two rows and columns away.
_AROUND = np.indices((5, 5)).reshape(2, -1).T
# Of steps that fit the lengths equally well, this much weight prefers the one that heads straight for the start.
_STRAIGHTNESS = 0.05
# One layer may fall between two storeys, so the search ends only after this many in a row have found nothing.
_MOST_MISSES = 2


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
    found = yield from _lattice(ask, start, centre.positions[0], distance, spacing)
    firsts = np.sort(np.unique(found.spots, return_index=True)[1])
    return found.positions[firsts[found.walks[firsts] <= distance + EPSILON]], spacing


class _Lattice(NamedTuple):
    """The points of a lattice that found a spot."""

    cells: Ints  # Each has its layer, row and column.
    positions: Floats
    spots: Ints
    walks: Floats


def _lattice(ask: Asker, start: Floats, origin: Floats, radius: float, spacing: float) -> Steps[_Lattice]:
    """Among floors, it is laid again higher and then lower, for as long as that finds new spots within the walk."""
    points, inside = lattice_around(origin, radius, spacing)
    layers: list[_Lattice] = []
    for rise, number in ((LAYER, 0), (-LAYER, 1)) if ask.world.axes == 3 else ((0, 0),):
        misses = 0
        while misses < _MOST_MISSES and not (layers and rise == 0):
            landed, spots = yield from ask.project(points + np.array([0, 0, number * rise]), HALF_DIAGONAL * spacing)
            new = ~np.isin(spots, np.concatenate([[NO_SPOT], *(one.spots for one in layers)]))
            cells, walks = np.argwhere(inside)[new], (yield from ask.path_lengths(start, landed[new]))
            cells = np.column_stack([np.full(len(cells), len(layers)), cells])
            layers.append(_Lattice(cells, landed[new], spots[new], walks))
            number, misses = number + 1, 0 if (walks <= radius + EPSILON).any() else misses + 1
    return _Lattice(*map(np.concatenate, zip(*layers, strict=True)))


def paths(ask: Asker, start: Floats, points: Floats) -> Steps[Paths]:
    """The lengths of the walks to a lattice fall toward the start, so each path is traced by going down them."""
    world, walks = ask.world, (yield from ask.path_lengths(start, points))
    asked = np.flatnonzero(np.isfinite(walks))
    if not len(asked):
        return Paths(start[None], np.zeros(1, np.int64), np.zeros(1), np.full(len(points), -1))
    origin, spacing = world.project(start[None], world.reach).positions[0], max(world.reach / 2, 0.1)
    radius = float(walks[asked].max()) + spacing
    cells, landed, _, to_lattice = yield from _lattice(ask, start, origin, radius, spacing)
    away, side = np.concatenate([[0], to_lattice, walks[asked]]), 2 * int((radius + EPSILON) // spacing) + 1

    # Node 0 is the start, then come the lattice's, and then the points. A frame of two cells holds no node.
    nodes = np.vstack([origin, landed, points[asked]])
    grid = np.full((side + 4, side + 4, cells[:, 0].max(initial=0) + 1), -1)
    grid[cells[:, 1] + 2, cells[:, 2] + 2, cells[:, 0]] = 1 + np.arange(len(cells))
    nearest = np.floor((points[asked, 1::-1] - origin[1::-1]) / spacing + 0.5).astype(np.int64) + side // 2
    cells = np.vstack([[0, 0], cells[:, 1:], nearest.clip(0, side - 1)])

    def parents_of(these: Ints) -> Ints:
        around = grid[tuple((cells[these, None] + _AROUND).transpose(2, 0, 1))].reshape(len(these), -1)
        steps, homeward = lengths(nodes[around, :2] - nodes[these, None, :2]), lengths(nodes[around, :2] - origin[:2])
        misfit = np.abs(away[around] + steps - away[these, None]) + _STRAIGHTNESS * (steps + homeward)
        misfit[(around < 0) | (away[around] >= away[these, None] - 1e-6)] = np.inf
        if world.axes == 3:
            misfit[np.abs(nodes[around, 2] - nodes[these, None, 2]) > np.minimum(steps + 0.5, LAYER)] = np.inf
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
