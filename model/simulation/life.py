"""A living agent: it senses, its controller chooses the action, that action's query the place, and it walks there."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import EPSILON, Floats, lengths
from ..declare.errors import InputError, quoted, unknown
from ..neuro.controller import Controller, Input
from ..query.guides import bearing
from ..query.situation import Situation
from ..query.trace import Result, Trace
from ..targeting.mind import Mind
from ..world.entities import Agent, Entity
from ..world.level import XY

ATTACK_FINISHED, ACTION_FINISHED = "attack_finished", "action_finished"

# Another spot must be better by this share of the spread of the totals before the agent changes its mind.
WORTH_MOVING = 0.2
# It leaves others this much room, in metres, and tries this many of the best spots.
ELBOW_ROOM, SPOTS_TRIED = 1.5, 64


@dataclass
class Life:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    rules: Agent
    controller: Controller
    inputs: tuple[float, ...] = ()
    action: str | None = None
    destination: XY | None = None
    path: Floats = field(default_factory=lambda: np.empty((0, 2)))  # the corners still ahead
    fired_at: float = -math.inf
    _wanted: str | None = None
    _acting_since: float = -math.inf
    _planned_at: float = -math.inf
    _planned_for: tuple[str | None, str | None] = (None, None)

    @property
    def query(self) -> str | None:
        return self.rules.queries.get(self.action or "")

    def walk(self, entity: Entity, seconds: float) -> Entity:
        """The entity one tick further along its path."""
        here, left, facing = np.array(entity.position), self.rules.speed * seconds, entity.facing
        while len(self.path) and left > EPSILON:
            gap = math.dist(here, self.path[0])
            facing = bearing(self.path[0] - here) if gap > EPSILON else facing
            if gap <= left:
                here, self.path = self.path[0], self.path[1:]
            else:
                here = here + (self.path[0] - here) * left / gap
            left -= gap
        return entity.moved_to((float(here[0]), float(here[1])), facing)

    def displaced(self) -> None:
        """It was put somewhere else, so its way there no longer holds."""
        self.destination, self.path, self._planned_at = None, self.path[:0], -math.inf

    def think(self, mind: Mind, view: Situation, run: Callable[[str], Result], taken: Sequence[XY]) -> None:
        """`taken` are the spots where the other agents stand or are going."""
        inputs, now = tuple(_sensed(source, mind, view) for source in self.controller.inputs), view.time
        if inputs != self.inputs:
            winner = int(self.controller.outputs(np.array([inputs])).argmax())
            self.inputs, self._wanted = inputs, self.controller.actions[winner]
        if self._wanted != self.action and now - self._acting_since >= self.rules.recheck - EPSILON:
            self.action, self._acting_since = self._wanted, now
            self.displaced()
        if now - self._planned_at >= self.rules.recheck - EPSILON or self._planned_for != (self.action, mind.target):
            self._planned_at, self._planned_for = now, (self.action, mind.target)
            answer = None if self.query is None else run(self.query).answer
            if answer is None or answer.trace is None:
                self.destination, self.path = None, self.path[:0]
            elif not self._still_good(answer.trace, taken):
                self._set_out(answer.trace, view, taken)

    def _still_good(self, trace: Trace, taken: Sequence[XY]) -> bool:
        """Whether the query still rates its destination about as highly as the best spot that is free."""
        if self.destination is None or (trace.pick.random and not len(self.path)):
            return False
        ranking = trace.ranked.ranking
        xy, totals = trace.points.xy[ranking], trace.ranked.totals[ranking]
        there = lengths(xy - self.destination) <= max(0.75 * trace.points.spacing, 0.5)
        if trace.pick.random or not there.any():
            return trace.pick.random  # a random walk is seen through
        best = totals[_free(xy, taken) | there][0]
        return bool(totals[there][0] >= best - WORTH_MOVING * (totals[0] - totals[-1]) - EPSILON)

    def _set_out(self, trace: Trace, view: Situation, taken: Sequence[XY]) -> None:
        xy = trace.points.xy[np.concatenate([trace.picked, trace.ranked.ranking])]
        spots, start = xy[_free(xy, taken)][:SPOTS_TRIED], np.array(view.the_agent().position)
        tree = view.survey.path_tree(start, spots, by_cost=True)
        reachable = np.flatnonzero(tree.ends >= 0)
        path = tree.path(int(reachable[0])) if len(reachable) else self.path[:0]
        self.destination = (float(path[-1, 0]), float(path[-1, 1])) if len(path) else None
        # The first node may lie behind it.
        self.path = path[1:] if len(path) > 1 and math.dist(start, path[1]) < math.dist(path[0], path[1]) else path

    def can_strike(self, target: Entity, view: Situation) -> bool:
        rules, agent = self.rules, view.the_agent()
        if self.action != rules.attack_action or view.time - self.fired_at < rules.attack_time - EPSILON:
            return False
        if math.dist(agent.position, target.position) > rules.attack_range:
            return False
        eyes = view.standing([agent, target]).raised()
        return bool(view.world.sees(eyes[:1], eyes[1:]).item())


def _free(xy: Floats, taken: Sequence[XY]) -> np.ndarray:
    free = np.ones(len(xy), np.bool_)
    for spot in taken:
        free &= lengths(xy - spot) >= ELBOW_ROOM
    return free


def _sensed(source: Input, mind: Mind, view: Situation) -> float:
    agent = view.the_agent()
    if source.sense == "enemies":
        return source.reading(len(mind.contacts))
    if source.sense == "target_distance":
        return source.max if view.target is None else source.reading(math.dist(agent.position, view.target.position))
    name = source.attribute or source.name
    if name not in agent.attributes:
        cause = unknown("attribute", name, agent.attributes)
        raise InputError(f"for the input {quoted(source.name)} of {quoted(agent.id)}, {cause}")
    return source.reading(agent.attributes[name])
