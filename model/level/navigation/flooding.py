"""Path searches on a grid, each in a patch around its source, so that its cost does not depend on the level's size."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...arrays import EPSILON, Floats, Ints
from ...kernels.grid import LinkBits, Window, label_islands
from ...kernels.paths import Nodes, flood
from ...world.path_tree import PathTree
from ..prisms import Prisms
from .lattice import STEPS, Lattice

_SPANS = np.hypot(*STEPS.T)
_FRAME = 2  # The longest step spans this many cells each way.


class Patch:
    """The nodes up to `radius` rows and columns from one, in a frame of unlinked places. Place 0 stands for no node."""

    def __init__(self, lattice: Lattice, centre: int, radius: int) -> None:
        row, column = divmod(centre, lattice.columns)
        left, right = max(column - radius, 0), min(column + radius + 1, lattice.columns)
        low, high = max(row - radius, 0), min(row + radius + 1, lattice.rows)
        self.lattice = lattice
        self.window: Window = left, low, right, high
        self._width = right - left + 2 * _FRAME
        self._corner = (low - _FRAME) * lattice.columns + left - _FRAME
        self._shift = (low - _FRAME) * self._width + left - _FRAME
        self.offsets = STEPS @ (1, self._width)
        self._cut_sides = left > 0, low > 0, right < lattice.columns, high < lattice.rows
        # No walk this short, in cells, is changed by what lies outside.
        self.trusted = radius - 1.0 if any(self._cut_sides) else math.inf

    def framed(self, inside: np.ndarray) -> np.ndarray:
        """An array for the window, as a flat array indexed by place in the patch."""
        left, low, right, high = self.window
        framed = np.zeros((high - low + 2 * _FRAME, self._width), inside.dtype)
        framed[_FRAME:-_FRAME, _FRAME:-_FRAME] = inside.reshape(high - low, right - left)
        return framed.ravel()

    def cut(self, whole: np.ndarray) -> np.ndarray:
        left, low, right, high = self.window
        return self.framed(whole[low:high, left:right])

    def places(self, nodes: Ints) -> Ints:
        columns = self.lattice.columns
        places = nodes // columns * (self._width - columns) + nodes - self._shift
        places[nodes < 0] = 0
        return places

    def nodes(self, places: NDArray[np.integer]) -> Ints:
        return places.astype(np.int64) + places // self._width * (self.lattice.columns - self._width) + self._corner

    def ways_out(self) -> Ints:
        """The places that may be linked to nodes outside."""
        left, low, right, high = self.window
        rim = np.zeros((high - low, right - left), np.bool_)
        for side, is_cut in zip(
            (rim[:, :_FRAME], rim[:_FRAME], rim[:, -_FRAME:], rim[-_FRAME:]), self._cut_sides, strict=True
        ):
            side |= is_cut
        return np.flatnonzero(self.framed(rim))


@dataclass(frozen=True)
class Flood:
    """A search's result, by place in the patch. Distances (in cells) and parents are final for those in `order`."""

    patch: Patch
    goals: Ints
    cells: Floats
    parents: Nodes
    order: Nodes
    cut_short: bool

    def metres(self, places: Ints | Nodes) -> Floats:
        return self.cells.take(places) * self.patch.lattice.cell

    @property
    def distances(self) -> Floats:
        return self.metres(self.goals)

    def tree(self) -> PathTree:
        rank = np.full(len(self.cells), -1)
        rank[self.order] = np.arange(len(self.order))
        xy = self.patch.lattice.positions(self.patch.nodes(self.order))
        return PathTree(xy, rank[self.parents[self.order]], self.metres(self.order), rank[self.goals], math.inf)


def flood_within(lattice: Lattice, links: LinkBits, source: int, distance: float) -> Ints:
    """The nodes within a walking distance of the source, in ascending order."""
    limit = (distance + EPSILON) / lattice.cell
    patch = Patch(lattice, source, int(min(limit, links.size)) + 2)
    found = _flood(patch, patch.cut(links), source, np.empty(0, np.int64), None, limit)
    return patch.nodes(np.sort(found.order[found.metres(found.order) <= distance + EPSILON]))


def flood_to(lattice: Lattice, links: LinkBits, source: int, goals: Ints, areas: Prisms | None) -> Flood:
    """Reach every goal that can be reached; -1 is none. The tops of `areas` are walking costs.

    The first patch leaves room for a fair detour. It doubles for as long as a goal might still be reached.
    """
    radius = int(1.5 * _farthest(lattice, source, goals[goals >= 0])) + 12
    while True:
        patch = Patch(lattice, source, radius)
        own_links = patch.cut(links)
        found = _flood(patch, own_links, source, goals, areas, patch.trusted)
        if not found.cut_short or _rest_are_unreachable(found, own_links):
            return found
        radius *= 2


def _farthest(lattice: Lattice, source: int, goals: Ints) -> float:
    """The distance in cells to the far corner of the box around the goals."""
    (row, column), rows = divmod(source, lattice.columns), goals // lattice.columns
    columns = goals - rows * lattice.columns
    return math.hypot(max(rows.max() - row, row - rows.min()), max(columns.max() - column, column - columns.min()))


def _flood(patch: Patch, links: LinkBits, source: int, goals: Ints, areas: Prisms | None, limit: float) -> Flood:
    costs, highest_cost = np.empty(0), 1.0
    if areas is not None:
        costs = np.maximum(patch.framed(areas.top(patch.lattice.positions_in(patch.window), otherwise=1.0)), 1.0)
        highest_cost = costs.max()
    ring, start = 1 << int(_SPANS[-1] * highest_cost + 1).bit_length(), int(patch.places(np.array([source]))[0])
    goals = patch.places(goals)
    return Flood(patch, goals, *flood(links, patch.offsets, _SPANS, costs, ring, start, goals, limit))


def _rest_are_unreachable(found: Flood, links: LinkBits) -> bool:
    """Whether every goal that was not reached is on another island, which lies wholly in the patch."""
    labels = label_islands(links > 0, links, found.patch.offsets)
    rest = found.goals[(found.cells[found.goals] >= found.patch.trusted + 1) & (found.goals > 0)]
    reachable = labels[np.append(found.patch.ways_out(), found.order[0])]
    return not np.isin(labels[rest], reachable[reachable >= 0]).any()
