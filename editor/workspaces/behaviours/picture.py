"""A behaviour as a picture, lit by what its agent is doing at the playhead."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....model.declare.words import amount, figure
from ....model.neuro.controller import SENSES, Controller, Input
from ....model.picture.colours import ACCENT, BAD, DIM, GOOD, WARNING, shade
from ....model.project import behaviour_edits
from ....model.rules.behaviour import Behaviour
from ....model.runtime.agent_state import AgentState
from ....model.world.entities import Group, entities_in
from ....widgets.flow_chart import Card
from ....widgets.menus import Entry
from ...forms.agent import Put
from ...state.session import Session


@dataclass
class Picture:
    session: Session
    behaviour: Behaviour
    state: AgentState | None  # Without one, nothing is lit.
    put: Put
    open_input: Callable[[str, int], object]

    @property
    def _controller(self) -> Controller | None:
        return self.session.project.controllers.get(self.behaviour.controller or "")

    @property
    def _acting(self) -> AgentState | None:
        """The simulation may be an edit behind, and its numbers then belong to other inputs or actions."""
        now, was = self._controller, self.state and self.state.controller
        fits = now and was and (now.input_names, now.actions) == (was.input_names, was.actions)
        return self.state if fits else None

    def columns(self) -> dict[str, list[Card]]:
        inputs, actions = (self._controller.inputs, self._controller.actions) if self._controller else ((), ())
        return {
            "Senses": [self._perception(), *(self._input(*one) for one in enumerate(inputs))],
            "Whom to fight, and what to do": [self._selector(), self._deciding()],
            "Actions": list(self._actions()),
            "Where to go": [self._query(*one) for one in enumerate(actions)],
        }

    def links(self) -> list[tuple[Hashable, Hashable]]:
        inputs, actions = (self._controller.input_names, self._controller.actions) if self._controller else ((), ())
        return [
            ("perception", "selector"),
            *((("input", name), "controller") for name in inputs),
            *(("controller", ("action", name)) for name in actions),
            *((("action", name), ("query", name)) for name in actions),
        ]

    def _perception(self) -> Card:
        name, selecting = self.behaviour.selector, self.state and self.state.selector_state
        if (selector := self.session.project.selectors.get(name)) is None:
            return Card("perception", "Perception", "needs a selector", BAD, False, self._choose_selector, "")
        project, context = self.session.project, ("contexts", selector.candidates)
        if isinstance(group := project.contexts.get(selector.candidates), Group) and not entities_in(
            group, project.entities
        ):
            go, hint = partial(self.session.select, context), "Open the context, and give it members"
            return Card("perception", selector.candidates, "has no members yet", WARNING, True, go, hint, "context")
        how = selector.perception.describe() if selector.perception else "always known"
        known = list(selecting.contacts) if selecting else []
        words = how if selecting is None else f"knows of {', '.join(known[:9]) or 'nobody'}"
        go, hint = partial(self.session.reveal, ("selectors", name, "candidates")), f"Open the perception: {how}"
        return Card("perception", selector.candidates, words, ACCENT, bool(known), go, hint, "perception")

    def _selector(self) -> Card:
        name, target = self.behaviour.selector, self.state and self.state.target
        if name not in self.session.project.selectors:
            return Card("selector", name, "this selector is missing", BAD, True, self._choose_selector, "Choose one")
        words = "chooses a target" if self.state is None else f"targets {target or 'nobody'}"
        go = partial(self.session.select, ("selectors", name))
        return Card("selector", name, words, ACCENT, bool(target), go, f"Open the selector {name}", "selector")

    def _input(self, index: int, source: Input) -> Card:
        go = partial(self.open_input, self.behaviour.controller or "", index)
        card = Card(("input", source.name), source.name, "", GOOD, False, go, f"Open this input: {_reads(source)}")
        if self._acting is None:
            return card
        value = self._acting.inputs[index]
        return card._replace(lit=True, value=figure(value, 2), share=(value - source.min) / (source.max - source.min))

    def _deciding(self) -> Card:
        name, state = self.behaviour.controller, self._acting
        if name is None or self._controller is None:
            title, words = (name, "this controller is missing") if name else ("No controller", "click to choose one")
            hint = "A controller chooses actions. Without one, the agent only chooses targets."
            return Card("controller", title, words, BAD if name else DIM, bool(name), self._choose_controller, hint)
        words = f"chooses {state.wanted}" if state else "chooses an action"
        go = partial(self.session.select, ("controllers", name))
        return Card("controller", name, words, GOOD, state is not None, go, f"Open the controller {name}", "controller")

    def _actions(self) -> Iterator[Card]:
        state, now = self._acting, self.session.playback.time
        outputs = state.controller.outputs(np.array([state.inputs]))[0] if state and state.controller else None
        for place, action in enumerate(self._controller.actions if self._controller else ()):
            words = "only moves" if action in self.behaviour.queries else "only waits"
            if action == self.behaviour.attack_action:
                words = f"strikes within {amount(self.behaviour.attack_range, 'm')}"
            is_on = state is not None and state.action == action
            if state and is_on:
                words = f"for {max(now - state.acting_since, 0):.1f} s" if math.isfinite(state.acting_since) else "now"
            elif state and state.wanted == action:
                words = "next, at the recheck"
            choose, hint = partial(self._choose_query, action), f"Choose the query for {action}"
            card = Card(("action", action), action, words, shade(place), is_on, choose, hint)
            if outputs is not None:
                card = card._replace(value=f"{outputs[place]:.2f}", share=outputs[place] / max(outputs.max(), 1))
            yield card

    def _query(self, place: int, action: str) -> Card:
        key, name, state = ("query", action), self.behaviour.queries.get(action), self._acting
        is_on, choose = state is not None and state.action == action, partial(self._choose_query, action)
        if name is None:
            return Card(key, "No query", "it stands still", shade(place), is_on, choose, f"Choose a query for {action}")
        if (query := self.session.project.queries.get(name)) is None:
            return Card(key, name, "this query is missing", BAD, True, choose, f"Choose a query for {action}")
        words = whereabouts(state) if state and is_on else ", or ".join(one.name for one in query.options) or "empty"
        go = partial(self.session.reveal, ("queries", name))
        return Card(key, name, words, shade(place), is_on, go, f"Open the query {name}", "query")

    def _choose(self, noun: str, choices: dict[str, Behaviour]) -> None:
        entries = [Entry(name, partial(self.put, f"Change {noun}", one), noun.title()) for name, one in choices.items()]
        if entries:
            self.session.dialogs.menu(entries)
        else:
            self.session.dialogs.say(f"There is no {noun} yet. Add one with + in the outline.")

    def _choose_selector(self) -> None:
        self._choose(
            "selector", {name: self.behaviour.changed(selector=name) for name in self.session.project.selectors}
        )

    def _choose_controller(self) -> None:
        project, steered = self.session.project, behaviour_edits.steered_by
        self._choose("controller", {name: steered(project, self.behaviour, name) for name in project.controllers})

    def _choose_query(self, action: str) -> None:
        going_by = partial(behaviour_edits.going_by, self.behaviour, action)
        queries = {name: going_by(name) for name in self.session.project.queries}
        self._choose("query", queries and queries | {"(stands still)": going_by(None)})


def whereabouts(state: AgentState) -> str:
    if (spot := state.destination) is None:
        return "no destination"
    place = ", ".join(figure(round(one, 1), 6) for one in spot[:2])
    return f"{'holds' if state.movement.arrived else 'heading for'} {place}"


def _reads(source: Input) -> str:
    sense = SENSES[source.sense]
    about = source.attribute_read if source.reads_an_attribute else sense.keys and getattr(source, sense.keys[0])
    return f"{sense.words} ({about})" if about else sense.words
