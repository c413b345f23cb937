"""What all navgraphs have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ...arrays import Floats, Ints, components, lengths, rows
from ...world.path_tree import PathTree
from ..geometry import Geometry

if TYPE_CHECKING:
    import networkx


class GraphPoints(NamedTuple):
    """Points on the navgraph."""

    xy: Floats
    places: Ints  # A place is a node or a triangle, or -1 for a point that found none.

    def take(self, which: np.ndarray | slice) -> "GraphPoints":
        return GraphPoints(self.xy[which], self.places[which])

    def moved_from(self, xy: Floats) -> Ints:
        """Which of the points found a spot, other than where they were."""
        return np.flatnonzero((self.places >= 0) & (self.xy != xy).any(axis=1))

    def followed_by(self, others: "GraphPoints") -> "GraphPoints":
        return GraphPoints(np.concatenate([self.xy, others.xy]), np.concatenate([self.places, others.places]))


class Search(Protocol):
    """The best walks from one spot to some others."""

    @property
    def distances(self) -> Floats: ...

    def tree(self) -> PathTree: ...


@dataclass(frozen=True)
class TreeSearch:
    """A search that has its tree at hand."""

    paths: PathTree

    @property
    def distances(self) -> Floats:
        return np.where(self.paths.ends < 0, np.inf, self.paths.distances[self.paths.ends])

    def tree(self) -> PathTree:
        return self.paths


class Links(NamedTuple):
    """A navgraph as plain nodes and links."""

    names: list[int] | list[str]
    positions: Floats
    ends: Ints  # Each link has two indices into `positions`.
    costs: Floats  # A metre of each link counts as this much.
    directed: bool = False
    spans: Floats | None = None  # These are given where some link is not measured in plan.

    def measures(self, part: slice = np.s_[:]) -> Floats:
        """Three rows: the length of each link, its cost, and their product."""
        if self.spans is None:
            spans = lengths(self.positions[self.ends[part, 0], :2] - self.positions[self.ends[part, 1], :2])
        else:
            spans = self.spans[part]
        return np.array([spans, self.costs[part], spans * self.costs[part]])


class Jumps(NamedTuple):
    """Each way in which one of the level's open links can be taken."""

    entries: GraphPoints
    exits: GraphPoints
    ways: Floats  # Each has four positions: its entry on the navgraph, the link's two ends, and its exit.
    costs: Floats

    def legs(self, by_cost: bool) -> Floats:
        """For each way, the walks in plan to and from the link, and between them the link in 3D."""
        legs = np.diff(self.ways, axis=1)
        legs[:, ::2, 2] = 0
        return lengths(legs) * (np.where([False, True, False], self.costs[:, None], 1.0) if by_cost else 1.0)


