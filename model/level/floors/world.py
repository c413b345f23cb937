"""A level with floors as the world that queries ask."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, rows
from ...declare.errors import InputError
from ...world.contract import Cover, CoverRequest, Landmark
from ..navgraphs import GridNavigation, WaypointNavigation
from ..navigation.graph import Graph, GraphPoints
from ..shapes import centre
from ..world import LevelWorld
from .building import Building
from .cover import cover_in
from .graph import LayeredGraph
from .grid import LayeredGrid
from .mesh import LayeredMesh
from .waypoints import LayeredWaypoints


class LayeredWorld(LevelWorld):
    """Its `geometry` has only the drawn shapes, as seen from above. Its `building` has everything, in 3D."""

    axes = 3
    building: Building

    def _baked(self, previous: LevelWorld | None) -> Graph:
        self.building = Building(self.geometry, previous.building if isinstance(previous, LayeredWorld) else None)
        match navigation := self.level.navigation:
            case GridNavigation():
                return LayeredGrid(self.building)
            case WaypointNavigation():
                return LayeredWaypoints(self.building, navigation)
        return LayeredMesh(self.building)

    @property
    def faults(self) -> Sequence[InputError]:
        return self.building.faults

    def is_stale(self) -> bool:
        return self.building.stamps != self.level.stamps()

    def ground(self, points: Floats) -> Floats:
        return self.building.ground(points)

    def _cast(self, eyes: Floats, targets: Floats) -> Bools:
        return self.building.sees(eyes, targets)

    def obstruction(self, eye: Floats, target: Floats) -> tuple[str, Floats] | None:
        return self.building.obstruction(eye, target)

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        return self.building.clearance(points, max_distance)

    def is_in_an_obstacle(self, points: Floats) -> Bools:
        return self.building.room_from_obstacles(points, 1.0) == 0

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        return self._memo.get(("cover", wanted._replace(radius=math.inf)), lambda: cover_in(self.building, wanted))

    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        tagged = [one for one in self.building.obstacles if tag in one.obstacle.tags]
        middles = rows([(*centre(one.obstacle), one.base) for one in tagged], 3)
        return middles, [Landmark(one.obstacle.id, one.obstacle.tags) for one in tagged]

    def in_area(self, points: Floats, tag: str) -> Bools:
        return self.building.in_area(points, tag)

    def chokepoints(self) -> Floats:
        assert isinstance(self.graph, LayeredGraph)
        narrows = self.graph.narrows
        return np.column_stack([(narrows[:, :2] + narrows[:, 2:4]) / 2, narrows[:, 4]])

    def _find_ends(self, points: Floats) -> GraphPoints:
        return self.graph.walk_ends(points)
