"""A level's models and the shapes drawn on their floors: ground, sight and clearance in 3D."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import EPSILON, Bools, Floats, lengths, rows
from ...declare.errors import InputError
from ...kernels.layers import floors_under, nearest_spots
from ...world.contract import World
from ..geometry import Geometry
from ..level import Area, Level, Obstacle
from ..navgraphs import GridNavigation
from ..navigation.lattice import Lattice
from ..prisms import Prisms, ring_edges
from ..shapes import centre
from .solids import Solids, extruded
from .survey import Footing, Survey

# Where the navgraph is no grid, the floors are surveyed on about this many cells at most.
_MOST_CELLS = 400_000
_SLACK = 1e-4


class Standing(NamedTuple):
    """An obstacle on its floor."""

    obstacle: Obstacle
    outline: Prisms
    base: float

    @property
    def top(self) -> float:
        return self.base + self.obstacle.height

    def triangles(self, least_height: float = 0.0) -> Floats:
        top = max(self.top, self.base + least_height)
        return extruded(Prisms.flat([""], self.outline.polygons, top), 0, self.base - _SLACK)


class Building(World):
    """It answers all but the questions of walking, and never changes. What a `previous` one has in common is reused."""

    axes = 3

    def __init__(self, geometry: Geometry, previous: "Building | None" = None) -> None:
        self.geometry, self.level = geometry, geometry.level
        self.agent = self.level.navigation
        self.stamps = self.level.stamps()
        self.faults: list[InputError] = []
        if previous and previous._made_of() == self._made_of():
            self.solids: Solids = previous.solids
            self.faults = previous.faults
        else:
            self.solids = self._solids()
        settings = self.solids, _lattice_of(self.level), self.agent
        same = previous and (previous.solids, previous.survey.lattice, previous.agent) == settings
        self.survey: Survey = previous.survey if previous and same else Survey(*settings)

    def _made_of(self) -> tuple[object, ...]:
        level, floor = self.level, self.geometry.floor
        return level.models, self.stamps, level.platforms, floor and (floor.mesh.vertices, floor.mesh.faces)

    def _solids(self) -> Solids:
        groups: list[tuple[str, Floats]] = []
        for index, model in enumerate(self.level.models):
            try:
                groups.append((model.id, model.triangles()))
            except InputError as error:
                self.faults.append(InputError(f"{model.file}: {error.message}", ("level", "models", index)))
        if not self.level.models and self.geometry.floor:
            groups.append(("the floor", self.geometry.floor.triangles))
        bottom = min((float(triangles[..., 2].min(initial=math.inf)) for _, triangles in groups), default=0.0)
        platforms, floors = self.geometry.platforms, {one.id: one.floor for one in self.level.platforms}
        for place, name in enumerate(platforms.names):
            groups.append((name, extruded(platforms, place, bottom if (floor := floors[name]) is None else floor)))
        solids = Solids(groups)
        if self.level.models and (floor := self.geometry.floor):
            # A navmesh is its own floor where the models have none, as when they hold only the walls.
            middles, reach = floor.triangles.mean(axis=1), np.array([0, 0, self.agent.agent_height / 2])
            if (is_bare := solids.are_clear(middles + reach, middles - reach)).any() and not self.faults:
                return Solids([*groups, ("the floor", floor.triangles[is_bare])])
        return solids

    def ground(self, points: Floats) -> Floats:
        """A point with an infinite z is on the highest walkable floor. Over a void, a point keeps its z."""
        points = rows(points, 3)
        if (unplaced := np.isinf(points[:, 2])).any():
            points = points.copy()
            points[unplaced, 2] = self._highest(points[unplaced, :2])
        heights = floors_under(self.survey.floor_triangles, points, self.agent.max_step + _SLACK)
        if (over_a_void := np.isnan(heights)).any():
            heights[over_a_void] = np.nan_to_num(points[over_a_void, 2], posinf=self.lowest)
        return heights

    def _highest(self, xy: Floats) -> Floats:
        """A height just above the highest floor in use under each point's cell; infinite where there is none."""
        survey, lattice = self.survey, self.survey.lattice
        place, row = np.rint((xy - (lattice.x0, lattice.y0)) / lattice.cell).T
        column = row.clip(0, lattice.rows - 1) * lattice.columns + place.clip(0, lattice.columns - 1)
        used = np.flatnonzero(survey.in_use)
        last = np.append(used, -1)[np.searchsorted(survey.column[used], column, side="right") - 1]
        return np.where(
            np.append(survey.column, -1)[last] == column, np.append(survey.z, 0)[last] + lattice.cell, np.inf
        )

    @cached_property
    def lowest(self) -> float:
        return float(self.survey.z.min()) if len(self.survey.z) else 0.0

    @cached_property
    def obstacles(self) -> list[Standing]:
        return list(map(self._standing, self.level.obstacles, self.geometry.edges))

    def _standing(self, obstacle: Obstacle, edges: Floats) -> Standing:
        floor = self.ground(np.append(centre(obstacle), math.inf if obstacle.floor is None else obstacle.floor))[0]
        corners = self.ground(np.column_stack([edges[:, :2], np.full(len(edges), floor)]))
        # A corner that hangs over a drop does not pull it down to the floor below.
        base = corners[corners > floor - self.agent.agent_height / 2].min(initial=floor)
        return Standing(obstacle, Prisms.flat([obstacle.id], [edges]), float(base))

    @cached_property
    def _screens(self) -> Solids:
        return Solids([(one.obstacle.id, one.triangles()) for one in self.obstacles if one.obstacle.stops_sight])

    @cached_property
    def _fences(self) -> Solids:
        """However low an obstacle is, no point is moved across it."""
        return Solids([("", one.triangles(self.agent.agent_height)) for one in self.blockers])

    @cached_property
    def blockers(self) -> list[Standing]:
        return [one for one in self.obstacles if one.obstacle.stops_walking]

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        seen = np.empty((len(eyes), len(targets)), np.bool_)
        for row, eye in zip(seen, eyes, strict=True):
            row[:] = self.solids.are_clear(eye, targets)
            if self._screens.groups:
                row[row] = self._screens.are_clear(eye, targets[row])
        return seen

    def obstruction(self, eye: Floats, target: Floats) -> tuple[str, Floats] | None:
        """What one ray meets first, and where."""
        hits = [(solids, *solids.first_hits(eye[None], target[None])) for solids in (self.solids, self._screens)]
        met = [
            (float(away[0]), solids.name_of(int(triangle[0]))) for solids, triangle, away in hits if triangle[0] >= 0
        ]
        if not met:
            return None
        away, name = min(met)
        return name, eye + (target - eye) * away / math.dist(eye, target)

    def obstructions(self) -> tuple[Floats, Floats]:
        """All the triangles that `can_move` looks at."""
        return self.solids.triangles, self._fences.triangles

    def can_move(self, starts: Floats, ends: Floats) -> Bools:
        """Whether nothing solid is on each line. Only from inside an obstacle may it cross one."""
        clear = self.solids.are_clear(starts, ends)
        if self.blockers:
            fenced = np.flatnonzero(clear & ~self._fences.are_clear(starts, ends))
            clear[fenced] = self.room_from_obstacles(starts[fenced], EPSILON) == 0
        return clear

    def room_from_obstacles(self, points: Floats, reach: float) -> Floats:
        """The distance in plan to an obstacle that blocks walking on each point's floor, up to `reach`; 0 inside."""
        room, (x, y, z) = np.full(len(points), float(reach)), points.T.copy()
        for one in self.blockers:
            corners = one.outline.polygons[0][:, :2]
            (left, low), (right, high) = corners.min(axis=0) - reach, corners.max(axis=0) + reach
            near = np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high))
            near = near[self.is_level_with(one, z[near])]
            edges, spots = one.outline.nearest(xy := points[near, :2], reach)
            away = np.where(one.outline.cover(xy), 0.0, np.where(edges < 0, reach, lengths(spots - xy)))
            room[near] = np.minimum(room[near], away)
        return room

    def is_level_with(self, one: Standing, z: Floats) -> Bools:
        """Whether an agent with its feet at each height would meet the obstacle. One that fills a storey ends there."""
        height = self.agent.agent_height
        return (z > one.base - height + _SLACK) & (z < max(one.top - _SLACK, one.base + height / 2))

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        """The distance in plan to a wall or an obstacle on each point's floor; 0 where nobody could stand."""
        survey, points = self.survey, self.on_ground(points)
        standable = (survey.footing == Footing.WALKABLE) | (survey.footing == Footing.NARROW)
        samples = nearest_spots(survey.bins, standable, points, survey.lattice.cell, self.agent.max_step, 1)[0][:, 0]
        room, found = self.room_from_obstacles(points, max_distance) * (samples >= 0), samples >= 0
        room[found] = np.minimum(room[found], lengths(survey.nearest_walls[samples[found]] - points[found, :2]))
        return room

    def in_area(self, points: Floats, tag: str) -> Bools:
        inside = [self._inside(points, area) for area in self.level.areas if tag in area.tags]
        return np.any([np.zeros(len(points), np.bool_), *inside], axis=0)

    def _inside(self, points: Floats, area: Area) -> Bools:
        inside = Prisms.flat([""], [ring_edges(area.rings)]).cover(points[:, :2])
        inside[inside] = self.is_on_floor(points[inside], area.floor)
        return inside

    def walking_costs(self, points: Floats) -> Floats:
        """What a metre counts as at each point."""
        costs = np.ones(len(points))
        for area in sorted((one for one in self.level.areas if one.cost > 1), key=lambda one: one.cost):
            costs[self._inside(points, area)] = area.cost
        return costs


def _lattice_of(level: Level) -> Lattice:
    if isinstance(level.navigation, GridNavigation):
        return Lattice.of(level.navigation, level.bounds)
    width, depth = np.subtract(level.bounds[2:], level.bounds[:2]).tolist()
    cell = max(level.navigation.agent_height / 7.2, math.sqrt(width * depth / _MOST_CELLS), max(width, depth) / 1e5)
    return Lattice.of(GridNavigation.parse({"cell": min(cell, width, depth)}), level.bounds)
