"""The grid navgraph: baked from a level, and patched when a few obstacles change."""

import math
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints, pairs, rows
from ...kernels.grid import Frame, LinkBits, Window, carve, label_islands, nearest_nodes, own_nodes
from ..geometry import Geometry
from ..navgraphs import GridNavigation
from ..prisms import Prisms
from .chokepoints import crossed_by, gaps_in
from .flat import BarriersOf, FlatGraph
from .flooding import Flood, flood_to, flood_within
from .graph import Graph, GraphPoints, Links
from .lattice import Lattice
from .ledges import terrain_links

# With more changed obstacles than this, one whole bake is quicker than a window for each.
MOST_PATCHES = 16


class GridGraph(FlatGraph):
    def __init__(self, geometry: Geometry, grid: GridNavigation, previous: Graph | None = None) -> None:
        super().__init__(geometry)
        self.lattice = Lattice.of(grid, geometry.level.bounds)
        self.spacing = grid.cell
        self.margin = self.radius + 3 * self.lattice.cell  # An outline affects nodes and links up to this far away.
        whole: Window = (0, 0, self.lattice.columns, self.lattice.rows)
        windows = [whole]
        if isinstance(previous, GridGraph) and geometry.has_terrain_of(previous.geometry):
            self._terrain_links: LinkBits = previous._terrain_links
            if geometry.level.platforms:
                self.ledges = previous.ledges
            self.walkable: Bools = previous.walkable.copy()
            self.links: LinkBits = previous.links.copy()
            if len(changed := self._changed_corners()) <= MOST_PATCHES:
                self.changes = [
                    np.array([one.min(axis=0) - self.margin, one.max(axis=0) + self.margin]) for one in changed
                ]
                windows = [self.lattice.window_around(box, 0) for box in self.changes]
        else:
            self._terrain_links = terrain_links(self.lattice, geometry)
            self.walkable = np.empty(self.lattice.shape, np.bool_)
            self.links = np.empty(self.lattice.shape, np.uint16)
        for window in windows:
            self._bake(window)

    def _changed_corners(self) -> list[Floats]:
        """The corners of each outline that came or went. A small move counts as one change."""
        changed = [edges[:, :2] for edges in self.geometry.table.changed]
        close = len(changed) == 2 and math.dist(changed[0][0], changed[1][0]) < 10 * self.margin
        return [np.concatenate(changed)] if close else changed

    def _bake(self, window: Window) -> None:
        part = np.s_[window[1] : window[3], window[0] : window[2]]
        blockers = self.geometry.blockers
        self.walkable[part] = ~blockers.cover(self.lattice.positions_in(window)).reshape(self.walkable[part].shape)
        self.links[part] = self._terrain_links[part] * self.walkable[part]
        edges = blockers.outlines.edges
        carve(self.walkable, self.links, self.lattice.steps, self._frame, window, edges, self.radius)

    @property
    def _frame(self) -> Frame:
        return self.lattice.x0, self.lattice.y0, self.lattice.cell

    @property
    def node_count(self) -> int:
        return int(np.count_nonzero(self.walkable))

    @property
    def edge_count(self) -> int:
        return int(np.bitwise_count(self.links).sum()) // 2

    def _allowed(self, island: int | None) -> Bools:
        return self.walkable if island is None else (self.islands == island).reshape(self.lattice.shape)

    def nearest(self, points: Floats, reach: float, island: int | None = None) -> GraphPoints:
        """Where points project to. Most are within the agent's radius of their cell's node, with nothing between."""
        nodes, spots, rest = own_nodes(self._allowed(island), self._frame, points, float(min(reach, self.radius)))
        if len(rest):
            found, nodes[rest] = super().nearest(points.take(rest, axis=0), reach, island)
            pairs(spots)[rest] = pairs(found)
        return GraphPoints(spots, nodes)

    def _nearest(self, xy: Floats, reach: float, barriers: BarriersOf, island: int | None = None) -> GraphPoints:
        walls, may_cross = barriers(xy)
        free = np.where(may_cross, np.inf, self.radius if walls is self.geometry.blockers else 0.0)
        nodes, spots = nearest_nodes(self._allowed(island), self._frame, walls.outlines, free, xy, float(reach))
        return GraphPoints(spots, nodes)

    @cached_property
    def _slow_areas(self) -> Prisms | None:
        return self.geometry.areas() if any(area.cost != 1 for area in self.geometry.level.areas) else None

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> Flood:
        areas = self._slow_areas if by_cost else None
        return flood_to(self.lattice, self.links, int(start.places[0]), goals.places, areas)

    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The nodes within a walk. Every n-th row and column is kept, counted from the start."""
        lattice, source = self.lattice, int(start.places[0])
        stride, nodes = max(int(spacing / lattice.cell + 0.5), 1), flood_within(lattice, self.links, source, distance)
        rows_away, columns_away = (np.array(np.divmod(nodes, lattice.columns)).T - divmod(source, lattice.columns)).T
        return lattice.positions(nodes[(rows_away % stride == 0) & (columns_away % stride == 0)]), stride * lattice.cell

    def _groups(self) -> Ints:
        return label_islands(self.walkable.ravel(), self.links.ravel(), self.lattice.offsets)

    def chokepoints(self) -> Floats:
        """The gaps in the level that the grid fits through."""
        gaps = gaps_in(self.geometry)
        near = self.nearest(rows((gaps[:, :2] + gaps[:, 2:]) / 2, 2), self.geometry.level.navigation.chokepoint_width)
        nodes = near.places[near.places >= 0]
        node, bit = np.nonzero(self.links.ravel()[nodes, None] >> np.arange(self.lattice.neighbours) & 1)
        ends = nodes[node], nodes[node] + self.lattice.offsets[bit]
        return gaps[crossed_by(gaps, np.hstack([*map(self.lattice.positions, ends)]))[0]]

    def _plain_links(self) -> Links:
        nodes, forward = np.flatnonzero(self.walkable), np.arange(0, self.lattice.neighbours, 2)
        node, bit = np.nonzero(self.links.ravel()[nodes, None] >> forward.astype(np.uint16) & 1)
        ends = np.column_stack([node, np.searchsorted(nodes, nodes[node] + self.lattice.offsets[forward[bit]])])
        xy = self.lattice.positions(nodes)
        costs = self._slow_areas.top(xy, otherwise=1.0)[ends].mean(axis=1) if self._slow_areas else np.ones(len(ends))
        return Links(nodes.tolist(), self.positions_of(GraphPoints(xy, nodes)), ends, costs)
