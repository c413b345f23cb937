"""What one agent carries from frame to frame."""

import copy
import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from ..neuro.controller import Controller
from ..query.situation import Hit
from ..rules.behaviour import Behaviour
from ..targeting.selector_state import SelectorState
from ..world.units import XYZ
from .job import Job
from .movement import Movement


@dataclass
class AgentState:
    selectors: dict[str, SelectorState] = field(default_factory=dict)
    hits: tuple[Hit, ...] = ()
    not_told_of_hit: frozenset[str] = frozenset()  # These selectors get `damaged` on their next tick.
    behaviour: Behaviour | None = None
    called: str | None = None  # This is its behaviour's name in a recording.
    number: int | None = None  # Agents with a controller are numbered, so that each draws its own random picks.
    controller: Controller | None = None
    inputs: tuple[float, ...] = ()
    wanted: str | None = None  # The controller chose this, and the action follows it at the next recheck.
    ordered: str | None = None  # A user has taken over, and chose this in place of the controller.
    action: str | None = None
    acting_since: float = -math.inf
    movement: Movement = field(default_factory=Movement)
    # For each query that its controller senses, this is when it was asked and the best total that it found.
    totals: Mapping[str, tuple[float, float | None]] = field(default_factory=dict)
    jobs: dict[Hashable, Job] = field(default_factory=dict)  # These are under way, if it thinks within a budget.

    def copy(self) -> "AgentState":
        other = copy.copy(self)
        other.selectors = {name: copy.copy(state) for name, state in self.selectors.items()}
        other.movement = copy.copy(self.movement)
        return other

    def cancel_jobs(self) -> None:
        for job in self.jobs.values():
            job.cancel()
        self.jobs = {}

    @property
    def selector_state(self) -> SelectorState | None:
        """That of its behaviour's selector."""
        return self.behaviour and self.selectors.get(self.behaviour.selector)

    @property
    def target(self) -> str | None:
        return self.selector_state and self.selector_state.target

    @property
    def query(self) -> str | None:
        """The one that finds the place for its action."""
        return self.behaviour and self.behaviour.queries.get(self.action or "")

    @property
    def destination(self) -> XYZ | None:
        return self.movement.goal and self.movement.goal.position

    @property
    def victim(self) -> str | None:
        """Its target, while its action is to attack."""
        return self.target if self.behaviour and self.action == self.behaviour.attack_action else None
