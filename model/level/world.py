"""A navscope level as the world that queries ask."""

import threading
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import shapely
from cachetools import LRUCache
from numpy.typing import ArrayLike

from ..arrays import EPSILON, Bools, Floats, rows
from ..declare.errors import InputError
from ..world.contract import NO_SPOT, Cover, CoverRequest, Landing, Landmark, Paths, World
from ..world.entities import Entity
from ..world.path_tree import PathTree
from ..world.units import in_space
from .cover import cover_near
from .geometry import Geometry
from .level import Level
from .memo import Contents, Memo
from .navgraphs import GridNavigation, WaypointNavigation
from .navigation.graph import Graph, GraphPoints, Search, TreeSearch
from .navigation.grid import GridGraph
from .navigation.jumping import JumpingSearch
from .navigation.mesh import MeshGraph
from .navigation.waypoints import WaypointGraph

# Fewer rays than this are quicker to cast again than to look up.
WORTH_REMEMBERING = 100
MOST_VARIANTS = 16

Doors = frozenset[tuple[str, bool]]


class _Variation(NamedTuple):
    """How a level differs from the stored one, at one moment and for one agent."""

    doors: Doors = frozenset()
    size: tuple[float | None, float | None] = (None, None)

    def of(self, level: Level) -> Level:
        given = {key: one for key, one in zip(("agent_radius", "agent_height"), self.size, strict=True) if one}
        navigation = level.navigation.model_copy(update=given) if given else level.navigation
        return level.with_doors(dict(self.doors)).model_copy(update={"navigation": navigation})


