"""The agent loop: perceive, select a target, decide on an action, query, and commit to a spot.

A game reaches it through `Runtime.think`, and the simulation calls it directly.
"""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Floats
from ..query.chance import uniform
from ..query.situation import Situation, Slicer
from ..query.trace import Result
from ..recording.entries import Acted, Became, Chose, Moved
from ..rules.behaviour import Behaviour
from ..rules.needs import items_under
from ..steps import Steps, finish
from ..targeting.selector_state import Switch
from ..world.entities import Group
from ..world.events import UNREACHABLE, WORLD_CHANGED
from ..world.units import Position
from .agent_state import AgentState
from .agents import Agents
from .frame import Frame
from .job import JobQueue
from .senses import best_total, sensed
from .settling import Settling
from .spots import Room, why_leave, why_out_of_reach


class Budget(NamedTuple):
    """Queries then run as jobs, and an agent keeps to its last decision until its own is done."""

    seconds: float
    jobs: JobQueue
    slicer: Slicer


def think(
    agents: Agents,
    frame: Frame,
    name: str,
    behaviour: Behaviour,
    called: str,
    events: Collection[str],
    *,
    steers: bool = True,
    budget: Budget | None = None,
) -> Switch | None:
    """One tick of a whole agent. One that does not steer, since it follows a route, gets no destination."""
    state = agents.enrol(frame, name, behaviour)
    if state.called != called:
        state.called = called
        frame.log.note(Became(name, called))
    switch, action, before = agents.select(frame, name, behaviour.selector, events), state.action, state.destination
    if behaviour.controller is not None:
        tick = _Tick(agents, frame, name, behaviour, state, agents.view(frame, name, behaviour.selector), budget)
        tick.choose_action()
        if steers:
            tick.choose_spot(events)
        agents.publish(frame, name)
    elif action is not None:  # It had a controller until now.
        state.movement.start_afresh("its behaviour has no controller")
        agents.publish(frame, name)
        state.action = state.controller = None
    if state.action != action:
        frame.log.note(Acted(name, state.action))
    if (after := state.destination) != before:
        frame.log.note(Moved(name, before, after, state.movement.reason))
    return switch


