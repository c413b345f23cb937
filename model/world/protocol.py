"""What queries ask of the world."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, lengths, places_in_runs, sums_to_root
from .navgraphs import PATH_REACH

if TYPE_CHECKING:
    from .geometry import Geometry

NO_SPOT = -1

_MOST_STEPS = 300_000


class World(Protocol):
    """Enough for most queries, and little enough for a game to implement. Results must not be modified."""

    def ground(self, xy: Floats) -> Floats:
        """The height of the ground at each (x, y)."""
        ...

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        """For each eye (a row) and target (a column), both (x, y, z): whether nothing solid is between."""
        ...

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        """The nearest walkable (x, y) for each point, and a number that names that spot; -1 for none."""
        ...

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        """The shortest walk from one (x, y) to each of the others; infinite where there is none."""
        ...


@dataclass(frozen=True)
class PathTree:
    """The best walks from one start. Node 0 is the start and its own parent."""

    xy: Floats
    parents: Ints
    distances: Floats
    ends: Ints  # the node for each point that was asked for; -1 if it cannot be reached
    step: float = 1.0  # a longer link is too coarse a sample of the way

    def path(self, point: int) -> Floats:
        nodes = [int(self.ends[point])] if self.ends[point] >= 0 else []
        while nodes and nodes[-1] != 0:
            nodes.append(int(self.parents[nodes[-1]]))
        return self.xy[nodes[::-1]]

    def sums(self, per_link: Floats) -> Floats:
        """For each node, the sum over its path of a value on the link to each node's parent (0 at the start)."""
        return sums_to_root(self.parents, per_link)

    def in_steps(self) -> "PathTree":
        """The same walks, with more nodes along the links that are longer than `step`."""
        spans = lengths(self.xy - self.xy[self.parents])
        pieces = np.maximum(np.ceil(spans / max(self.step, spans.sum() / _MOST_STEPS)), 1).astype(np.int64)
        if pieces.max() == 1:
            return self
        links, places, lasts = np.repeat(np.arange(len(pieces)), pieces), places_in_runs(pieces), np.cumsum(pieces) - 1
        shares, before = (places + 1) / pieces[links], self.parents[links]
        return PathTree(
            self.xy[before] + (self.xy[links] - self.xy[before]) * shares[:, None],
            np.where(places == 0, lasts[before], np.arange(len(links)) - 1),
            self.distances[before] + (self.distances[links] - self.distances[before]) * shares,
            np.where(self.ends < 0, -1, lasts[self.ends]),
        )


def reach_of(world: World) -> float:
    """How far the ends of a walk may be from the navgraph. A world may say so with an attribute `reach`."""
    return getattr(world, "reach", PATH_REACH)


def walk_ends(world: World, xy: Floats) -> tuple[Floats, Ints]:
    """Where walks from or to the points join the navgraph, given as `project` does. A level minds its ledges."""
    own = getattr(world, "walk_ends", None)
    return own(xy) if own else world.project(xy, reach_of(world))


class Survey(World, Protocol):
    """A world that also shows its shapes and its navgraph, as a navscope level does."""

    @property
    def geometry(self) -> "Geometry": ...

    @property
    def chokepoints(self) -> Floats:
        """Each as a segment (ax, ay, bx, by) across the gap."""
        ...

    def project_on_island(self, xy: Floats, max_distance: float, home_xy: Floats) -> tuple[Floats, Ints]:
        """As `project`, but only onto the island that `home_xy` is on."""
        ...

    def path_costs(self, start: Floats, xy: Floats) -> Floats: ...

    def path_tree(self, start: Floats, xy: Floats, by_cost: bool = False) -> PathTree: ...

    def nodes_within(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        """The nodes within a walk, thinned to about the spacing, and the spacing that they have."""
        ...
