"""One recorded decision, and making it again in its recorded situation."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..declare.errors import InputError, quoted
from ..neuro.controller import Controller, Input
from ..query.pipeline import picks_in, run_query
from ..query.situation import Situation
from ..recording.blocks import Damaged
from ..recording.entries import SECTION_OF, Chose, Decision, Ran, Selected
from ..recording.reader import Recording
from ..recording.recorded_world import SAME, Answered, RecordedWorld
from ..recording.rulebook import Rulebook
from ..recording.stored import StoredFrame, StoredSituation
from ..recording.unpacking import Block
from ..runtime.senses import sensed
from ..targeting.perception import Contact
from ..targeting.selector import Continuous
from ..targeting.selector_state import SelectorState
from ..world.contract import World
from ..world.entities import Entity
from ..world.units import XYZ

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# A query gives its picks, a selector its target, and a controller its action.
Outcome = list[XYZ] | str | None


class Place(NamedTuple):
    """Places sort in the order in which the decisions were made."""

    block: int
    frame: int
    entry: int


def decisions_in(recording: Recording, index: int) -> Iterator["Decided"]:
    block = recording.block(index)
    for number, frame in enumerate(block.frames):
        for at, entry in enumerate(frame.entries):
            if isinstance(entry, Decision):
                yield Decided(recording, block, Place(index, number, at), frame, entry)


def decision_at(recording: Recording, place: Place) -> "Decided | None":
    """There may be none, if another recording has taken the file's place."""
    found = decisions_in(recording, place.block) if place.block < len(recording) else ()
    return next((one for one in found if one.place == place), None)


def differ(was: Outcome, now: Outcome) -> bool:
    if isinstance(was, list) and isinstance(now, list):
        return len(was) != len(now) or any(math.dist(*pair) > 2 * SAME for pair in zip(was, now, strict=True))
    return was != now