class LevelWorld(World):
    """The world of a level with one floor, which takes no notice of a point's z.

    An edited level gets a new world, which reuses what it can of the previous one.
    """

    def __init__(self, level: Level, previous: "LevelWorld | None" = None) -> None:
        self.level = level
        self.geometry = Geometry(level, previous.geometry if previous else None)
        self.graph = self._baked(previous)
        self._memo = Memo()
        self._earlier = previous._memo if previous and self.graph.changes is not None else Memo()
        self._original: LevelWorld | None = None  # A variant has the world that it was made from.
        self._variation = _Variation()
        self._variants: LRUCache[_Variation, LevelWorld] = LRUCache(MOST_VARIANTS)
        self._varying = threading.Lock()

    def _baked(self, previous: "LevelWorld | None") -> Graph:
        earlier = previous.graph if previous else None
        match navigation := self.level.navigation:
            case GridNavigation():
                return GridGraph(self.geometry, navigation, earlier)
            case WaypointNavigation():
                return WaypointGraph(self.geometry, navigation, earlier)
        return MeshGraph(self.geometry, earlier)

    @property
    def faults(self) -> Sequence[InputError]:
        """Why some of the level is missing from it."""
        return ()

    def is_stale(self) -> bool:
        """Whether a file that it was baked from has changed."""
        return False

    def for_agent(self, agent: Entity | None) -> "LevelWorld":
        size = (agent.radius, agent.height) if agent else (None, None)
        return self if size == self._variation.size else self._variant(self._variation._replace(size=size))

    def with_doors(self, doors: Doors) -> "LevelWorld":
        """The world with these doors open or shut, and all others as they are stored."""
        return self if doors == self._variation.doors else self._variant(self._variation._replace(doors=doors))

    def _variant(self, variation: _Variation) -> "LevelWorld":
        original = self._original or self
        if variation == original._variation:
            return original
        with original._varying:
            if variation not in original._variants:
                world = original._variants[variation] = type(self)(variation.of(original.level), self)
                world._original, world._variation = original, variation
            return original._variants[variation]

    @property
    def reach(self) -> float:
        return self.graph.reach

    def ground(self, points: Floats) -> Floats:
        return self.geometry.ground(points[:, :2])

    def _cast(self, eyes: Floats, targets: Floats) -> Bools:
        return self.geometry.sees(eyes, targets)

    def obstruction(self, eye: Floats, target: Floats) -> tuple[str, Floats] | None:
        """What one ray meets first, and where."""
        return self.geometry.obstruction(eye, target)

    def is_in_an_obstacle(self, points: Floats) -> Bools:
        return self.geometry.blockers.cover(points[:, :2])

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        eyes, targets = rows(eyes, 3), rows(targets, 3)
        if len(targets) < WORTH_REMEMBERING:
            return self._cast(eyes, targets)
        key = Contents(targets)
        keys = [("rays", eye.tobytes(), key) for eye in eyes]
        seen = [self._memo.peek(key) for key in keys]
        if new := [index for index, row in enumerate(seen) if row is None]:
            for index, row in zip(new, self._cast(eyes[new], targets), strict=True):
                seen[index] = self._memo.put(keys[index], row)
        return np.array(seen, np.bool_).reshape(len(eyes), len(targets))

    def project(self, points: Floats, max_distance: float) -> Landing:
        return self._landing(self._spots(self._asked(points), max_distance))

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        points, place = self._asked(points), self._ends(home).places[0]
        if place < 0:
            return Landing(self.on_ground(points), np.full(len(points), NO_SPOT))
        island = int(self.graph.islands[place])
        key = ("spots", Contents(points), max_distance, island)
        return self._landing(self._memo.get(key, lambda: self.graph.nearest(points, max_distance, island)))

    def walk_ends(self, points: Floats) -> Landing:
        return self._landing(self._ends(points))

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        return self._search(start, points, by_cost=False).distances

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        return self._search(start, points, by_cost=True).distances

    def paths(self, start: Floats, points: Floats) -> Paths:
        return self.path_tree(start, points).to_paths(self)

    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        source = self._ends(start)
        if source.places[0] < 0:
            return np.empty((0, 3)), spacing
        key = ("within", _name_of(source), distance, spacing)
        return self._memo.get(key, lambda: self._within(source, distance, spacing))

    def _within(self, source: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        spots, found_spacing = self.graph.within(source, distance, spacing)
        if len(self.graph.jumps.ways):
            from scipy.spatial import KDTree

            exits = self.graph.jumps.exits
            for jump, so_far in self._jumping(source, source, by_cost=False).taken:
                if so_far <= distance + EPSILON:
                    more = self.graph.within(exits.take(np.s_[jump : jump + 1]), distance - so_far, spacing)[0]
                    away = KDTree(spots).query(more, distance_upper_bound=0.7 * found_spacing + EPSILON)[0]
                    spots = np.concatenate([spots, more[np.isinf(away)]])
        return self.on_ground(spots), found_spacing

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        return self.geometry.clearance(points[:, :2], max_distance)

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        return cover_near(self.geometry, centres[:, :2], wanted, self._memo)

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
        """The nodes on one walk, with a z where there are floors. It has none if there is no way."""
        ends = in_space(tuple(np.ravel(end)) for end in (start, goal))
        return self.path_tree(ends[0], ends[1:], by_cost).path(0)

    def path_tree(self, start: Floats, points: Floats, by_cost: bool = False) -> PathTree:
        return self._search(start, points, by_cost).tree()

    def _asked(self, points: Floats) -> Floats:
        return rows(points[..., : self.axes], self.axes)

    def _landing(self, spots: GraphPoints) -> Landing:
        return Landing(self.graph.positions_of(spots), self.graph.names_of(spots))

    def _ends(self, points: Floats) -> GraphPoints:
        points = self._asked(points)
        if self.axes == 2 and not self.geometry.surfaces.polygons:
            return self._spots(points, self.reach)
        return self._memo.get(("ends", Contents(points)), lambda: self._find_ends(points))

    def _find_ends(self, points: Floats) -> GraphPoints:
        return self.graph.walk_ends(points, self._spots(points, self.reach))

    def _spots(self, points: Floats, reach: float) -> GraphPoints:
        key = ("spots", Contents(points), reach)
        return self._memo.get(key, lambda: self._nearest(points, reach, self._earlier.peek(key)))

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
        source, goals = self._ends(start), self._ends(points)
        if source.places[0] < 0 or goals.places.max(initial=-1) < 0:
            here, nowhere = self.on_ground(start[None]), np.full(len(points), -1)
            z = here[:, 2] if self.axes == 3 else None
            return TreeSearch(PathTree(here[:, :2], np.zeros(1, np.int64), np.zeros(1), nowhere, z=z))
        return (self._jumping if self.level.links and len(self.graph.jumps.ways) else self._walking)(
            source, goals, by_cost
        )

    def _walking(self, source: GraphPoints, goals: GraphPoints, by_cost: bool) -> Search:
        key = ("search", _name_of(source), Contents(self.graph.names_of(goals)), by_cost)
        return self._memo.get(key, lambda: self.graph.search(source, goals, by_cost))

    def _jumping(self, source: GraphPoints, goals: GraphPoints, by_cost: bool) -> JumpingSearch:
        return JumpingSearch(self.graph, partial(self._walking, by_cost=by_cost), source, goals, by_cost)


def _name_of(spot: GraphPoints) -> bytes:
    return spot.xy.tobytes() + spot.places.tobytes()
