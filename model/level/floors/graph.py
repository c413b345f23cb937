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
        return self._landed(points, z, floors, allowed, reach, math.inf)

    def walk_ends(self, points: Floats, projected: GraphPoints | None = None) -> GraphPoints:
        """Where walks join the navgraph: on each point's own floor."""
        floors, step = self.building.ground(points), self.building.agent.max_step
        return self._landed(points, floors, floors, self._unblocked, self.reach, step + 0.1)

    @property
    def knee(self) -> float:
        """A point is moved to its spot at this height above the floor."""
        agent = self.building.agent
        return min(agent.max_step + 0.02 * agent.agent_height, agent.agent_height / 2)

    def _landed_at_once(self, points: Floats, starts: Floats, allowed: Bools, reach: float) -> GraphPoints:
        """The spots that are plain without a search or a ray. The points are moved from the heights in `starts`."""
        return GraphPoints(points[:, :2].copy(), np.full(len(points), -1))

    def _landed(
        self, points: Floats, z: Floats, floors: Floats, allowed: Bools, reach: float, climb: float
    ) -> GraphPoints:
        """Most points can take the nearest spot. The others try more and more, until there are no more."""
        points, knee = np.array(points, np.float64, order="C"), self.knee
        points[:, 2], heights = z, np.maximum(z, floors + knee)
        spots = self._landed_at_once(points, heights, allowed, float(min(reach, climb)))
        starts = points.copy()
        starts[:, 2] = heights
        waiting, tried, count = np.flatnonzero(spots.places < 0), 0, 1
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
