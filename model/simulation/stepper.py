"""The state of a scenario, and the step from one tick to the next."""

import copy
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..declare.errors import check_limit, located
from ..project.project import Project
from ..query.pipeline import picks_in
from ..query.situation import Hit, Situation
from ..targeting.mind import TARGET_LOST, Mind, Switch
from ..world.entities import Entity
from ..world.protocol import World
from ..world.script import Cue
from .routes import track
from .tape import Tape

TICK_LIMIT = 2_000_000
SAMPLE_LIMIT = 30_000_000
TAPE_SAMPLES = 30_000  # ticks × entities × agents, at about a kilobyte each


@dataclass
class State:
    """After a tick. Removed entities are not in it."""

    tick: int
    entities: dict[str, Entity]
    minds: dict[str, Mind]
    hits: dict[str, tuple[Hit, ...]] = field(default_factory=dict)
    events: dict[str, list[str]] = field(default_factory=dict)  # of this tick, by whom they reached
    switches: dict[str, Switch] = field(default_factory=dict)  # of this tick

    def copy(self) -> "State":
        minds = {name: copy.copy(mind) for name, mind in self.minds.items()}
        return State(self.tick, dict(self.entities), minds, dict(self.hits), self.events, self.switches)


class Stepper:
    """Depends only on the project and the seed. It never changes the project."""

    def __init__(self, project: Project, world: World, last_tick: int, seed: int) -> None:
        for fault in project.scenario_faults():
            raise fault
        movers = [entity for entity in project.entities if entity.route is not None]
        check_limit(last_tick, TICK_LIMIT, "ticks", ("simulation",))
        check_limit(last_tick * len(movers), SAMPLE_LIMIT, "positions (ticks × routes)", ("simulation",))
        self.project, self.world, self.seed = project, world, seed
        self.tape = Tape(
            TAPE_SAMPLES // max(len(project.entities) * sum(bool(one.agent) for one in project.entities), 1)
        )
        self._picks_of = picks_in(project.library())
        times = np.arange(last_tick + 1) * project.simulation.tick
        self.tracks: dict[str, Floats] = {entity.id: track(entity, times) for entity in movers}
        self._cues: dict[int, list[Cue]] = defaultdict(list)
        for cue in sorted(project.simulation.script, key=lambda cue: cue.time):
            self._cues[project.simulation.tick_at_or_after(cue.time)].append(cue)

    def start(self) -> State:
        """The state before tick 0."""
        entities, selectors = self.project.entities, self.project.selectors
        minds = {entity.id: Mind(selectors[entity.agent.selector]) for entity in entities if entity.agent}
        return State(-1, {entity.id: entity for entity in entities}, minds)

    def step(self, state: State) -> None:
        state.tick, state.events, state.switches = state.tick + 1, {}, {}
        for cue in self._cues.get(state.tick, ()):
            self._perform(cue, state)
        state.entities = self.tape.recall(
            state.tick, "movement", lambda: self._moved(state.entities, state.tick)
        ).copy()
        for name, mind in state.minds.items():
            if name in state.entities:
                self._decide(name, mind, state)

    def _moved(self, entities: dict[str, Entity], tick: int) -> dict[str, Entity]:
        moved = entities.copy()
        for name, positions in self.tracks.items():
            x, y, facing = positions[tick].tolist()
            if (entity := entities.get(name)) and (entity.position, entity.facing) != ((x, y), facing):
                moved[name] = entity.moved_to((x, y), facing)
        return moved

    def _perform(self, cue: Cue, state: State) -> None:
        if (entity := state.entities.get(cue.entity)) is None:
            return
        if cue.set:
            state.entities[entity.id] = entity.changed(attributes=entity.attributes | cue.set)
        if cue.damage is not None and cue.source is not None:
            hit = Hit(self.project.simulation.time_of(state.tick), cue.source, cue.damage)
            state.hits[entity.id] = (*state.hits.get(entity.id, ()), hit)
        state.events.setdefault(entity.id, []).extend(cue.events)
        if cue.remove:
            del state.entities[entity.id]

    def _decide(self, name: str, mind: Mind, state: State) -> None:
        agent = state.entities[name].agent
        with located("selectors", agent.selector if agent else ""):
            switch = mind.update(self._situation(state, name, mind.target), state.events.get(name, ()))
        if switch is not None:
            state.switches[name] = switch
            if switch.old is not None and switch.old not in mind.contacts:
                state.events.setdefault(name, []).append(TARGET_LOST)

    def _situation(self, state: State, agent: str | None, target: str | None) -> Situation:
        tick = state.tick
        return Situation(
            self.world,
            tuple(state.entities.values()),
            self.project.contexts,
            state.entities.get(agent or ""),
            state.entities.get(target or ""),
            self.seed,
            self._picks_of,
            time=self.project.simulation.time_of(state.tick),
            hits=state.hits.get(agent or "", ()),
            recall=lambda key, find_out: self.tape.recall(tick, (agent, key), find_out),
        )

    def situation(self, state: State, agent: str | None, target: str | None) -> Situation:
        """What an agent's queries see. If it has a selector, its target is the one that it chose."""
        situation = self._situation(state, agent, target)
        return state.minds[agent].view_of(situation) if agent in state.minds else situation
