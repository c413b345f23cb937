"""Walking an agent along the navgraph to the destination that the runtime gave it."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPSILON, Floats
from ..query.guides import bearing
from ..runtime.movement import Movement
from ..runtime.spots import Goal
from ..world.contract import NO_SPOT
from ..world.entities import Entity
from ..world.units import Position

if TYPE_CHECKING:
    from ..level.world import LevelWorld


@dataclass
class Walker:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    speed: float
    path: Floats = field(default_factory=lambda: np.empty((0, 2)))  # These nodes are still ahead.
    _goal: Goal | None = None
    _last_node: Position | None = None
    _doubts: bool = False

    @property
    def arrived(self) -> bool:
        return self._goal is not None and not len(self.path)

    def halt(self, here: Position) -> Position:
        """Where it would stop. It walks to the end of its link first: a way from anywhere else might cut a corner."""
        return _position(self.path[0]) if len(self.path) and here != self._last_node else here

    def walk(self, entity: Entity, seconds: float) -> Entity:
        """The entity one tick further along its path."""
        here, left, facing = np.array(entity.position), self.speed * seconds, entity.facing
        while len(self.path) and left > EPSILON:
            gap = math.dist(here, self.path[0])
            facing = bearing(ahead) if math.hypot(*(ahead := (self.path[0] - here)[:2])) > EPSILON else facing
            if gap <= left + EPSILON:
                here, self._last_node, self.path = self.path[0], _position(self.path[0]), self.path[1:]
            else:
                here = here + (self.path[0] - here) * left / gap
            left -= gap
        return entity.moved_to(_position(here), facing)

    def doubt_path(self) -> None:
        """A door may have shut across it, so it looks for its way again."""
        self._doubts = True

    def follow(self, movement: Movement, here: Position, world: "LevelWorld") -> bool:
        """False if it has been given a destination to which there is no way."""
        if movement.goal is self._goal and not self._doubts:
            return True
        if self._doubts and _is_on_the_navgraph(here, world):
            self.path, self._last_node = self.path[:0], None  # The door may be on the very link that it is walking.
        start, self._doubts = self.halt(here), False
        self._goal, self.path = movement.goal, self.path[: 0 if here == self._last_node else 1]
        if self._goal is None or movement.arrived:
            return True
        self.path = world.path(start, self._goal.spot, by_cost=True)
        if len(self.path) > 1 and self._last_node in (here, _position(self.path[1])):
            # It stands on the first node, or turns round on its link.
            self._last_node, self.path = _position(self.path[0]), self.path[1:]
        return len(self.path) > 0


def _is_on_the_navgraph(here: Position, world: "LevelWorld") -> bool:
    """It is not, half way up a ladder or between waypoints that are far apart."""
    (spot,), (number,) = world.walk_ends(np.array([here]))
    return number != NO_SPOT and math.dist(spot[: len(here)], here) <= max(world.graph.spacing, 0.1)


def _position(point: Floats) -> Position:
    return tuple(point.tolist())
