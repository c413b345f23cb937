"""Walks that may take a level's links, put together from searches of its navgraph."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...arrays import EPSILON, Floats
from ...world.path_tree import PathTree
from .graph import Graph, GraphPoints, Search


class JumpingSearch:
    """This is Dijkstra over the links. Each that proves a short cut costs one more search, from its exit."""

    def __init__(
        self,
        graph: Graph,
        search: Callable[[GraphPoints, GraphPoints], Search],
        start: GraphPoints,
        goals: GraphPoints,
        by_cost: bool,
    ) -> None:
        self._graph, jumps = graph, graph.jumps
        self._count, self._legs = len(jumps.ways), jumps.legs(by_cost)
        targets, spans = jumps.entries.followed_by(jumps.exits).followed_by(goals), self._legs.sum(axis=1)
        self._searches = [search(start, targets)]
        self._best = self._searches[0].distances.copy()
        self._owners = np.zeros(len(self._best), np.int64)  # The best walk to each target ends in this search.
        self.taken: list[tuple[int, float]] = []  # Each jump comes with the walk up to its exit.
        entries, exits = self._best[: self._count], self._best[self._count : 2 * self._count]
        while (gains := entries + spans < exits - EPSILON).any():
            jump = int(np.where(gains, entries + spans, np.inf).argmin())
            self.taken.append((jump, so_far := float(entries[jump] + spans[jump])))
            self._searches.append(search(jumps.exits.take(np.s_[jump : jump + 1]), targets))
            onward = so_far + self._searches[-1].distances
            onward[self._count + jump] = so_far
            better = onward < self._best - EPSILON
            self._best[better], self._owners[better] = onward[better], len(self.taken)

    @property
    def distances(self) -> Floats:
        return self._best[2 * self._count :]

    def tree(self) -> PathTree:
        """The searches' trees, each after the first hanging from the two ends of its link."""
        trees = [search.tree().in_steps() for search in self._searches]
        firsts = np.cumsum([0, *(len(tree.xy) + 2 for tree in trees[:-1])])
        ends = np.array([np.where(one.ends < 0, -1, one.ends + at) for one, at in zip(trees, firsts, strict=True)])
        ends = ends[self._owners, np.arange(len(self._owners))]
        positions, parents, distances = [trees[0].positions], [trees[0].parents], [trees[0].distances]
        for (jump, so_far), tree, first in zip(self.taken, trees[1:], firsts[1:], strict=True):
            _, link, last = self._legs[jump]
            positions += [self._graph.jumps.ways[jump, 1:3, : self._graph.axes], tree.positions]
            parents += [np.array([ends[jump], first - 2, first - 1]), tree.parents[1:] + first]
            distances += [so_far - np.array([link + last, last]), so_far + tree.distances]
        joined = np.concatenate(positions)
        tree = PathTree(joined[:, :2], np.concatenate(parents), np.concatenate(distances), ends[2 * self._count :])
        return replace(tree, step=math.inf, z=joined[:, 2] if self._graph.axes == 3 else None)
