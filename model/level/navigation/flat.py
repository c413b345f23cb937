"""What the navgraphs of a level with one floor have in common: projecting in plan."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, pairs, rows
from ..prisms import Barriers, Prisms
from .graph import Graph, GraphPoints
from .ledges import ledge_barriers

# Most points need no barriers, so these are found only for the others.
BarriersOf = Callable[[Floats], Barriers]


class FlatGraph(Graph):
    """Its points are rows of (x, y)."""

    @abstractmethod
    def _nearest(self, xy: Floats, reach: float, barriers: BarriersOf, island: int | None = None) -> GraphPoints: ...

    def nearest(self, points: Floats, reach: float, island: int | None = None) -> GraphPoints:
        """Only from inside an obstacle may a point cross one."""
        blockers = self.geometry.blockers
        return self._nearest(points, reach, lambda xy: Barriers(blockers, blockers.cover(xy)), island)

    @cached_property
    def ledges(self) -> Prisms:
        return ledge_barriers(self.geometry)

    def walk_ends(self, points: Floats, projected: GraphPoints | None = None) -> GraphPoints:
        """Walks join as the points project, but never up or down a ledge."""
        projected = projected or self.nearest(points, self.reach)
        moved = projected.moved_from(points)
        near_a_ledge = moved[self.ledges.nearest(points[moved], self.reach)[0] >= 0]
        return self._kept_from(self.ledges, points, projected, near_a_ledge)

    def _kept_from(self, ledges: Prisms, xy: Floats, spots: GraphPoints, again: Ints) -> GraphPoints:
        """The spots, with some found again on their own side of the ledges."""
        if not len(again):
            return spots
        spots, inside = GraphPoints(spots.xy.copy(), spots.places.copy()), self.geometry.blockers.cover(xy[again])
        for some, walls in ((again[inside], ledges), (again[~inside], ledges + self.geometry.blockers)):
            spots.xy[some], spots.places[some] = self._nearest(
                xy[some], self.reach, lambda some, walls=walls: Barriers(walls, np.zeros(len(some), np.bool_))
            )
        return spots

    def positions_of(self, spots: GraphPoints) -> Floats:
        positions = np.empty((len(spots.xy), 3))
        pairs(positions[:, :2])[:], positions[:, 2] = pairs(rows(spots.xy, 2)), self.geometry.ground(spots.xy)
        return positions