class Graph(ABC):
    """A baked navgraph. It never changes, so that another thread can draw it."""

    axes = 2  # The points that it is asked about have so many coordinates.
    spacing = 0.0  # No two spots are nearer than this.
    nouns = ("node", "link")  # These name what `node_count` and `edge_count` count.
    changes: list[Floats] | None = None  # If known, the graph differs from the previous one only in these boxes.

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.radius = geometry.level.navigation.agent_radius
        self.reach = geometry.level.navigation.walk_reach()

    @property
    @abstractmethod
    def node_count(self) -> int: ...

    @property
    @abstractmethod
    def edge_count(self) -> int: ...

    @abstractmethod
    def nearest(self, points: Floats, reach: float, island: int | None = None) -> GraphPoints:
        """Where points project to."""

    @abstractmethod
    def walk_ends(self, points: Floats, projected: GraphPoints | None = None) -> GraphPoints:
        """Where walks from or to these points join the navgraph. Giving their projection may spare some work."""

    @abstractmethod
    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> Search:
        """Search for walks that take no jump. The start, and at least one of the goals, must be on the navgraph."""

    @abstractmethod
    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The spots within a walk, about `spacing` apart and by rising y and x, and how far apart they are."""

    @abstractmethod
    def _plain_links(self) -> Links:
        """Its nodes are the places that are not blocked, in order."""

    @abstractmethod
    def _groups(self) -> Ints:
        """The same number from 0 up for the places that are joined, either way round; -1 for a blocked one."""

    def _sizes(self) -> Floats | None:
        """How much each place counts toward the size of its island, if they differ."""
        return None

    @cached_property
    def parts(self) -> Ints:
        """As `islands`, but in no order, and without the jumps that join them."""
        return self._groups()

    @cached_property
    def islands(self) -> Ints:
        """The island of each place, the largest first; -1 for a blocked one."""
        groups = self.parts
        if len(self.jumps.ways):
            joined = components(groups.max() + 1, groups[self.jumps.entries.places], groups[self.jumps.exits.places])
            groups = np.append(joined, -1)[groups]
        sizes = np.bincount(groups + 1, self._sizes())[1:]
        return np.append(np.argsort(np.argsort(-sizes, kind="stable")), -1)[groups]

    @property
    def island_count(self) -> int:
        return int(self.islands.max(initial=-1)) + 1

    @cached_property
    def jumps(self) -> Jumps:
        """A link with an end that is out of reach of the navgraph is left out."""
        links = [one for one in self.geometry.level.links if one.open]
        ways = [(one.from_, one.to, one.cost) for one in links]
        ways += [(one.to, one.from_, one.cost) for one in links if not one.one_way]
        if not ways:
            nowhere = GraphPoints(np.empty((0, 2)), np.empty(0, np.int64))
            return Jumps(nowhere, nowhere, np.empty((0, 4, 3)), np.empty(0))
        starts, ends, costs = (np.array(column, np.float64) for column in zip(*ways, strict=True))
        entries, exits = (self.walk_ends(rows(some[:, : self.axes], self.axes)) for some in (starts, ends))
        joined = (entries.places >= 0) & (exits.places >= 0)
        entries, exits = entries.take(joined), exits.take(joined)
        corners = [self.positions_of(entries), starts[joined], ends[joined], self.positions_of(exits)]
        return Jumps(entries, exits, np.stack(corners, axis=1), costs[joined])

    @abstractmethod
    def chokepoints(self) -> Floats: ...

    def names_of(self, spots: GraphPoints) -> Ints:
        """A number for each spot, the same for the same spot; -1 for none."""
        return spots.places

    @abstractmethod
    def positions_of(self, spots: GraphPoints) -> Floats:
        """Each spot with its height."""

    def as_links(self) -> Links:
        links, jumps = self._plain_links(), self.jumps
        if not len(jumps.ways):
            return links
        nodes, spans = np.flatnonzero(self.parts >= 0), jumps.legs(by_cost=False).sum(axis=1)
        ends = np.searchsorted(nodes, np.column_stack([jumps.entries.places, jumps.exits.places]))
        costs = np.divide(jumps.legs(by_cost=True).sum(axis=1), spans, out=jumps.costs.copy(), where=spans > 0)
        plain = [links] if links.directed else [links, links._replace(ends=links.ends[:, ::-1])]
        return links._replace(
            ends=np.concatenate([*(one.ends for one in plain), ends]),
            costs=np.concatenate([*(one.costs for one in plain), costs]),
            spans=np.concatenate([*(one.measures()[0] for one in plain), spans]),
            directed=True,
        )

    def to_networkx(self) -> "networkx.Graph":
        import networkx

        links = self.as_links()
        graph, names = networkx.DiGraph() if links.directed else networkx.Graph(), links.names
        graph.add_nodes_from(
            (name, {"x": x, "y": y, "z": z}) for name, (x, y, z) in zip(names, links.positions.tolist(), strict=True)
        )
        graph.add_edges_from(
            (names[a], names[b], {"length": span, "cost": cost, "weight": weight})
            for (a, b), span, cost, weight in zip(links.ends.tolist(), *links.measures().tolist(), strict=True)
        )
        return graph
