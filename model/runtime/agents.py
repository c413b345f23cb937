"""All the agents of a game, with what each carries from frame to frame."""

import copy
import math
from collections.abc import Collection

from ..declare.errors import located
from ..query.situation import Hit, Situation
from ..rules.behaviour import Behaviour
from ..targeting.selector_state import SelectorState, Switch
from ..world.events import DAMAGED
from ..world.units import XYZ
from .agent_state import AgentState
from .frame import Frame
from .reservations import Reservations

HITS_KEPT = 257
# However few agents there are, this many rechecks a second never have to wait.
RECHECKS_A_SECOND = 50


class Agents:
    def __init__(self) -> None:
        self.states: dict[str, AgentState] = {}
        self._destinations: dict[str, XYZ] = {}  # This is replaced, never modified, since situations keep it.
        self._numbered = 0
        self._reservations: Reservations | None = None
        self._rechecks = (-1, 0)  # In the frame with this number there have been so many.

    def __getitem__(self, name: str) -> AgentState:
        return self.states.get(name) or self.states.setdefault(name, AgentState())

    def copy(self) -> "Agents":
        other = copy.copy(self)
        other.states, other._reservations = {name: state.copy() for name, state in self.states.items()}, None
        return other

    def keep(self, names: Collection[str]) -> None:
        """Forget everyone else."""
        for name in [name for name in self.states if name not in names]:
            self.states.pop(name).cancel_jobs()
        self._destinations = {name: spot for name, spot in self._destinations.items() if name in names}
        self._reservations = None

    def hit(self, victim: str, hit: Hit) -> None:
        state = self[victim]
        state.hits, state.not_told_of_hit = (*state.hits, hit)[-HITS_KEPT:], frozenset(state.selectors)

    def enrol(self, frame: Frame, name: str, behaviour: Behaviour) -> AgentState:
        """The agent's state, made ready for this behaviour."""
        state = self[name]
        if state.behaviour is not behaviour:
            state.behaviour = behaviour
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
        world, destinations = frame.situation.world.for_agent(agent), self._destinations
        return frame.situation.with_roles(world=world, agent=agent, target=entity, hits=hits, destinations=destinations)

    def view(self, frame: Frame, name: str, selector: str) -> Situation:
        """The frame as the agent knows it: its target is the one that it chose, where it last sensed it."""
        return self.selector_state(frame, name, selector).view_of(self.situation(frame, name, None))

    def select(self, frame: Frame, name: str, selector: str, events: Collection[str]) -> Switch | None:
        """Perceive, and choose a target."""
        state, selecting = self[name], self.selector_state(frame, name, selector)
        hurt = selector in state.not_told_of_hit
        with located("selectors", selector):
            situation = self.situation(frame, name, selecting.target)
            switch = frame.log.select(selector, selecting, situation, [*events, DAMAGED] if hurt else events)
        if hurt:
            state.not_told_of_hit -= {selector}
        return switch

    def reservations(self, frame: Frame, name: str) -> Reservations:
        if self._reservations is None or not self._reservations.are_for(frame, name):
            self._reservations = Reservations(frame, self.states)
        return self._reservations

    def publish(self, frame: Frame, name: str) -> None:
        """Let the others know where the agent is going now."""
        self.reservations(frame, name).note(name)
        if (destination := self.states[name].destination) != self._destinations.get(name):
            others = {other: spot for other, spot in self._destinations.items() if other != name}
            self._destinations = others | ({name: destination} if destination else {})

    def take_turn(self, frame: Frame, name: str, behaviour: Behaviour) -> bool:
        """Whether a recheck that is due may run in this frame. Those that wait stay out of step from then on."""
        if name in frame.halts or behaviour.recheck <= frame.seconds:
            return True
        done = self._rechecks[1] if self._rechecks[0] == frame.number else 0
        rate = max(RECHECKS_A_SECOND, 2 * len(self.states) / behaviour.recheck)
        if done >= max(math.ceil(rate * frame.seconds - 1e-6), 1):
            return False
        self._rechecks = frame.number, done + 1
        return True
