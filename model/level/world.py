"""A navscope level as the world that queries ask."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, rows
from ..world.contract import NO_SPOT, Cover, CoverRequest, Landing, Landmark, Paths, World
from ..world.path_tree import PathTree
from .cover import cover_near
from .geometry import Geometry
from .level import Level
from .memo import Contents, Memo
from .navgraphs import GridNavigation, WaypointNavigation
from .navigation.graph import Graph, GraphPoints, Search, TreeSearch
from .navigation.grid import GridGraph
from .navigation.mesh import MeshGraph
from .navigation.waypoints import WaypointGraph

# Fewer rays than this are quicker to cast again than to look up.
WORTH_REMEMBERING = 100


class LevelWorld(World):
    """The world of a level. It has one floor, so it takes no notice of a point's z.

    An edited level gets a new world, which reuses what it can of the previous one.
    """

    def __init__(self, level: Level, previous: "LevelWorld | None" = None) -> None:
        self.level = level
        self.geometry = Geometry(level, previous.geometry if previous else None)
        self.graph = _graph_of(self.geometry, previous.graph if previous else None)
        self._memo = Memo()
        self._earlier = previous._memo if previous and self.graph.changes is not None else Memo()

    @property
    def reach(self) -> float:
        return self.graph.reach

    def ground(self, points: Floats) -> Floats:
        return self.geometry.ground(points[:, :2])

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

    def project(self, points: Floats, max_distance: float) -> Landing:
        return self._landing(self._spots(points[:, :2], max_distance))

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        xy, place = rows(points[:, :2], 2), self._ends(home[:2]).places[0]
        if place < 0:
            return Landing(self.on_ground(xy), np.full(len(xy), NO_SPOT))
        island = int(self.graph.islands[place])
        key = ("spots", Contents(xy), max_distance, island)
        return self._landing(self._memo.get(key, lambda: self.graph.nearest(xy, max_distance, island)))

    def walk_ends(self, points: Floats) -> Landing:
        return self._landing(self._ends(points[:, :2]))

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        return self._search(start, points, by_cost=False).distances

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        return self._search(start, points, by_cost=True).distances

    def paths(self, start: Floats, points: Floats) -> Paths:
        return self.path_tree(start, points).to_paths(self)

    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        source = self._ends(start[:2])
        if source.places[0] < 0:
            return np.empty((0, 3)), spacing
        key = ("within", source.xy.tobytes(), distance, spacing)
        xy, spacing = self._memo.get(key, lambda: self.graph.within(source, distance, spacing))
        return self.on_ground(xy), spacing

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        return self.geometry.clearance(points[:, :2], max_distance)

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        return cover_near(self.geometry, centres[:, :2], wanted)

    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        tagged = [one for one in self.level.obstacles if tag in one.tags]
        middles = rows([shapely.get_coordinates(one.outline().centroid) for one in tagged], 2)
        return self.on_ground(middles), [Landmark(one.id, one.tags) for one in tagged]

    def in_area(self, points: Floats, tag: str) -> Bools:
        return self.geometry.areas(tag).cover(points[:, :2])

    def chokepoints(self) -> Floats:
        return self.on_ground(self.gaps.reshape(-1, 2, 2).mean(axis=1))

    @cached_property
    def gaps(self) -> Floats:
        """Each chokepoint as a segment (ax, ay, bx, by) across it."""
        return self.graph.chokepoints()

    def path(self, start: ArrayLike, goal: ArrayLike, by_cost: bool = False) -> Floats:
        """The (x, y) of the nodes on one walk, which has none if there is no way."""
        return self.path_tree(np.asarray(start), np.atleast_2d(goal), by_cost).path(0)

    def path_tree(self, start: Floats, points: Floats, by_cost: bool = False) -> PathTree:
        return self._search(start, points, by_cost).tree()

    def _landing(self, spots: GraphPoints) -> Landing:
        return Landing(self.on_ground(spots.xy), self.graph.names_of(spots))

    def _ends(self, xy: Floats) -> GraphPoints:
        if not self.geometry.surfaces.polygons:
            return self._spots(xy, self.reach)
        xy = rows(xy, 2)
        return self._memo.get(("ends", Contents(xy)), lambda: self.graph.walk_ends(xy, self._spots(xy, self.reach)))

    def _spots(self, xy: Floats, reach: float) -> GraphPoints:
        xy = rows(xy, 2)
        key = ("spots", Contents(xy), reach)
        return self._memo.get(key, lambda: self._nearest(xy, reach, self._earlier.peek(key)))

    def _nearest(self, xy: Floats, reach: float, earlier: GraphPoints | None) -> GraphPoints:
        """Project the points. If they were projected before the last edit, only those near it are done again."""
        if earlier is None:
            return self.graph.nearest(xy, reach)
        (x, y), near, spots = xy.T, np.zeros(len(xy), np.bool_), GraphPoints(earlier.xy.copy(), earlier.places.copy())
        for low, high in self.graph.changes or ():
            near |= (x >= low[0] - reach) & (x <= high[0] + reach) & (y >= low[1] - reach) & (y <= high[1] + reach)
        spots.xy[near], spots.places[near] = self.graph.nearest(xy[near], reach)
        return spots

    def _search(self, start: Floats, points: Floats, by_cost: bool) -> Search:
        start, xy = start[:2], points[:, :2]
        source, goals = self._ends(start), self._ends(xy)
        if source.places[0] < 0 or goals.places.max(initial=-1) < 0:
            return TreeSearch(PathTree(rows(start, 2), np.zeros(1, np.int64), np.zeros(1), np.full(len(xy), -1)))
        key = ("search", source.xy.tobytes(), Contents(self.graph.names_of(goals)), by_cost)
        return self._memo.get(key, lambda: self.graph.search(source, goals, by_cost))


def _graph_of(geometry: Geometry, previous: Graph | None) -> Graph:
    match navigation := geometry.level.navigation:
        case GridNavigation():
            return GridGraph(geometry, navigation, previous)
        case WaypointNavigation():
            return WaypointGraph(geometry, navigation)
    return MeshGraph(geometry)
