"""A recording's frame as a moment that the views can show."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..declare.errors import InputError, quoted
from ..history.moment import STRIKE_SECONDS, Moment
from ..neuro.controller import NetworkController
from ..query.pipeline import picks_in
from ..query.situation import Situation
from ..recording.entries import NEW, Chose, Hurt, Moved, Standing, follow
from ..recording.rulebook import Rulebook
from ..recording.unpacking import Block
from ..rules.behaviour import Behaviour
from ..runtime.agent_state import AgentState
from ..runtime.movement import Move, Movement
from ..runtime.spots import Goal
from ..targeting.perception import Contact
from ..targeting.selector_state import SelectorState
from ..world.contract import World
from ..world.entities import Entity
from .chronicle import CLOCK
from .decided import Decided, Place
from .survey import Survey

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# A query that was asked this long before the agent's latest one is still at hand.
RECENT_SECONDS = 2.0
_LAST = 2**31


@dataclass(frozen=True, eq=False)
class RecordedMoment:
    place: Place  # Decisions up to here have been made.
    time: float  # This is on the recording's timeline.
    situation: Situation
    rules: Rulebook  # These are the designer's.
    level: "LevelWorld | None"
    latest: Mapping[str, Decided]  # This is the watched agent's latest decision of each kind.
    queries: Mapping[str, Decided]

    def asking(self, query: str | None) -> tuple[Situation, Mapping[str, float]]:
        if (decided := self.queries.get(query or "")) is not None:
            return decided.asking(self.rules, self.level)
        if query is not None and self.level is None:
            who = self.situation.agent.id if self.situation.agent else "the game"
            raise InputError(f"{who} has not asked {quoted(query)} lately, and there is no level to run it on")
        return self.situation, {}


def place_at(survey: Survey, time: float) -> Place:
    """The end of the last frame by then."""
    recording = survey.recording
    index = recording.block_at(time + 1e-6)
    frames = recording.block(index).frames
    return Place(index, max(sum(one.time + recording.shifts[index] <= time + 1e-6 for one in frames) - 1, 0), _LAST)


def moment_at(survey: Survey, place: Place, watched: str | None, rules: Rulebook, level: "LevelWorld | None") -> Moment:
    """Bars and activations are what the designer's `rules` make of it. Targets and actions are as they were."""
    block = survey.recording.block(place.block)
    frame, standings = block.frames[place.frame], _standings_after(block, place.frame)
    time, entities = frame.time + survey.recording.shifts[place.block], block.entities(frame.cast)
    present, doors = {one.id: one for one in entities}, frozenset((frame.doors or {}).items())
    latest, queries = _latest(survey, place, watched)
    own, moves = standings.get(watched or "", NEW), [one for one in frame.entries if type(one) is Moved]
    state = _state(own, latest, rules, level, frame.time, present)
    world = level.with_doors(doors).for_agent(present.get(watched or "")) if level else World()
    destinations = {name: one.destination for name, one in standings.items() if one.destination and name in present}
    situation = Situation(
        world, entities, rules.config.contexts, present.get(watched or ""), None, 0, picks_in(rules.scope)
    ).with_roles(time=frame.time, destinations=destinations)
    if state.selector_state is not None:
        situation = state.selector_state.view_of(situation)
    elif "query" in latest:  # The game has named the target itself.
        with suppress(InputError):
            situation = situation.knowing(latest["query"].asking(rules, None)[0].target, None)
    acting = {name: AgentState(action=one.action) for name, one in standings.items() if one.action and name in present}
    recent = (one for one in block.frames[: place.frame + 1] if frame.time - one.time < STRIKE_SECONDS)
    move = next((Move(time, one.old, one.new, one.reason) for one in moves if one.agent == watched), None)
    return Moment(
        CLOCK.tick_at_or_after(time),
        situation,
        state if watched in survey.parts else None,
        _query_on_show(state, latest, queries, place),
        acting | ({watched: state} if watched in acting else {}),
        {name: np.array([spot[: survey.recording.axes]]) for name, spot in destinations.items()},
        [(entry.source, entry.agent) for one in recent for entry in one.entries if type(entry) is Hurt],
        move,
        _taught(latest, rules),
        doors,
        RecordedMoment(place, time, situation, rules, level, latest, queries),
    )


