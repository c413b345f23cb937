"""The floor cut: a level's storeys, and what is on show when it is cut open at some height."""

import enum
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..level.level import Area, Obstacle, OffMeshLink, Platform, Shape
from ..level.shapes import centre
from ..world.units import XY, Position, in_space

if TYPE_CHECKING:
    from ..level.floors.building import Building
    from ..level.floors.survey import Survey
    from ..level.navigation.lattice import Lattice
    from ..level.world import LevelWorld

# A storey is cut this many agents' heights above its floor, which is under the lintels of its doors.
_CUT_ABOVE = 0.9
# A height is a floor of its own if it has this share of the walkable area.
_LEAST_AREA = 0.02
# Floors make one storey unless more than this share of the area would then be out of sight.
_MOST_HIDDEN = 0.01


class Showing(enum.IntEnum):
    SHOWN = 0
    BELOW = 1  # It is dimmed.
    ABOVE = 2  # It is hidden.


class Storey(NamedTuple):
    floor: float  # Most of its area is at this height.
    top: float  # It is cut here. All that is higher belongs to the next.


def building_of(world: "LevelWorld") -> "Building | None":
    return getattr(world, "building", None)


class _Columns:
    """Some of the surfaces under each of a survey's cells."""

    def __init__(self, survey: "Survey", samples: Bools) -> None:
        self.lattice, self.height = survey.lattice, survey.agent.agent_height
        self.column, self.z = survey.column[samples], survey.z[samples]
        self._next = np.where(np.diff(self.column, append=-1) == 0, np.roll(self.z, -1), np.inf)
        self._latest: tuple[float, Floats] | None = None

    @cached_property
    def storeys(self) -> list[Storey]:
        tops: list[float] = []
        for floor in self._floors() if len(self.z) else ():
            top, below = floor + _CUT_ABOVE * self.height, tops[-2] if len(tops) > 1 else -math.inf
            if tops and ((self.z > below) & (self._next <= top)).sum() <= _MOST_HIDDEN * len(self.z):
                tops.pop()
            tops.append(top)
        bands = np.searchsorted(tops, self.z)
        return [Storey(self._commonest(self.z[bands == band]), round(top, 3)) for band, top in enumerate(tops)]

    def _commonest(self, z: Floats) -> float:
        steps = ((z - z.min()) / (self.height / 8)).astype(np.int64)
        values, counts = np.unique(steps, return_counts=True)
        return float(np.median(z[steps == values[counts.argmax()]]))

    def _floors(self) -> list[float]:
        """The heights that have the most area, no nearer each other than an agent is tall, and the very highest."""
        floors, left = [], self.z
        while len(left):
            floor = self._commonest(left)
            near = np.abs(left - floor) < self.height
            if floors and (near.sum() < _LEAST_AREA * len(self.z) or len(floors) > 1 / _LEAST_AREA):
                break
            floors, left = [*floors, floor], left[~near]
        highest = float(self.z.max())
        return sorted(floors) + [highest] * (highest > max(floors) + _CUT_ABOVE * self.height)

    def highest_under(self, xy: Floats, top: float) -> Floats:
        """The highest floor in each spot's cell that is not above `top`; minus infinity where there is none."""
        if (latest := self._latest) is None or latest[0] != top:
            heights = np.full(self.lattice.rows * self.lattice.columns + 1, -np.inf)
            seen = (self.z <= top) & ((self._next > top) | np.isinf(self._next))
            heights[self.column[seen]] = self.z[seen]
            latest = self._latest = top, heights
        return latest[1][cells_at(self.lattice, xy)]


def cells_at(lattice: "Lattice", xy: Floats) -> Ints:
    """The cell under each spot; -1 off the lattice."""
    place, row = np.rint((xy[:, :2] - (lattice.x0, lattice.y0)) / lattice.cell).T
    inside = (row >= 0) & (row < lattice.rows) & (place >= 0) & (place < lattice.columns)
    return np.where(inside, row * lattice.columns + place, -1).astype(np.int64)


class _Surfaces(NamedTuple):
    floors: _Columns  # These are in use.
    tops: _Columns  # These are all that face upward, such as the top of a crate.


_SURFACES: "WeakKeyDictionary[Survey, _Surfaces]" = WeakKeyDictionary()


def _surfaces_of(building: "Building") -> _Surfaces:
    if (survey := building.survey) not in _SURFACES:
        tops = survey.in_use | (survey.normals[survey.owners, 2] * survey.up > 0)
        _SURFACES[survey] = _Surfaces(_Columns(survey, survey.in_use), _Columns(survey, tops))
    return _SURFACES[survey]


