"""Generating waypoints on every floor, by thinning out the layered grid."""

from itertools import pairwise

import numpy as np
import shapely
from scipy.sparse import coo_array, csgraph

from ...arrays import EPSILON, Bools, Floats, Ints, components, lengths
from ...declare.errors import InputError, check_limit, raise_first
from ..geometry import Geometry
from ..level import Level
from ..navgraphs import WAYPOINT_LIMIT
from ..shapes import dots_of
from .building import Building
from .grid import LayeredGrid


def candidates_on_floors(level: Level, spacing: float) -> tuple[Floats, int, Ints, Ints]:
    """Positions, of which so many first are waypoints; the straight walks among those; and the legs of bent ones.

    Each square of a lattice has a waypoint for every piece of floor in it.
    """
    raise_first((building := Building(Geometry(level))).faults)
    grid = LayeredGrid(building)
    if not grid.node_count:
        raise InputError("no floor can be walked on")
    node, way = np.nonzero(grid.table[:, :4:2] >= 0)
    steps = np.column_stack([node, grid.table[node, 2 * way]]).astype(np.int64)
    squares = (grid.positions[:, :2] - level.bounds[:2]) // spacing
    is_inner = (squares[steps[:, 0]] == squares[steps[:, 1]]).all(axis=1)
    pieces = components(grid.node_count, *steps[is_inner].T)
    check_limit(int(pieces.max()) + 1, WAYPOINT_LIMIT, "waypoints")
    middles = _middles(grid.positions, pieces)

    dots = dots_of(grid.positions[middles, :2])
    pairs = shapely.STRtree(dots).query(dots, "dwithin", 1.5 * spacing).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    straight = pairs[_are_straight(grid, middles[pairs])]

    # Pieces that touch, with no straight walk between their middles, are joined by way of a step across their border.
    borders = steps[~is_inner]
    touching = np.sort(pieces[borders], axis=1) @ (len(middles), 1)
    touching, firsts = np.unique(touching, return_index=True)
    borders = borders[firsts[~np.isin(touching, straight @ (len(middles), 1))]]
    legs = _legs(grid, _ways_across(borders, steps[is_inner], middles, grid.node_count))
    nodes = np.concatenate([middles, np.setdiff1d(legs, middles)])
    places = np.empty(grid.node_count, np.int64)
    places[nodes] = np.arange(len(nodes))
    return grid.positions[nodes].round(3), len(middles), straight, places[legs]


def _middles(positions: Floats, pieces: Ints) -> Ints:
    """The node that is nearest to the centre of each piece."""
    centres = np.column_stack([np.bincount(pieces, axis) for axis in positions.T]) / np.bincount(pieces)[:, None]
    order = np.lexsort([lengths(positions - centres[pieces]), pieces])
    return order[np.unique(pieces[order], return_index=True)[1]]


def _are_straight(grid: LayeredGrid, pairs: Ints) -> Bools:
    """Whether stepping from node to node along the line from each pair's first leads to its second."""
    starts, ends = grid.positions[pairs.T]
    cells = np.rint((ends - starts)[:, :2] / grid.spacing).astype(np.int64)
    at, wanted, taken = pairs[:, 0].copy(), np.abs(cells), np.zeros_like(cells)
    room = grid.radius + 2 * EPSILON
    while len(going := np.flatnonzero((at >= 0) & (taken < wanted).any(axis=1))):
        due = (taken[going] + 0.5) * wanted[going, ::-1]
        axis = (due[:, 1] < due[:, 0]).astype(np.int64)
        at[going] = grid.table[at[going], 2 * axis + (cells[going, axis] < 0)]
        taken[going, axis] += 1
        share = taken[going].sum(axis=1) / wanted[going].sum(axis=1)
        on_line = starts[going] + (ends - starts)[going] * share[:, None]
        at[going[grid.building.room_from_obstacles(on_line, 2 * room) < room]] = -1
    return at == pairs[:, 1]


def _ways_across(borders: Ints, inner_steps: Ints, middles: Ints, count: int) -> list[list[int]]:
    """The nodes from the middle of one piece, over each of these steps, to the middle of the other."""
    network = coo_array((np.ones(len(inner_steps)), tuple(inner_steps.T)), shape=(count, count))
    parents = csgraph.dijkstra(network, directed=False, indices=middles, return_predecessors=True, min_only=True)[1]

    def inward(node: int) -> list[int]:
        nodes = [node]
        while parents[nodes[-1]] >= 0:
            nodes.append(int(parents[nodes[-1]]))
        return nodes

    return [inward(first)[::-1] + inward(second) for first, second in borders.tolist()]


def _legs(grid: LayeredGrid, ways: list[list[int]]) -> Ints:
    """Each way is halved until its parts are straight."""
    legs: list[tuple[int, int]] = []
    while ways:
        straight = _are_straight(grid, np.array([(way[0], way[-1]) for way in ways])).tolist()
        legs += [(way[0], way[-1]) for way, done in zip(ways, straight, strict=True) if done or len(way) == 2]
        bent = [way for way, done in zip(ways, straight, strict=True) if not done and len(way) > 2]
        ways = [way[a : b + 1] for way in bent for a, b in pairwise((0, len(way) // 2, len(way) - 1))]
    return np.array(legs, np.int64).reshape(-1, 2)
