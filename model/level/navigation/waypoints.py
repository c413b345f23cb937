"""The waypoint navgraph: the placed nodes and links that no obstacle is in the way of."""

import math
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import shapely

from ...arrays import EPSILON, Bools, Floats, Ints, components, lengths
from ...world.path_tree import PathTree
from ..faces import Shapes
from ..geometry import Geometry
from ..navgraphs import WaypointNavigation, link_ends, waypoint_positions
from ..prisms import Barriers, Prisms
from ..shapes import dots_of, lines_of
from .chokepoints import crossed_by, gaps_in
from .flat import FlatGraph
from .graph import GraphPoints, Links, TreeSearch

if TYPE_CHECKING:
    import networkx

# The only link between two parts is a chokepoint if each has at least this many waypoints.
SMALLEST_PART = 3


class WaypointGraph(FlatGraph):
    nouns = ("waypoint", "link")
    z: Floats | None = None  # Where floors overlap, each waypoint has a height.

    def __init__(self, geometry: Geometry, placed: WaypointNavigation) -> None:
        super().__init__(geometry)
        self.placed = placed
        self.xy, self.ends = waypoint_positions(placed), link_ends(placed)
        self.lines = self.xy[self.ends].reshape(-1, 4)
        self.one_way = np.array([link.one_way for link in placed.links], np.bool_)
        self.walkable, self.uncut, slowness = self._surveyed()
        self.costs = np.array([link.cost for link in placed.links]) * slowness

    def _surveyed(self) -> tuple[Bools, Bools, Floats]:
        """Which waypoints and which links are clear, and what a metre of the ground under each link counts as."""
        clear = is_clear(dots_of(self.xy), self.geometry), is_clear(lines_of(self.xy[self.ends]), self.geometry)
        return *clear, self.geometry.walking_costs(self.lines)

    @property
    def node_count(self) -> int:
        return int(self.walkable.sum())

    @property
    def edge_count(self) -> int:
        return int(self.uncut.sum())

    @cached_property
    def _arcs(self) -> tuple[Ints, Floats]:
        """Each way that a link can be walked, and its cost. Of twins only the cheapest is kept."""
        back = self.uncut & ~self.one_way
        ends = np.concatenate([self.ends[self.uncut], self.ends[back, ::-1]])
        costs = np.concatenate([self.costs[self.uncut], self.costs[back]])
        order = np.argsort(-costs, kind="stable")
        lasts = len(order) - 1 - np.unique(ends[order[::-1]] @ (len(self.xy), 1), return_index=True)[1]
        return ends[order[np.sort(lasts)]], costs[order[np.sort(lasts)]]

    @cached_property
    def _network(self) -> "networkx.DiGraph":
        import networkx

        (ends, costs), network = self._arcs, networkx.DiGraph()
        spans = lengths(self.xy[ends[:, 0]] - self.xy[ends[:, 1]])
        network.add_nodes_from(np.flatnonzero(self.walkable).tolist())
        network.add_edges_from(
            (a, b, {"length": span, "weight": weight})
            for (a, b), span, weight in zip(ends.tolist(), spans.tolist(), (spans * costs).tolist(), strict=True)
        )
        return network

    def _groups(self) -> Ints:
        return np.where(self.walkable, components(len(self.xy), *self.ends[self.uncut].T), -1)

    def _nearest(self, xy: Floats, reach: float, barriers: Barriers, island: int | None = None) -> GraphPoints:
        nodes = np.flatnonzero(self.walkable if island is None else self.islands == island)
        found, spots = Prisms.of_lines(np.tile(self.xy[nodes], 2)).nearest(xy, reach, barriers)
        spots[found >= 0] = self.xy[nodes[found[found >= 0]]]
        return GraphPoints(spots, np.append(nodes, -1)[found])

    def _tree(self, source: int, goals: Ints, by: str, limit: float = math.inf) -> PathTree:
        import networkx

        before, distances = networkx.dijkstra_predecessor_and_distance(self._network, source, limit + EPSILON, by)
        order, place = list(distances), np.full(len(self.xy) + 1, -1)  # The spare last entry answers for node -1.
        place[order] = np.arange(len(order))
        parents = place[[source, *(before[node][0] for node in order[1:])]]
        z = None if self.z is None else self.z[order]
        return PathTree(self.xy[order], parents, np.fromiter(distances.values(), np.float64), place[goals], z=z)

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> TreeSearch:
        return TreeSearch(self._tree(int(start.places[0]), goals.places, "weight" if by_cost else "length"))

    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The waypoints within a walk. In each square of the spacing, the one with the shortest walk is kept."""
        spots = self._tree(int(start.places[0]), np.empty(0, np.int64), "length", distance).positions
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

        network, found = networkx.Graph(self._network), []
        for pair in list(networkx.bridges(network)):
            network.remove_edge(*pair)
            parts = (islice(networkx.bfs_edges(network, end), SMALLEST_PART - 1) for end in pair)
            if all(len(list(part)) == SMALLEST_PART - 1 for part in parts):
                found.append(pair)
            network.add_edge(*pair)
        return np.array(found, np.int64).reshape(-1, 2)

    def _plain_links(self) -> Links:
        nodes, (ends, costs) = np.flatnonzero(self.walkable), self._arcs
        names = [self.placed.nodes[node].id for node in nodes.tolist()]
        positions = self.positions_of(GraphPoints(self.xy[nodes], nodes))
        return Links(names, positions, np.searchsorted(nodes, ends), costs, directed=True)


def is_clear(shapes: Shapes, geometry: Geometry) -> Bools:
    """Whether each shapely point or line stays more than the agent's radius from all that blocks movement."""
    clear = np.ones(len(shapes), np.bool_)
    reach = geometry.level.navigation.agent_radius + EPSILON
    clear[shapely.STRtree(shapes).query(geometry.blocker_outlines, "dwithin", reach)[1]] = False
    return clear
