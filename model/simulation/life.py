"""A living agent: it senses, its controller chooses the action, that action's query the place, and it walks there."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import EPSILON, Floats
from ..declare.errors import InputError, quoted, unknown
from ..neuro.controller import Controller, Input
from ..query.guides import bearing
from ..query.situation import Situation
from ..query.trace import Result, Trace
from ..targeting.mind import Mind
from ..world.entities import Agent, Entity
from ..world.units import XY
from .spots import best_way, is_free, still_good


@dataclass
class Life:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    rules: Agent
    controller: Controller
    inputs: tuple[float, ...] = ()
    action: str | None = None
    destination: XY | None = None
    path: Floats = field(default_factory=lambda: np.empty((0, 2)))  # the nodes still ahead
    fired_at: float = -math.inf
    _spot: XY | None = None  # the query's point that the destination stands for
    _last_node: XY | None = None
    _wanted: str | None = None
    _acting_since: float = -math.inf
    _planned_at: float = -math.inf
    _planned_for: tuple[str | None, str | None] = (None, None)

    @property
    def query(self) -> str | None:
        return self.rules.queries.get(self.action or "")

    @property
    def arrived(self) -> bool:
        return self.destination is not None and not len(self.path)

    def claim(self, entity: Entity) -> XY:
        """Where it will come to a stop."""
        return _xy(self.path[-1]) if len(self.path) else entity.position

    def walk(self, entity: Entity, seconds: float) -> Entity:
        """The entity one tick further along its path."""
        here, left, facing = np.array(entity.position), self.rules.speed * seconds, entity.facing
        while len(self.path) and left > EPSILON:
            gap = math.dist(here, self.path[0])
            facing = bearing(self.path[0] - here) if gap > EPSILON else facing
            if gap <= left + EPSILON:
                here, self._last_node, self.path = self.path[0], _xy(self.path[0]), self.path[1:]
            else:
                here = here + (self.path[0] - here) * left / gap
            left -= gap
        return entity.moved_to(_xy(here), facing)

    def displaced(self) -> None:
        """It was put somewhere else, so its way there no longer holds."""
        self.destination, self._spot, self._last_node = None, None, None
        self.path, self._planned_at = self.path[:0], -math.inf

    def choose_action(self, mind: Mind, view: Situation) -> None:
        inputs = tuple(sensed(source, mind, view) for source in self.controller.inputs)
        if inputs != self.inputs:
            winner = int(self.controller.outputs(np.array([inputs])).argmax())
            self.inputs, self._wanted = inputs, self.controller.actions[winner]
        if self._wanted != self.action and view.time - self._acting_since >= self.rules.recheck - EPSILON:
            self.action, self._acting_since = self._wanted, view.time
            self._give_up(view)

    def choose_place(self, mind: Mind, view: Situation, run: Callable[[str], Result], taken: Floats) -> None:
        """`taken` are the spots where the other agents stand or are going."""
        if self.destination is not None and len(self.path) and not is_free(np.array([self.destination]), taken)[0]:
            self._give_up(view)  # someone has stopped there
            self._planned_at = -math.inf
        due = view.time - self._planned_at >= self.rules.recheck - EPSILON
        if not due and self._planned_for == (self.action, mind.target):
            return
        self._planned_at, self._planned_for = view.time, (self.action, mind.target)
        answer = None if self.query is None else run(self.query).answer
        if answer is None or answer.trace is None:
            self._give_up(view)
        elif self._spot is None or not still_good(answer.trace, self._spot, self.arrived, taken):
            self._set_out(answer.trace, view, taken)

    def _give_up(self, view: Situation) -> None:
        """It still walks to the end of the link that it is on: a way from anywhere else might cut a corner."""
        self.destination, self._spot = None, None
        self.path = self.path[: 0 if view.the_agent().position == self._last_node else 1]

    def _set_out(self, trace: Trace, view: Situation, taken: Floats) -> None:
        here, stays_at = view.the_agent().position, self.destination if self.arrived else None
        self._give_up(view)
        way = best_way(trace, view.survey, self.path[0] if len(self.path) else np.array(here), taken)
        if way is None:
            return
        self._spot, self.destination, self.path = way.spot, _xy(way.nodes[-1]), way.nodes
        if self.destination == stays_at:
            self.path = self.path[:0]
        elif len(self.path) > 1 and self._last_node in (here, _xy(self.path[1])):
            # It stands on the first node, or turns round on its link.
            self._last_node, self.path = _xy(self.path[0]), self.path[1:]


def _xy(point: Floats) -> XY:
    return float(point[0]), float(point[1])


def sensed(source: Input, mind: Mind, view: Situation) -> float:
    agent = view.the_agent()
    if source.sense == "enemies":
        return source.reading(len(mind.contacts))
    if source.sense == "target_distance":
        return source.max if view.target is None else source.reading(math.dist(agent.position, view.target.position))
    name = source.attribute_read
    if name not in agent.attributes:
        cause = unknown("attribute", name, agent.attributes)
        raise InputError(f"for the input {quoted(source.name)} of {quoted(agent.id)}, {cause}")
    return source.reading(agent.attributes[name])
