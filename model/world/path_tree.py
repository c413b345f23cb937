"""The best walks from one start, as a tree."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, lengths, places_in_runs, sums_to_root
from .contract import Paths, World

_MOST_STEPS = 300_000
# In a step this long, a stair climbs too little to be taken for the storey above.
_FLOOR_STEP = 0.5


@dataclass(frozen=True)
class PathTree:
    """The best walks from one start. Node 0 is the start and its own parent."""

    xy: Floats
    parents: Ints
    distances: Floats
    ends: Ints  # Each point that was asked for has a node, or -1 if it cannot be reached.
    step: float = 1.0  # A longer link is too coarse a sample of the way.
    z: Floats | None = None  # A world with floors gives each node's height.

    @property
    def positions(self) -> Floats:
        return self.xy if self.z is None else np.column_stack([self.xy, self.z])

    def path(self, point: int) -> Floats:
        nodes = [int(self.ends[point])] if self.ends[point] >= 0 else []
        while nodes and nodes[-1] != 0:
            nodes.append(int(self.parents[nodes[-1]]))
        return self.xy[nodes[::-1]] if self.z is None else np.column_stack([self.xy[nodes], self.z[nodes]])[::-1]

    def sums(self, per_link: Floats) -> Floats:
        """For each node, the sum over its path of a value on the link to each node's parent (0 at the start)."""
        return sums_to_root(self.parents, per_link)

    def to_paths(self, world: World) -> Paths:
        tree = self.in_steps()
        steps = tree.distances - tree.distances[tree.parents]
        return Paths(world.on_ground(tree.positions), tree.parents, steps, tree.ends)

    def in_steps(self) -> "PathTree":
        """The same walks, with more nodes along the links that are longer than `step`."""
        pieces = self._pieces(self.step)
        return self if pieces.max() == 1 else self._cut_into(pieces)

    def along_floors(self, ground: Callable[[Floats], Floats]) -> "PathTree":
        """The same walks in short steps, each on the floor that the one before it leads to."""
        pieces = self._pieces(_FLOOR_STEP)
        tree = self._cut_into(pieces)
        positions, firsts = tree.positions, np.cumsum(pieces) - pieces
        for done in range(1, int(pieces.max())):
            nodes = (firsts + done - 1)[pieces > done]
            positions[nodes, 2] = positions[tree.parents[nodes], 2] + _FLOOR_STEP
            positions[nodes, 2] = ground(positions[nodes])
        return replace(tree, z=positions[:, 2], step=math.inf)

    def _pieces(self, step: float) -> Ints:
        spans = lengths(self.xy - self.xy[self.parents])
        return np.maximum(np.ceil(spans / max(step, spans.sum() / _MOST_STEPS)), 1).astype(np.int64)

    def _cut_into(self, pieces: Ints) -> "PathTree":
        links, places, lasts = np.repeat(np.arange(len(pieces)), pieces), places_in_runs(pieces), np.cumsum(pieces) - 1
        shares, before = (places + 1) / pieces[links], self.parents[links]

        def between(values: Floats) -> Floats:
            return values[before] + ((values[links] - values[before]).T * shares).T

        return PathTree(
            between(self.xy),
            np.where(places == 0, lasts[before], np.arange(len(links)) - 1),
            between(self.distances),
            np.where(self.ends < 0, -1, lasts[self.ends]),
            z=None if self.z is None else between(self.z),
        )