def _standings_after(block: Block, frame: int) -> dict[str, Standing]:
    standings = dict(block.standings)
    for one in block.frames[: frame + 1]:
        for entry in one.entries:
            follow(standings, entry)
    return standings


def _latest(survey: Survey, place: Place, agent: str | None) -> tuple[dict[str, Decided], dict[str, Decided]]:
    after, latest, queries = place._replace(entry=place.entry + 1), {}, {}
    for kind in ("selector", "controller"):
        if (found := next(survey.decisions_from(after, -1, agent, kind), None)) is not None:
            latest[kind] = found
    for count, one in enumerate(survey.decisions_from(after, -1, agent, "query")):
        if count > 20 or latest.setdefault("query", one).time - one.time > RECENT_SECONDS:
            break
        queries.setdefault(one.entry.name, one)
    return latest, queries


def _query_on_show(
    state: AgentState, latest: Mapping[str, Decided], queries: Mapping[str, Decided], place: Place
) -> str | None:
    """An agent's own query goes before those that its controller senses, unless the user has stepped to one."""
    if (last := latest.get("query")) is None:
        return None
    return state.query if state.query in queries and last.place != place else last.entry.name


def _state(
    own: Standing,
    latest: Mapping[str, Decided],
    rules: Rulebook,
    level: "LevelWorld | None",
    now: float,
    present: Mapping[str, Entity],
) -> AgentState:
    """A game that calls the parts one by one gets a behaviour made of those that it called."""
    used = {kind: one.entry.name for kind, one in latest.items()}
    behaviour = rules.config.behaviours.get(own.behaviour or "")
    for one in latest.values():
        with suppress(InputError):
            behaviour = behaviour or one.rules.config.behaviours.get(own.behaviour or "")
    parts = {"selector": used.get("selector", ""), "controller": used.get("controller")}
    behaviour = behaviour.model_copy(update=parts) if behaviour else Behaviour.model_construct(**parts)
    goal = own.destination and Goal(own.destination, own.destination)
    state = AgentState(behaviour=behaviour, action=own.action, movement=Movement(goal))
    if (selected := latest.get("selector")) and (selecting := _selecting(selected, own, rules, level, now, present)):
        state.selectors[selected.entry.name] = selecting
    if (chose := latest.get("controller")) and isinstance(chose.entry, Chose):
        state.inputs, state.wanted = chose.entry.inputs, chose.entry.action
        with suppress(InputError):
            state.inputs, state.controller = chose.inputs(rules), chose.controller(rules)
    return state


def _selecting(
    selected: Decided,
    own: Standing,
    rules: Rulebook,
    level: "LevelWorld | None",
    now: float,
    present: Mapping[str, Entity],
) -> SelectorState | None:
    """As it last evaluated, with those that it sensed then where they are now."""
    for book in (lambda: rules, lambda: selected.rules):
        with suppress(InputError):
            state, then = selected.selecting(book(), level), selected.frame.time
            contacts = {
                name: Contact(present[name], now, one.seen) if one.sensed_at >= then else one
                for name, one in state.contacts.items()
                if name in present
            }
            if own.target and own.target in present and own.target not in contacts:
                contacts[own.target] = Contact(present[own.target], now, False)
            tested = tuple(name for name in state.tested if name in contacts and then == now)
            return replace(state, target=own.target, contacts=contacts, evaluated=then == now, tested=tested)
    return None


def _taught(latest: Mapping[str, Decided], rules: Rulebook) -> Mapping[str, NetworkController]:
    with suppress(InputError):
        if (chose := latest.get("controller")) is not None and not chose.is_touched_by(rules):
            return chose.rules.taught
    return {}