@dataclass
class _Tick:
    agents: Agents
    frame: Frame
    name: str
    behaviour: Behaviour
    state: AgentState
    view: Situation
    budget: Budget | None

    def choose_action(self) -> None:
        state, now, name = self.state, self.view.time, self.behaviour.controller or ""
        controller = self.frame.taught.get(name) or self.frame.rules.controllers[name]
        has_learnt = name in self.frame.taught and controller is not state.controller
        inputs = tuple(sensed(source, self.view, state.selector_state, self._total_of) for source in controller.inputs)
        if inputs != state.inputs or controller is not state.controller:
            state.wanted = controller.actions[int(controller.outputs(np.array([inputs])).argmax())]
            state.inputs, state.controller = inputs, controller
            self.frame.log.note(Chose(self.name, name, inputs, state.wanted))
        is_due = now - state.acting_since >= self.behaviour.recheck - EPSILON or state.action not in controller.actions
        action = state.ordered or state.wanted
        if action != state.action and (is_due or has_learnt or state.ordered):
            state.movement.give_up(f"its action {'became' if state.action else 'is'} {action}")
            state.action, state.acting_since, state.movement.settling = action, now, Settling()

    def choose_spot(self, events: Collection[str]) -> None:
        state, movement, now = self.state, self.state.movement, self.view.time
        if UNREACHABLE in events:
            movement.bar_goal(now, "its spot could not be reached")
        if WORLD_CHANGED in events:
            movement.notice_change()
        movement.track(self.view.world.spot_of(self.view.the_agent().position), now, self._room)
        purpose = state.action, state.target, state.query
        if purpose != movement.planned_for or ("spot" not in state.jobs and self._may_recheck(movement.planned_at)):
            self._begin_recheck()
            is_under_way = purpose == movement.planned_for and self._is_walking_to_a_random_pick()
            movement.planned_at, movement.planned_for = now, purpose
            if is_under_way:
                return
        elif "spot" not in state.jobs:
            return
        if state.query is None:
            movement.give_up(f"its action is {state.action}, which has no query")
        elif (result := self._answer("spot", state.query, self._asking)) is not None:
            self._commit(state.query, result, self._room())

    def _room(self) -> Room:
        taken = self.agents.reservations(self.frame, self.name).against(self.name)
        return self.state.movement.room(taken, self.behaviour, self.view.time)

    def _begin_recheck(self) -> None:
        movement = self.state.movement
        if job := self.state.jobs.pop("spot", None):
            job.cancel()
        goal = movement.goal if self.frame.world_may_change else None
        if goal and (reason := why_out_of_reach(goal, self.view.world, self._start())):
            movement.bar_goal(self.view.time, reason)

    def _is_walking_to_a_random_pick(self) -> bool:
        """Another draw would say nothing against its spot, so the query is spared."""
        movement, query = self.state.movement, self.frame.rules.queries.get(self.state.query or "")
        is_walking = movement.goal is not None and not movement.arrived
        return is_walking and query is not None and query.pick.random and self.name not in self.frame.halts

    def _commit(self, query: str, result: Result, room: Room) -> None:
        movement, trace = self.state.movement, result.answer and result.answer.trace
        if trace is None:
            movement.found_nothing(query, result)
        elif (before := movement.goal) is None:
            movement.set_out(trace, self.view.world, self._start(), room, movement.left_for or f"{query} found a spot")
        elif reason := why_leave(trace, before.spot, movement.arrived, room, self.behaviour.margin):
            peers, others = self._company()
            if not movement.settling.holds(others):
                movement.set_out(trace, self.view.world, self._start(), room, reason)
                movement.settling = movement.settling.after_change(peers, others)

    def _may_recheck(self, last: float) -> bool:
        is_due = self.view.time - last >= self.behaviour.recheck - EPSILON
        return is_due and self.agents.take_turn(self.frame, self.name, self.behaviour)

    def _start(self) -> Floats:
        here = self.frame.halts.get(self.name, self.view.the_agent().position)
        return self.view.world.on_ground(np.array([here]))[0]

    def _total_of(self, query: str) -> float | None:
        state, key = self.state, ("sense", query)
        asked_at, total = state.totals.get(query, (None, None))
        is_due = asked_at is None or key in state.jobs or self._may_recheck(asked_at)
        if is_due and (result := self._answer(key, query, lambda: self.view)) is not None:
            total = best_total(result)
            state.totals = {**state.totals, query: (self.view.time, total)}
        return total

    def _asking(self) -> Situation:
        """Each asking of a random pick draws anew, or it would be the same every time."""
        view = self.state.movement.settling.view(self.view)
        if not self.frame.rules.queries[self.state.query or ""].pick.random:
            return view
        return replace(view, seed=int(uniform(view.seed, self.frame.number, self.state.number or 0)[0] * 2**32))

    def _answer(self, key: Hashable, query: str, situation: Callable[[], Situation]) -> Result | None:
        """None while the query is still under way."""
        jobs, budget, frame = self.state.jobs, self.budget, self.frame

        def start(asked: Situation) -> Steps[Result]:
            params = self.behaviour.params.get(query)
            return frame.log.query(frame.scope, query, asked, params, self.state.called, sense=key != "spot")

        if budget is None:
            if job := jobs.pop(key, None):
                job.cancel()
            return finish(start(situation()))
        if key not in jobs:
            jobs[key] = budget.jobs.add(start(replace(situation(), slicer=budget.slicer)))
        budget.jobs.work_within(budget.seconds)
        return jobs.pop(key).result if jobs[key].done else None

    def _company(self) -> tuple[frozenset[str], dict[str, Position]]:
        """Its peers, and where all else stands that its query reads. It cannot know an enemy's destination."""
        states, entities, selecting = self.agents.states, self.frame.entities, self.state.selector_state
        read = self._read_by(self.state) - {self.name}
        candidates = self.view.members(selecting.selector.candidates).entities() if selecting and read else []
        peers = frozenset(
            name
            for name in read.difference(one.id for one in candidates)
            if name in states and self.name in self._read_by(states[name])
        )
        others = {name: entities[name].position for name in read - peers}
        return peers, others | ({self.view.target.id: self.view.target.position} if self.view.target else {})

    def _read_by(self, state: AgentState) -> set[str]:
        """The entities whose places decide an agent's spot. A random pick is not decided by them."""
        query = self.frame.rules.queries.get(state.query or "")
        if query is None or query.pick.random:
            return set()
        named = [name for section, name in items_under(self.frame.rules, [query]) if section == "contexts"]
        groups = [one for name in named if isinstance(one := self.view.contexts[name], Group)]
        return {entity.id for group in groups for entity in filter(group.holds, self.view.entities)}
