"""The agent loop: perceive, select a target, decide on an action, query, and commit to a spot.

A game reaches it through `Runtime`, and the simulation calls it directly.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import EPSILON
from ..declare.errors import located
from ..query.chance import uniform
from ..query.pipeline import run_query
from ..query.situation import Hit, Situation
from ..query.trace import Result
from ..rules.behaviour import Behaviour
from ..targeting.selector_state import SelectorState, Switch
from ..world.events import DAMAGED
from .agent_state import AgentState
from .frame import Frame
from .reservations import Reservations
from .senses import sensed

HITS_KEPT = 257


class Agents:
    def __init__(self) -> None:
        self.states: dict[str, AgentState] = {}
        self._numbered = 0
        self._reservations: Reservations | None = None

    def __getitem__(self, name: str) -> AgentState:
        return self.states.get(name) or self.states.setdefault(name, AgentState())

    def copy(self) -> "Agents":
        other = Agents()
        other.states, other._numbered = {name: state.copy() for name, state in self.states.items()}, self._numbered
        return other

    def keep(self, names: Collection[str]) -> None:
        """Forget everyone else."""
        self.states = {name: state for name, state in self.states.items() if name in names}
        self._reservations = None

    def hit(self, victim: str, hit: Hit) -> None:
        state = self[victim]
        state.hits, state.not_told_of_hit = (*state.hits, hit)[-HITS_KEPT:], frozenset(state.selectors)

    def enrol(self, frame: Frame, name: str, behaviour: Behaviour) -> AgentState:
        """The agent's state, made ready for this behaviour."""
        state = self[name]
        if state.behaviour is not behaviour:
            state.behaviour, state.inputs = behaviour, ()
            self.selector_state(frame, name, behaviour.selector)
            if state.number is None and behaviour.controller is not None:
                state.number, self._numbered = self._numbered, self._numbered + 1
        return state

    def selector_state(self, frame: Frame, name: str, selector: str) -> SelectorState:
        states, rules = self[name].selectors, frame.rules.selectors[selector]
        states[selector] = states[selector].under(rules) if selector in states else SelectorState(rules)
        return states[selector]

    def situation(self, frame: Frame, name: str | None, target: str | None) -> Situation:
        """The frame with an agent that asks, and a target where it truly is."""
        hits = self.states[name].hits if name in self.states else ()
        agent, entity = frame.entities.get(name or ""), frame.entities.get(target or "")
        return frame.situation.with_roles(agent=agent, target=entity, hits=hits)

    def view(self, frame: Frame, name: str, selector: str) -> Situation:
        """The frame as the agent knows it: its target is the one that it chose, where it last sensed it."""
        return self.selector_state(frame, name, selector).view_of(self.situation(frame, name, None))

    def select(self, frame: Frame, name: str, selector: str, events: Collection[str]) -> Switch | None:
        """Perceive, and choose a target."""
        state, selecting = self[name], self.selector_state(frame, name, selector)
        hurt = selector in state.not_told_of_hit
        with located("selectors", selector):
            switch = selecting.update(
                self.situation(frame, name, selecting.target), [*events, DAMAGED] if hurt else events
            )
        if hurt:
            state.not_told_of_hit -= {selector}
        return switch

    def think(
        self, frame: Frame, name: str, behaviour: Behaviour, events: Collection[str], steers: bool = True
    ) -> Switch | None:
        """One tick of a whole agent. One that does not steer, since it follows a route, gets no destination."""
        state = self.enrol(frame, name, behaviour)
        switch = self.select(frame, name, behaviour.selector, events)
        if behaviour.controller is None:
            return switch
        view = self.view(frame, name, behaviour.selector)
        _choose_action(frame, state, behaviour, view)
        if self._reservations is None or not self._reservations.are_for(frame, name):
            self._reservations = Reservations(frame, self.states)
        if steers:
            taken = self._reservations.against(name)
            state.movement.update(
                view, behaviour, (state.action, state.target), taken, lambda: _ask(frame, state, view)
            )
        self._reservations.note(name)
        return switch


def _choose_action(frame: Frame, state: AgentState, behaviour: Behaviour, view: Situation) -> None:
    controller, selecting = frame.rules.controllers[behaviour.controller or ""], state.selectors[behaviour.selector]
    inputs = tuple(sensed(source, len(selecting.contacts), view) for source in controller.inputs)
    if inputs != state.inputs:
        state.inputs, state.wanted = inputs, controller.actions[int(controller.outputs(np.array([inputs])).argmax())]
    if state.wanted != state.action and view.time - state.acting_since >= behaviour.recheck - EPSILON:
        state.action, state.acting_since = state.wanted, view.time
        state.movement.give_up()


def _ask(frame: Frame, state: AgentState, view: Situation) -> Result | None:
    if state.query is None:
        return None
    if frame.rules.queries[state.query].pick.random:
        # Each asking draws anew, or a random pick would be the same every time.
        view = replace(view, seed=int(uniform(view.seed, frame.number, state.number or 0)[0] * 2**32))
    return run_query(frame.scope, state.query, view)
