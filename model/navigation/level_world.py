"""A navscope level as the world that queries ask."""

from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, rows
from ..world.geometry import Geometry
from ..world.level import Level
from ..world.navgraphs import GridNavigation, WaypointNavigation
from ..world.protocol import PathTree
from .graph import Graph, Search, Spots, TreeSearch
from .grid import GridGraph
from .memo import Contents, Memo
from .mesh import MeshGraph
from .waypoints import WaypointGraph

# Fewer rays than this are quicker to cast again than to look up.
WORTH_REMEMBERING = 100


class LevelWorld:
    """Implements `Survey`. An edited level gets a new world, which reuses what it can of the previous one."""

    def __init__(self, level: Level, previous: "LevelWorld | None" = None) -> None:
        self.level = level
        self.geometry = Geometry(level, previous.geometry if previous else None)
        self.graph = _graph_of(self.geometry, previous.graph if previous else None)
        self.reach = self.graph.reach
        self._memo = Memo()
        self._earlier = previous._memo if previous and self.graph.changes is not None else Memo()

    def ground(self, xy: Floats) -> Floats:
        return self.geometry.ground(xy)

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        eyes, targets = rows(eyes, 3), rows(targets, 3)
        if len(targets) < WORTH_REMEMBERING:
            return self.geometry.sees(eyes, targets)
        key = Contents(targets)
        keys = [("rays", eye.tobytes(), key) for eye in eyes]
        seen = [self._memo.peek(key) for key in keys]
        if new := [index for index, row in enumerate(seen) if row is None]:
            for index, row in zip(new, self.geometry.sees(eyes[new], targets), strict=True):
                seen[index] = self._memo.put(keys[index], row)
        return np.array(seen, np.bool_).reshape(len(eyes), len(targets))

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        spots = self._spots(xy, max_distance)
        return spots.xy, self.graph.names_of(spots)

    def project_on_island(self, xy: Floats, max_distance: float, home_xy: Floats) -> tuple[Floats, Ints]:
        xy, home = rows(xy, 2), self._ends(home_xy).places[0]
        if home < 0:
            return xy, np.full(len(xy), -1)
        island = int(self.graph.islands[home])
        key = ("spots", Contents(xy), max_distance, island)
        spots = self._memo.get(key, lambda: self.graph.nearest(xy, max_distance, island))
        return spots.xy, self.graph.names_of(spots)

    def walk_ends(self, xy: Floats) -> tuple[Floats, Ints]:
        spots = self._ends(xy)
        return spots.xy, self.graph.names_of(spots)

    def _ends(self, xy: Floats) -> Spots:
        if not self.level.platforms:
            return self._spots(xy, self.reach)
        xy = rows(xy, 2)
        return self._memo.get(("ends", Contents(xy)), lambda: self.graph.walk_ends(xy, self._spots(xy, self.reach)))

    def _spots(self, xy: Floats, reach: float) -> Spots:
        xy = rows(xy, 2)
        key = ("spots", Contents(xy), reach)
        return self._memo.get(key, lambda: self._nearest(xy, reach, self._earlier.peek(key)))

    def _nearest(self, xy: Floats, reach: float, earlier: Spots | None) -> Spots:
        """Where these points were projected before the last edit, only those near it are projected again."""
        if earlier is None:
            return self.graph.nearest(xy, reach)
        (x, y), near, spots = xy.T, np.zeros(len(xy), np.bool_), Spots(earlier.xy.copy(), earlier.places.copy())
        for low, high in self.graph.changes or ():
            near |= (x >= low[0] - reach) & (x <= high[0] + reach) & (y >= low[1] - reach) & (y <= high[1] + reach)
        spots.xy[near], spots.places[near] = self.graph.nearest(xy[near], reach)
        return spots

    def _search(self, start: Floats, xy: Floats, by_cost: bool) -> Search:
        source, goals = self._ends(start), self._ends(xy)
        if source.places[0] < 0 or goals.places.max(initial=-1) < 0:
            return TreeSearch(PathTree(rows(start, 2), np.zeros(1, np.int64), np.zeros(1), np.full(len(xy), -1)))
        key = ("search", source.xy.tobytes(), Contents(self.graph.names_of(goals)), by_cost)
        return self._memo.get(key, lambda: self.graph.search(source, goals, by_cost))

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        return self._search(start, xy, by_cost=False).distances

    def path_costs(self, start: Floats, xy: Floats) -> Floats:
        return self._search(start, xy, by_cost=True).distances

    def path_tree(self, start: Floats, xy: Floats, by_cost: bool = False) -> PathTree:
        return self._search(start, xy, by_cost).tree()

    def nodes_within(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        source = self._ends(start)
        if source.places[0] < 0:
            return np.empty((0, 2)), spacing
        key = ("within", source.xy.tobytes(), distance, spacing)
        return self._memo.get(key, lambda: self.graph.within(source, distance, spacing))

    @cached_property
    def chokepoints(self) -> Floats:
        return self.graph.chokepoints()


def _graph_of(geometry: Geometry, previous: Graph | None) -> Graph:
    match navigation := geometry.level.navigation:
        case GridNavigation():
            return GridGraph(geometry, navigation, previous)
        case WaypointNavigation():
            return WaypointGraph(geometry, navigation)
    return MeshGraph(geometry)
