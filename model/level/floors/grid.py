"""The layered grid: a node for every floor in a cell that an agent can stand on."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import EPSILON, Bools, Floats, Ints
from ...kernels.floors import label_parts
from ...kernels.layered_grid import flood_nodes, link_nodes, own_nodes_of, rule_out_crowded
from ...kernels.layers import Bins
from ...kernels.paths import Nodes
from ...world.path_tree import PathTree
from ..navigation.graph import GraphPoints, Links
from ..navigation.lattice import STEPS
from .building import Building
from .graph import LayeredGraph
from .survey import Footing

_SPANS = np.hypot(*STEPS.T)


def _halves(step: Ints) -> list[int]:
    """The two shorter steps that a diagonal or a knight's move is made of."""
    first = np.sign(step) * ((1, 0) if np.abs(step).max() == 1 else (1, 1))
    return [int(np.argmax((part == STEPS).all(axis=1))) for part in (first, step - first)]


_PARTS = np.array([_halves(step) for step in STEPS])


class LayeredGrid(LayeredGraph):
    def __init__(self, building: Building) -> None:
        super().__init__(building.geometry)
        self.building, survey = building, building.survey
        self.lattice, self.spacing = survey.lattice, survey.lattice.cell
        self.footing = survey.footing.copy()  # This says of each of the survey's samples why it is no node.
        if building.blockers:
            # With half a cell kept clear, no link can cross an obstacle, however thin.
            margin = max(self.radius, self.spacing / 2) + EPSILON
            blocked = building.room_from_obstacles(survey.positions, 2 * margin) <= margin
            self.footing[blocked & (self.footing == Footing.WALKABLE)] = Footing.BLOCKED
        self.samples = np.flatnonzero(walkable := self.footing == Footing.WALKABLE)
        self.positions = survey.positions.take(self.samples, axis=0)
        self.table = link_nodes(survey.beside, walkable, _PARTS[: self.lattice.neighbours])
        firsts = np.concatenate([[0], np.cumsum(walkable)])[survey.firsts]
        self.bins = Bins(survey.columns, firsts, np.arange(len(self.samples)), self.positions[:, None])

    @property
    def node_count(self) -> int:
        return len(self.table)

    @property
    def edge_count(self) -> int:
        return int((self.table >= 0).sum()) // 2

    def _groups(self) -> Ints:
        return label_parts(self.table, np.ones(self.node_count, np.bool_))

    @property
    def _slack(self) -> float:
        return min(self.spacing / 2, self.knee / 3)

    @cached_property
    def _in_the_open(self) -> Bools:
        """The nodes that nothing solid stands beside, so that a point in their cell needs no ray to reach them."""
        is_open, obstructions = np.ones(self.node_count, np.bool_), self.building.obstructions()
        is_known = all(rule_out_crowded(self.bins, one, self.knee, self._slack, is_open) for one in obstructions)
        return is_open & is_known

    def _landed_at_once(self, points: Floats, starts: Floats, allowed: Bools, reach: float) -> GraphPoints:
        is_open = self._in_the_open if allowed is self._unblocked else self._in_the_open & allowed
        nodes, spots = own_nodes_of(self.bins, is_open, points, starts, self.knee, self._slack, reach)
        return GraphPoints(spots, nodes)

    def positions_of(self, spots: GraphPoints) -> Floats:
        return np.column_stack([spots.xy, self._heights[spots.places]])

    @cached_property
    def _heights(self) -> Floats:
        return np.append(self.positions[:, 2], 0)

    @cached_property
    def _costs(self) -> Floats:
        return self.building.walking_costs(self.positions)

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> "Flood":
        source = int(start.places[0])
        wanted = np.where(self.parts[goals.places] == self.parts[source], goals.places, -1)
        return self._flood(source, wanted, self._costs if by_cost else np.empty(0), math.inf)

    def _flood(self, source: int, goals: Ints, costs: Floats, limit: float) -> "Flood":
        ring = 1 << int(_SPANS[-1] * costs.max(initial=1) + 1).bit_length()
        awaited = np.append(goals[goals >= 0], source) if len(goals) else goals
        return Flood(self, goals, *flood_nodes(self.table, _SPANS, costs, ring, source, awaited, limit))

    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The nodes within a walk. Every n-th row and column is kept, counted from the start."""
        limit, stride = (distance + EPSILON) / self.spacing, max(int(spacing / self.spacing + 0.5), 1)
        found = self._flood(int(start.places[0]), np.empty(0, np.int64), np.empty(0), limit)
        positions = self.positions[np.sort(found.order[found.cells[found.order] <= limit])]
        cells_away = np.rint((positions[:, :2] - start.xy) / self.spacing)
        return positions[(cells_away % stride == 0).all(axis=1)], stride * self.spacing

    def _plain_links(self) -> Links:
        node, way = np.nonzero(self.table[:, ::2] >= 0)
        ends = np.column_stack([node, self.table[node, 2 * way]]).astype(np.int64)
        return Links(list(range(self.node_count)), self.positions, ends, self._costs[ends].mean(axis=1))


@dataclass(frozen=True)
class Flood:
    """A search's result. Distances, in cells, and parents are final for the nodes in `order`."""

    grid: LayeredGrid
    goals: Ints
    cells: Floats
    parents: Nodes
    order: Nodes

    @property
    def distances(self) -> Floats:
        return np.where(self.goals < 0, np.inf, self.cells[self.goals] * self.grid.spacing)

    def tree(self) -> PathTree:
        rank = np.full(len(self.cells) + 1, -1)  # The spare last entry answers for node -1.
        rank[self.order] = np.arange(len(self.order))
        positions, metres = self.grid.positions[self.order], self.cells[self.order] * self.grid.spacing
        parents = rank[self.parents[self.order]]
        return PathTree(positions[:, :2], parents, metres, rank[self.goals], math.inf, positions[:, 2])
