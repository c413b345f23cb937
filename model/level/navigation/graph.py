"""What the three kinds of navgraph have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ...arrays import Floats, Ints, lengths
from ...world.path_tree import PathTree
from ..geometry import Geometry
from ..prisms import Barriers, Prisms
from .ledges import ledge_barriers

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

    def measures(self, part: slice = np.s_[:]) -> Floats:
        """Three rows: the length of each link in plan, its cost, and their product."""
        spans = lengths(self.positions[self.ends[part, 0], :2] - self.positions[self.ends[part, 1], :2])
        return np.array([spans, self.costs[part], spans * self.costs[part]])


class Graph(ABC):
    """A baked navgraph. It never changes, so that another thread can draw it."""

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
    def _nearest(self, xy: Floats, reach: float, barriers: Barriers, island: int | None = None) -> GraphPoints: ...

    def nearest(self, xy: Floats, reach: float, island: int | None = None) -> GraphPoints:
        """Where points project to. Only from inside an obstacle may they cross one."""
        blockers = self.geometry.blockers
        return self._nearest(xy, reach, Barriers(blockers, blockers.cover(xy)), island)

    @cached_property
    def ledges(self) -> Prisms:
        return ledge_barriers(self.geometry)

    def walk_ends(self, xy: Floats, projected: GraphPoints) -> GraphPoints:
        """Where walks from or to these points join the navgraph: as they project, but never up or down a ledge."""
        moved = projected.moved_from(xy)
        return self._kept_from(self.ledges, xy, projected, moved[self.ledges.nearest(xy[moved], self.reach)[0] >= 0])

    def _kept_from(self, ledges: Prisms, xy: Floats, spots: GraphPoints, again: Ints) -> GraphPoints:
        """The spots, with some found again on their own side of the ledges."""
        if not len(again):
            return spots
        spots, inside = GraphPoints(spots.xy.copy(), spots.places.copy()), self.geometry.blockers.cover(xy[again])
        for some, walls in ((again[inside], ledges), (again[~inside], ledges + self.geometry.blockers)):
            barriers = Barriers(walls, np.zeros(len(some), np.bool_))
            spots.xy[some], spots.places[some] = self._nearest(xy[some], self.reach, barriers)
        return spots

    @abstractmethod
    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> Search:
        """Search for walks. The start, and at least one of the goals, must be on the navgraph."""

    @abstractmethod
    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The spots within a walk, about `spacing` apart and by rising y and x, and how far apart they are."""

    @abstractmethod
    def as_links(self) -> Links: ...

    @abstractmethod
    def _groups(self) -> Ints:
        """The same number from 0 up for the places that are joined, either way round; -1 for a blocked one."""

    def _sizes(self) -> Floats | None:
        """How much each place counts toward the size of its island, if they differ."""
        return None

    @cached_property
    def islands(self) -> Ints:
        """The island of each place, the largest first; -1 for a blocked one."""
        groups = self._groups()
        sizes = np.bincount(groups + 1, self._sizes())[1:]
        return np.append(np.argsort(np.argsort(-sizes, kind="stable")), -1)[groups]

    @property
    def island_count(self) -> int:
        return int(self.islands.max(initial=-1)) + 1

    @abstractmethod
    def chokepoints(self) -> Floats: ...

    def names_of(self, spots: GraphPoints) -> Ints:
        """A number for each spot, the same for the same spot; -1 for none."""
        return spots.places

    def _on_ground(self, xy: Floats) -> Floats:
        return np.column_stack([xy, self.geometry.ground(xy)])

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
