"""The waypoint navgraph: the placed nodes and links that no obstacle is in the way of."""

import math
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import EPSILON, Bools, Floats, Ints, components, lengths, pairs, rows
from ...kernels.graphs import Arcs, shortest_walks
from ...world.path_tree import PathTree
from ..faces import Shapes
from ..geometry import Geometry
from ..navgraphs import WaypointNavigation, link_ends, waypoint_positions
from ..prisms import Prisms
from ..shapes import dots_of, lines_of
from .chokepoints import crossed_by, gaps_in
from .clusters import overlapping
from .flat import BarriersOf, FlatGraph
from .graph import Graph, GraphPoints, Links, TreeSearch

# The only link between two parts is a chokepoint if each has at least this many waypoints.
SMALLEST_PART = 3


class _Ways(NamedTuple):
    """Each way that a link could be walked, cut or not. Of twins only the cheapest is kept."""

    ends: Ints
    links: Ints
    arcs: Arcs  # These are the same ways in order of their starts, which is also the order of the rest.
    spans: Floats
    weights: Floats


class WaypointGraph(FlatGraph):
    nouns = ("waypoint", "link")
    z: Floats | None = None  # Where floors overlap, each waypoint has a height.

    def __init__(self, geometry: Geometry, placed: WaypointNavigation, previous: Graph | None = None) -> None:
        super().__init__(geometry)
        self.placed = placed
        self.xy, self.ends = waypoint_positions(placed), link_ends(placed)
        if (
            type(previous) is WaypointGraph
            and geometry.has_terrain_of(previous.geometry)
            and geometry.level.areas == previous.geometry.level.areas
        ):
            self.lines: Floats = previous.lines
            self.one_way: Bools = previous.one_way
            self.costs: Floats = previous.costs
            self._ways, self._boxes = previous._ways, previous._boxes
            self.walkable, self.uncut = self._patched(previous)
        else:
            self.lines = self.xy[self.ends].reshape(-1, 4)
            self.one_way = np.array([link.one_way for link in placed.links], np.bool_)
            self.walkable, self.uncut, slowness = self._surveyed()
            self.costs = np.array([link.cost for link in placed.links]) * slowness

    def _surveyed(self) -> tuple[Bools, Bools, Floats]:
        """Which waypoints and which links are clear, and what a metre of the ground under each link counts as."""
        outlines = self.geometry.blocker_outlines
        clear = self._are_clear_of(dots_of(self.xy), outlines), self._are_clear_of(lines_of(self.lines), outlines)
        return *clear, self.geometry.walking_costs(self.lines)

    def _patched(self, previous: "WaypointGraph") -> tuple[Bools, Bools]:
        """Only the waypoints and links near the obstacles that came or went are looked at again."""
        margin = (self.radius + 1e-6) * np.array([-1, -1, 1, 1])
        changes = [(*one[:, :2].min(axis=0), *one[:, :2].max(axis=0)) for one in self.geometry.table.changed]
        near = np.flatnonzero(overlapping(self._boxes, rows(changes, 4) + margin))
        nodes, links = np.split(near, [near.searchsorted(len(self.xy))])
        outlines, clear = self.geometry.blocker_outlines, np.concatenate([previous.walkable, previous.uncut])
        shapes = np.concatenate([dots_of(self.xy[nodes]), lines_of(self.lines[links - len(self.xy)])])
        outlines = outlines[overlapping(shapely.bounds(outlines), self._boxes[near] + margin)]
        clear[near] = self._are_clear_of(shapes, outlines)
        return clear[: len(self.xy)], clear[len(self.xy) :]

    def _are_clear_of(self, shapes: Shapes, outlines: Shapes) -> Bools:
        """Whether each point or line stays more than the agent's radius from all of the outlines."""
        clear = np.ones(len(shapes), np.bool_)
        clear[shapely.STRtree(shapes).query(outlines, "dwithin", self.radius + EPSILON)[1]] = False
        return clear

    @cached_property
    def _boxes(self) -> Floats:
        """The box of each waypoint and then of each link, stored by column."""
        starts, ends = (np.concatenate([self.xy, some]) for some in np.hsplit(self.lines, 2))
        return np.asfortranarray(np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]))

    @property
    def node_count(self) -> int:
        return int(self.walkable.sum())

    @property
    def edge_count(self) -> int:
        return int(self.uncut.sum())

    @cached_property
    def _ways(self) -> "_Ways":
        links = np.concatenate([np.arange(len(self.ends)), np.flatnonzero(~self.one_way)])
        ends = np.concatenate([self.ends, self.ends[~self.one_way, ::-1]])
        order = np.argsort(-self.costs[links], kind="stable")
        lasts = len(order) - 1 - np.unique(ends[order[::-1]] @ (len(self.xy), 1), return_index=True)[1]
        ends, links = ends[order[np.sort(lasts)]], links[order[np.sort(lasts)]]
        by_start = np.argsort(ends[:, 0], kind="stable")
        (starts, stops), firsts = ends[by_start].T, np.arange(len(self.xy) + 1)
        arcs = Arcs(starts.searchsorted(firsts), stops.copy(), links[by_start])
        spans = lengths(self.xy[starts] - self.xy[stops])
        return _Ways(ends, links, arcs, spans, spans * self.costs[arcs.links])

    def _open_ways(self) -> tuple[Ints, Floats]:
        """The two ends of each way that is not cut, and its cost."""
        is_open = self.uncut[self._ways.links]
        return self._ways.ends[is_open], self.costs[self._ways.links[is_open]]

    def _groups(self) -> Ints:
        return np.where(self.walkable, components(len(self.xy), *self.ends[self.uncut].T), -1)

    def _dots(self, allowed: Bools) -> tuple[Ints, Prisms]:
        nodes = np.flatnonzero(allowed)
        return np.append(nodes, -1), Prisms.of_lines(self.xy.take(nodes.repeat(2), axis=0))

    @cached_property
    def _walkable_dots(self) -> tuple[Ints, Prisms]:
        return self._dots(self.walkable)

    def _nearest(self, xy: Floats, reach: float, barriers: BarriersOf, island: int | None = None) -> GraphPoints:
        nodes, dots = self._walkable_dots if island is None else self._dots(self.islands == island)
        found, spots = dots.nearest(xy, reach, barriers(xy))
        places, landed = nodes[found], np.flatnonzero(found >= 0)
        pairs(spots)[landed] = pairs(self.xy)[places[landed]]
        return GraphPoints(spots, places)

    def _tree(self, source: int, goals: Ints, by_cost: bool, limit: float = math.inf) -> PathTree:
        weights = self._ways.weights if by_cost else self._ways.spans
        distances, parents, order = shortest_walks(self._ways.arcs, weights, self.uncut, source, limit + EPSILON)
        place = np.full(len(self.xy) + 1, -1)  # The spare last entry answers for node -1.
        place[order] = np.arange(len(order))
        z = None if self.z is None else self.z[order]
        return PathTree(self.xy.take(order, axis=0), place[parents[order]], distances[order], place[goals], z=z)

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> TreeSearch:
        return TreeSearch(self._tree(int(start.places[0]), goals.places, by_cost))

    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The waypoints within a walk. In each square of the spacing, the one with the shortest walk is kept."""
        spots = self._tree(int(start.places[0]), np.empty(0, np.int64), False, distance).positions
        size = np.array([spacing, spacing, self.placed.agent_height])[: self.axes]
        spots = spots[np.unique(np.floor((spots - spots[0]) / size + 0.5), axis=0, return_index=True)[1]]
        return spots[np.lexsort(spots.T)], spacing

    def chokepoints(self) -> Floats:
        """The gaps in the level that links go through, and the middles of links that alone join two parts."""
        gaps, bridges = gaps_in(self.geometry), self.xy[self._bridges()]
        middles = bridges[~crossed_by(gaps, bridges.reshape(-1, 4))[1]].mean(axis=1)
        return np.concatenate([gaps[crossed_by(gaps, self.lines[self.uncut])[0]], np.tile(middles, 2)])

    def _bridges(self) -> Ints:
        import networkx

        ways = networkx.DiGraph()
        ways.add_nodes_from(np.flatnonzero(self.walkable).tolist())
        ways.add_edges_from(self._open_ways()[0].tolist())
        network, found = networkx.Graph(ways), []
        for pair in list(networkx.bridges(network)):
            network.remove_edge(*pair)
            parts = (islice(networkx.bfs_edges(network, end), SMALLEST_PART - 1) for end in pair)
            if all(len(list(part)) == SMALLEST_PART - 1 for part in parts):
                found.append(pair)
            network.add_edge(*pair)
        return np.array(found, np.int64).reshape(-1, 2)

    def _plain_links(self) -> Links:
        nodes, (ends, costs) = np.flatnonzero(self.walkable), self._open_ways()
        names = [self.placed.nodes[node].id for node in nodes.tolist()]
        positions = self.positions_of(GraphPoints(self.xy[nodes], nodes))
        return Links(names, positions, np.searchsorted(nodes, ends), costs, directed=True)