def storeys_of(world: "LevelWorld") -> list[Storey]:
    """From the lowest up. A flat level has none."""
    building = building_of(world)
    return _surfaces_of(building).floors.storeys if building else []


@dataclass(frozen=True)
class Cut:
    """A level without what is above `top`. Positions are rows of (x, y, z), or of (x, y) for the floor on show."""

    world: "LevelWorld"
    top: float = math.inf

    @classmethod
    def at(cls, world: "LevelWorld", position: Position | None) -> "Cut":
        """The cut of the storey that a position is on. Without one, it is the lowest storey's."""
        return cls.at_height(world, world.on_ground(in_space([position]))[0, 2] if position else -math.inf)

    @classmethod
    def at_height(cls, world: "LevelWorld", z: float) -> "Cut":
        return cls(world, next((one.top for one in storeys_of(world) if z <= one.top), math.inf))

    @property
    def storey(self) -> int:
        """The highest storey with its floor under the cut."""
        return max(sum(one.floor <= self.top for one in storeys_of(self.world)) - 1, 0)

    @property
    def bottom(self) -> float:
        """What is lower than this is dimmed."""
        return storeys_of(self.world)[self.storey - 1].top if self.storey and self.top < math.inf else -math.inf

    def under(self, xy: Floats) -> Floats:
        """The positions on the floor that is seen from above at each spot."""
        if (building := building_of(self.world)) is None:
            return self.world.on_ground(xy)
        z, tops = (one.highest_under(xy, self.top) for one in _surfaces_of(building))
        z[(z <= self.bottom) & (tops > self.bottom)] = -np.inf
        # Where no floor is in sight, a position stays level with the storey.
        level = (
            min(storeys[self.storey].floor, self.top - building.agent.max_step)
            if (storeys := storeys_of(self.world))
            else 0.0
        )
        return self.world.on_ground(np.column_stack([xy, np.where(np.isinf(z), level, z)]))

    def position_under(self, xy: XY) -> Position:
        """As it is stored: (x, y, z) among floors, and (x, y) on a flat level."""
        return xy if self.world.axes == 2 else (*xy, round(float(self.under(np.array([xy]))[0, 2]), 3) + 0.0)

    def placed(self, positions: Iterable[Position]) -> Floats:
        """Stored positions, each on the floor that it chooses."""
        return self.world.on_ground(in_space(positions))

    def showing(self, positions: Floats) -> Ints:
        if positions.shape[-1] < 3 or self.world.axes == 2:
            return np.full(positions.shape[:-1], Showing.SHOWN)
        z = positions[..., 2]
        return np.where(z > self.top, Showing.ABOVE, np.where(z <= self.bottom, Showing.BELOW, Showing.SHOWN))

    def in_plan(self, positions: Floats) -> Bools:
        """Which positions are neither above the cut nor under a floor that is not."""
        if positions.shape[1] < 3 or (building := building_of(self.world)) is None:
            return np.ones(len(positions), np.bool_)
        z, (floors, tops) = positions[:, 2], (one.highest_under(positions, self.top) for one in _surfaces_of(building))
        # On the storey itself, a lintel or a branch hides nothing.
        return (z <= self.top) & (np.where(z <= self.bottom, tops, floors) < z + building.agent.agent_height / 2)

    def showing_of(self, thing: Position | Shape | OffMeshLink) -> Showing:
        """A link or a platform is on show on every storey that it reaches."""
        if self.world.axes == 2 or (isinstance(thing, Area) and thing.floor is None):
            return Showing.SHOWN
        if isinstance(thing, OffMeshLink):
            heights = [thing.from_[2], thing.to[2]]
        elif isinstance(thing, Platform):
            heights = [thing.ramp.from_[2], thing.ramp.to[2]] if thing.ramp else [thing.elevation or 0.0]
            heights += [] if thing.floor is None else [thing.floor]
        elif isinstance(thing, Shape):
            floor = thing.floor if isinstance(thing, Obstacle | Area) else None
            heights = self.placed([(*centre(thing), math.inf if floor is None else floor)])[:, 2].tolist()
        else:
            heights = self.placed([thing])[:, 2].tolist()
        if min(heights) > self.top:
            return Showing.ABOVE
        return Showing.BELOW if max(heights) <= self.bottom else Showing.SHOWN
