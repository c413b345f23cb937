"""Where an agent has decided to go, and when it thinks again. The walking is the game's business."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from ..arrays import EPSILON, Floats
from ..query.situation import Situation
from ..query.trace import Result, Trace
from ..rules.behaviour import Behaviour
from .spots import Goal, best_goal, is_free, still_good

ARRIVAL = 1e-6


@dataclass
class Movement:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    goal: Goal | None = None
    arrived: bool = False
    _planned_at: float = -math.inf
    _planned_for: Hashable = None

    def give_up(self) -> None:
        self.goal, self.arrived = None, False

    def start_afresh(self) -> None:
        """Give up, and look for another spot without waiting for the next recheck."""
        self.give_up()
        self._planned_at = -math.inf

    def update(
        self, view: Situation, behaviour: Behaviour, purpose: Hashable, taken: Floats, ask: Callable[[], Result | None]
    ) -> None:
        """`purpose` is its action and target. `taken` are the spots where the other agents stand or are going."""
        if self.goal is not None:
            self.arrived = math.dist(view.the_agent().position, self.goal.position[:2]) <= ARRIVAL
            if not self.arrived and not is_free(np.array([self.goal.position[:2]]), taken)[0]:
                self.start_afresh()  # Someone has stopped there.
        if view.time - self._planned_at < behaviour.recheck - EPSILON and self._planned_for == purpose:
            return
        self._planned_at, self._planned_for = view.time, purpose
        answer = (result := ask()) and result.answer
        if answer is None or answer.trace is None:
            self.give_up()
        elif self.goal is None or not still_good(answer.trace, self.goal.spot, self.arrived, taken):
            self._set_out(answer.trace, view, taken)

    def _set_out(self, trace: Trace, view: Situation, taken: Floats) -> None:
        before, self.goal = self.goal, best_goal(trace, view, taken)
        self.arrived = bool(self.arrived and before and self.goal and before.position == self.goal.position)
