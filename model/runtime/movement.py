"""Where an agent has decided to go, and why it last changed its mind. The walking is the game's business."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..query.trace import Result, Trace
from ..rules.behaviour import Behaviour
from ..world.contract import World
from ..world.units import XYZ, Position
from .settling import Settling
from .spots import Goal, Room, best_goal

ON_THE_SPOT = 1e-6
# A game may stop an agent short of its destination. One that stands still this near has arrived.
NEAR_ENOUGH = 0.75
STANDING_SPEED = 0.05
BARRED_SECONDS = 10.0


class Move(NamedTuple):
    """A change of destination."""

    time: float
    old: XYZ | None
    new: XYZ | None
    reason: str

    def to_json(self) -> dict[str, Any]:
        old, new = (spot and list(spot) for spot in (self.old, self.new))
        return {"time": self.time, "from": old, "to": new, "reason": self.reason}


@dataclass
class Movement:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    goal: Goal | None = None
    arrived: bool = False
    reason: str = ""  # This says why its goal last changed.
    left_for: str = ""  # This says why it gave up its goal, until its query has answered.
    settling: Settling = field(default_factory=Settling)
    planned_at: float = -math.inf
    planned_for: Hashable = None  # This is the action and the target that it last planned for.
    _last_seen: tuple[float, Position] | None = None
    _barred: tuple[tuple[float, Position], ...] = ()  # Each spot comes with the time at which it proved out of reach.

    def give_up(self, reason: str) -> None:
        self.goal, self.arrived, self.reason, self.left_for = None, False, reason, reason

    def start_afresh(self, reason: str) -> None:
        """Give up, and look for another spot without waiting for the next recheck."""
        self.give_up(reason)
        self.planned_for = None

    def bar_goal(self, now: float, reason: str) -> None:
        if self.goal is not None:
            recent = (one for one in self._barred if now - one[0] < BARRED_SECONDS)
            self._barred = (*recent, (now, self.goal.position))
            self.start_afresh(reason)

    def notice_change(self) -> None:
        """The world has changed, so the spot is checked again at once, even if the agent had come to rest."""
        self.planned_for, self.settling = None, Settling()

    def room(self, taken: Floats, behaviour: Behaviour, now: float) -> Room:
        return Room(taken, behaviour.spacing, tuple(spot for time, spot in self._barred if now - time < BARRED_SECONDS))

    def track(self, here: Position, now: float, room: Callable[[], Room]) -> None:
        """Notice that it has arrived, or that another has taken its spot."""
        (then, there), self._last_seen = self._last_seen or (now, here), (now, here)
        if self.goal is None:
            return
        away = math.dist(here, self.goal.position[: len(here)])
        stands = now > then and math.dist(here, there) < STANDING_SPEED * (now - then)
        self.arrived = away <= ON_THE_SPOT or (away <= NEAR_ENOUGH and (self.arrived or stands))
        if not self.arrived and not room().is_free(np.array([self.goal.position]))[0]:
            self.start_afresh("another agent stopped at its spot")

    def found_nothing(self, query: str, result: Result) -> None:
        self.give_up(f"{query} found nothing: {result.attempts[-1].reason}")
        self.left_for = ""

    def set_out(self, trace: Trace, world: World, start: Floats, room: Room, reason: str) -> None:
        before, self.goal = self.goal, best_goal(trace, world, start, room)
        self.arrived = bool(self.arrived and before and self.goal and before.position == self.goal.position)
        self.reason, self.left_for = reason if self.goal else f"{reason}; no spot is both free and within reach", ""
