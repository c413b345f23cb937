"""What the navgraphs of a building have in common: projecting in 3D."""

import math
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, rows
from ...kernels.layers import Bins, nearest_spots
from ..navigation.graph import Graph, GraphPoints
from .building import Building
from .narrows import narrows_of

# Points are projected in batches with at most this many candidates in all.
_MOST_CANDIDATES = 500_000


class LayeredGraph(Graph):
    """Its points are rows of (x, y, z)."""

    axes = 3
    building: Building
    bins: Bins  # These hold its places, as nodes or triangles.

    @cached_property
    def _unblocked(self) -> Bools:
        return self.parts >= 0

    def nearest(self, points: Floats, reach: float, island: int | None = None) -> GraphPoints:
        """The nearest spots in 3D, with nothing solid between. A point under its floor is first lifted onto it."""
        floors = self.building.ground(points)
        z = np.where(np.isinf(points[:, 2]), floors, np.maximum(points[:, 2], floors))
        allowed = self._unblocked if island is None else self.islands == island
        return self._landed(np.column_stack([points[:, :2], z]), floors, allowed, reach, math.inf)

    def walk_ends(self, points: Floats, projected: GraphPoints | None = None) -> GraphPoints:
        """Where walks join the navgraph: on each point's own floor."""
        floors, step = self.building.ground(points), self.building.agent.max_step
        return self._landed(np.column_stack([points[:, :2], floors]), floors, self._unblocked, self.reach, step + 0.1)

    def _landed(self, points: Floats, floors: Floats, allowed: Bools, reach: float, climb: float) -> GraphPoints:
        """Most points can take the nearest spot. The others try more and more, until there are no more."""
        agent = self.building.agent
        knee = min(agent.max_step + 0.02 * agent.agent_height, agent.agent_height / 2)
        starts = np.column_stack([points[:, :2], np.maximum(points[:, 2], floors + knee)])
        spots = GraphPoints(points[:, :2].copy(), np.full(len(points), -1))
        waiting, tried, count = np.arange(len(points)), 0, 1
        while len(waiting):
            again = []
            for some in np.array_split(waiting, len(waiting) * count // _MOST_CANDIDATES + 1):
                places, found = nearest_spots(self.bins, allowed, rows(points[some], 3), float(reach), climb, count)
                usable = (places >= 0) & (np.arange(count) >= tried)
                usable[usable] = self.building.can_move(starts[some[usable.nonzero()[0]]], found[usable] + (0, 0, knee))
                landed, best = usable.any(axis=1), usable.argmax(axis=1)
                chosen = np.flatnonzero(landed), best[landed]
                spots.xy[some[landed]], spots.places[some[landed]] = found[chosen][:, :2], places[chosen]
                again.append(some[~landed & (places[:, -1] >= 0)])
            waiting, tried, count = np.concatenate(again), count, 8 * count
        return spots

    def chokepoints(self) -> Floats:
        return self.narrows[:, :4]

    @cached_property
    def narrows(self) -> Floats:
        """Each chokepoint as a segment across it, and then the height of its floor."""
        return narrows_of(self.building)