@dataclass(frozen=True, eq=False)
class Decided:
    """A method raises InputError if the decision cannot be known under the rules that it is given."""

    recording: Recording
    block: Block
    place: Place
    frame: StoredFrame
    entry: Decision

    @property
    def time(self) -> float:
        """This is on the recording's timeline."""
        return self.frame.time + self.recording.shifts[self.place.block]

    @property
    def subject(self) -> tuple[str, str]:
        return SECTION_OF[self.entry.type], self.entry.name

    @property
    def rules(self) -> Rulebook:
        """These are the ones that it was made with."""
        earlier = self.entry.rules if isinstance(self.entry, Ran) else None
        return self.recording.rules(self.block.log.rules if earlier is None else earlier)

    @property
    def was(self) -> Outcome:
        entry = self.entry
        return entry.picks if isinstance(entry, Ran) else entry.target if isinstance(entry, Selected) else entry.action

    def is_touched_by(self, rules: Rulebook) -> bool:
        return rules.essence(*self.subject) != self.rules.essence(*self.subject)

    def again(self, rules: Rulebook, level: "LevelWorld | None") -> Outcome:
        if isinstance(self.entry, Selected):
            return self.selecting(rules, level).target
        if isinstance(self.entry, Chose):
            controller = self.controller(rules)
            return controller.actions[int(controller.outputs(np.array([self.inputs(rules)])).argmax())]
        rules.require(*self.subject)
        return [one.position for one in run_query(rules.scope, self.entry.name, *self.asking(rules, level)).picked]

    def asking(self, rules: Rulebook, level: "LevelWorld | None") -> tuple[Situation, Mapping[str, float]]:
        """A query's situation and parameters. A behaviour's are those that these rules give it."""
        stored, query = self.stored()[0], rules.config.queries.get(self.entry.name)
        behaviour = rules.config.behaviours.get(stored.behaviour or "")
        given = behaviour.params.get(self.entry.name, {}) if behaviour else stored.params
        params = {name: value for name, value in given.items() if query and name in query.params}
        return self._situation(stored, rules, level, self._remembered(stored)), params

    def selecting(self, rules: Rulebook, level: "LevelWorld | None") -> SelectorState:
        """A selector's state after it has evaluated again. It does so on the recorded ticks, whatever its mode now."""
        rules.require(*self.subject)
        selector, ticks, state = rules.config.selectors[self.entry.name], self.stored(), None
        for stored in ticks:
            mode = Continuous.model_construct(per_tick=None if stored is ticks[-1] else stored.per_tick)
            situation, remembered = self._situation(stored, rules, level, {}), self._remembered(stored)
            # What it saw on that tick it must see again, and then it keeps the longer range of what is watched.
            contacts = {one.id: Contact(one, -math.inf, True) for one in situation.entities if one.id in stored.seen}
            for name, entity in remembered.items():
                contacts[name] = Contact(entity, stored.sensed_at.get(name, -math.inf), False)
            state = SelectorState(selector, stored.target, stored.target_since, contacts, round=state and state.round)
            state.failing_since = stored.failing_since
            state.update(situation, (), mode)
        assert state is not None
        return state

    def controller(self, rules: Rulebook) -> Controller:
        """As on a reload, a designer's change to a controller wins over what it was taught."""
        rules.require(*self.subject)
        taught = None if self.is_touched_by(rules) else self.rules.taught.get(self.entry.name)
        return taught or rules.config.controllers[self.entry.name]

    def inputs(self, rules: Rulebook) -> tuple[float, ...]:
        """An input that is new or changed is read again if it is an attribute. Others were not recorded."""
        entry, then = self.entry, self.rules.config.controllers.get(self.entry.name)
        if not isinstance(entry, Chose) or then is None or len(then.inputs) != len(entry.inputs):
            raise Damaged(f"the inputs of {quoted(entry.name)} do not fit the recorded config")
        rules.require(*self.subject)
        if not self.is_touched_by(rules):
            return entry.inputs

        def reading(source: Input) -> float:
            for old, value in zip(then.inputs, entry.inputs, strict=True):
                if old.name == source.name if old.name in entry.given else _sensing(old) == _sensing(source):
                    return value
            if source.sense != "attribute" or (agent := self._agent(self.block.entities(self.frame.cast))) is None:
                raise InputError(f"the input {quoted(source.name)} is new or changed, so it was not recorded")
            return sensed(source, Situation(World(), (), {}, agent, None, 0, picks_in(rules.scope)), None, float)

        return tuple(map(reading, rules.config.controllers[entry.name].inputs))

    def stored(self) -> list[StoredSituation]:
        if isinstance(self.entry, Chose) or self.entry.situations is None:
            raise InputError("the world's answers were not recorded")
        return self.block.situations(self.entry.situations)

    def answers(self) -> list[Answered]:
        return [self.block.answered(call) for stored in self.stored() for call in stored.answers]

    def level_then(self, level: "LevelWorld") -> "LevelWorld":
        """The level with its doors as they stood, for an agent of this size."""
        doors, entities = frozenset((self.frame.doors or {}).items()), self.block.entities(self.frame.cast)
        return level.with_doors(doors).for_agent(self._agent(entities))

    def _agent(self, entities: tuple[Entity, ...]) -> Entity | None:
        return next((one for one in entities if one.id == self.entry.agent), None)

    def _remembered(self, stored: StoredSituation) -> dict[str, Entity]:
        return {one.id: one for one in self.block.entities(stored.remembered)} if stored.remembered else {}

    def _situation(
        self, stored: StoredSituation, rules: Rulebook, level: "LevelWorld | None", remembered: Mapping[str, Entity]
    ) -> Situation:
        block, entities = self.block, self.block.entities(stored.cast)
        world = RecordedWorld(
            map(block.answered, stored.answers), self.recording.axes, level and self.level_then(level)
        )
        target = remembered.get(stored.target or "") or next((one for one in entities if one.id == stored.target), None)
        return Situation(
            world,
            entities,
            rules.config.contexts | block.contexts(stored.contexts),
            self._agent(entities),
            target,
            stored.seed,
            picks_in(rules.scope),
            time=stored.time,
            hits=block.hits(stored.hits, stored.time),
            certainty=stored.certainty,
            destinations=block.destinations(stored.destinations),
        )


def _sensing(source: Input) -> object:
    return source.fields() | {"name": None, "attribute": source.reads_an_attribute and source.attribute_read}
