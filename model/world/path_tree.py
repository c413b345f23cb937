"""The best walks from one start, as a tree."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, lengths, places_in_runs, sums_to_root
from .contract import Paths, World

_MOST_STEPS = 300_000


@dataclass(frozen=True)
class PathTree:
    """The best walks from one start. Node 0 is the start and its own parent."""

    xy: Floats
    parents: Ints
    distances: Floats
    ends: Ints  # Each point that was asked for has a node, or -1 if it cannot be reached.
    step: float = 1.0  # A longer link is too coarse a sample of the way.

    def path(self, point: int) -> Floats:
        nodes = [int(self.ends[point])] if self.ends[point] >= 0 else []
        while nodes and nodes[-1] != 0:
            nodes.append(int(self.parents[nodes[-1]]))
        return self.xy[nodes[::-1]]

    def sums(self, per_link: Floats) -> Floats:
        """For each node, the sum over its path of a value on the link to each node's parent (0 at the start)."""
        return sums_to_root(self.parents, per_link)

    def to_paths(self, world: World) -> Paths:
        tree = self.in_steps()
        return Paths(world.on_ground(tree.xy), tree.parents, tree.distances - tree.distances[tree.parents], tree.ends)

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
