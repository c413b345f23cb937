"""The simulation as a small game: each tick it runs the script, moves everyone, lets the agents think, and strikes."""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..declare.errors import check_limit, raise_first
from ..declare.words import fresh_name
from ..project.project import Project
from ..project.script import Cue
from ..query.pipeline import picks_in
from ..query.situation import Hit, Situation
from ..recording.entries import Heard
from ..recording.log import NO_LOG, Log
from ..rules.behaviour import Behaviour
from ..rules.rules import Config
from ..runtime.agents import Agents
from ..runtime.frame import Frame
from ..runtime.senses import MissingAttribute
from ..runtime.thinking import think
from ..world.entities import Entity
from ..world.events import ACTION_FINISHED, TARGET_LOST, UNREACHABLE
from ..world.units import Position
from .combat import fight
from .imitation import teach
from .routes import track
from .state import State
from .tick_cache import TickCache
from .walker import Walker

if TYPE_CHECKING:
    from ..level.world import LevelWorld

TICK_LIMIT = 2_000_000
SAMPLE_LIMIT = 30_000_000
CACHED_SAMPLES = 30_000  # This counts ticks × entities × agents, which take about a kilobyte each.


class Stepper:
    """Depends only on the project and the seed. It never changes the project."""

    def __init__(self, project: Project, world: "LevelWorld", last_tick: int, seed: int) -> None:
        raise_first(project.scenario_faults())
        movers = [entity for entity in project.entities if entity.route is not None]
        check_limit(last_tick, TICK_LIMIT, "ticks", ("simulation",))
        check_limit(last_tick * len(movers), SAMPLE_LIMIT, "positions (ticks × routes)", ("simulation",))
        # The world may be the one on show, with its doors as they stand at some moment.
        self.project, self.world, self.seed = project, world.with_doors(frozenset()).for_agent(None), seed
        self.behaviours = {one.id: found for one in project.entities if (found := project.behaviour_of(one))}
        self.config, self._called = _as_recorded(project, self.behaviours)
        living = [one for one in project.entities if project.is_living(one)]
        self._unshared = [one.id for one in living if one.agent and one.agent.behaviour is None]
        # Where agents live, what is measured depends on what they chose, so none of it carries over.
        samples = max(len(project.entities) * len(self.behaviours), 1)
        self.cache = TickCache(0 if living else CACHED_SAMPLES // samples)
        self._scope = project.scope()
        self._picks_of = picks_in(self._scope)
        times = np.arange(last_tick + 1) * project.simulation.tick
        self.tracks: dict[str, Floats] = {entity.id: track(entity, times, world) for entity in movers}
        self.cues: dict[int, list[Cue]] = defaultdict(list)
        for cue in sorted(project.simulation.script, key=lambda cue: cue.time):
            self.cues[project.simulation.tick_at_or_after(cue.time)].append(cue)

    def start(self) -> State:
        """The state before tick 0."""
        walkers = {name: Walker(one.speed) for name, one in self.behaviours.items() if one.controller}
        entities = {entity.id: self._put(entity, entity.position) for entity in self.project.entities}
        state = State(-1, entities, Agents(), walkers)
        frame = self._frame(state)
        for name, behaviour in self.behaviours.items():
            state.agents.enrol(frame, name, behaviour)
        return state

    def step(self, state: State, log: Log = NO_LOG) -> None:
        state.tick, state.events, state.happened = state.tick + 1, {}, []
        for name, event in state.posted:
            state.send(name, event)
        state.posted = ()
        for cue in self.cues.get(state.tick, ()):
            self._perform(cue, state)
        self._move(state)
        frame = self._frame(state, log)
        log.frame(frame.situation.time, frame.situation.entities, self.config, state.learning.controllers, state.doors)
        for name, behaviour in self.behaviours.items():
            if name in state.entities:
                self._think(frame, state, name, behaviour)
        fight(state, frame.situation)
        for entry in (*state.happened, *(Heard(name, one) for name, own in state.events.items() for one in own)):
            log.note(entry)

    def situation(self, state: State, agent: str | None, target: str | None) -> Situation:
        """What an agent's queries see. If it has a selector, its target is the one that it chose."""
        if agent is not None and agent in self.behaviours:
            return state.agents.view(self._frame(state), agent, self.behaviours[agent].selector)
        return state.agents.situation(self._frame(state), agent, target)

    def world_at(self, state: State) -> "LevelWorld":
        return self.world.with_doors(state.doors)

    def _put(self, entity: Entity, position: Position) -> Entity:
        """In a simulation, every position has a z if the level has floors, and none if it has not."""
        spot = self.world.spot_of(position)
        return entity if spot == entity.position else entity.moved_to(spot, entity.facing)

    def _move(self, state: State) -> None:
        state.entities = self.cache.recall(
            state.tick, "routes", lambda: self._routed(state.entities, state.tick)
        ).copy()
        for name, walker in state.walkers.items():
            if name in state.entities and len(walker.path):
                state.entities[name] = walker.walk(state.entities[name], self.project.simulation.tick)
                if walker.arrived:
                    state.send(name, ACTION_FINISHED)

    def _routed(self, entities: dict[str, Entity], tick: int) -> dict[str, Entity]:
        moved = entities.copy()
        for name, positions in self.tracks.items():
            *spot, facing = positions[tick].tolist()
            if (entity := entities.get(name)) and (*entity.position, entity.facing) != (*spot, facing):
                moved[name] = entity.moved_to(tuple(spot), facing)
        return moved

    def _perform(self, cue: Cue, state: State) -> None:
        # Others may share the network of an agent that has gone.
        state.happened += teach(state.learning, self.project, cue)
        if cue.doors:
            state.doors = frozenset((dict(state.doors) | cue.doors).items())
            for name, walker in state.walkers.items():
                walker.doubt_path()
                state.agents[name].movement.notice_change()
        if (entity := state.entities.get(cue.entity or "")) is None:
            return
        if cue.act is not None or cue.hand_back:
            state.agents[entity.id].ordered = cue.act
        if cue.set:
            state.entities[entity.id] = entity.changed(attributes=entity.attributes | cue.set)
        if cue.position is not None:
            state.entities[entity.id] = self._put(state.entities[entity.id], cue.position)
            if entity.id in state.walkers:
                state.walkers[entity.id] = Walker(state.walkers[entity.id].speed)
                state.agents[entity.id].movement.start_afresh("it was put somewhere else")
        if cue.damage is not None and cue.source is not None:
            state.hit(entity.id, Hit(self.project.simulation.time_of(state.tick), cue.source, cue.damage))
        state.events.setdefault(entity.id, []).extend(cue.events)
        if cue.remove:
            del state.entities[entity.id]

    def _think(self, frame: Frame, state: State, name: str, behaviour: Behaviour) -> None:
        agent, walker, events = state.agents[name], state.walkers.get(name), state.events.get(name, ())
        try:
            called, steers = self._called[name], name not in self.tracks
            switch = think(state.agents, frame, name, behaviour, called, events, steers=steers)
        except MissingAttribute as error:
            error.path = ("entities", self.project.entity_index(name), "attributes")
            raise
        if switch and switch.old is not None and switch.old not in agent.selectors[behaviour.selector].contacts:
            state.send(name, TARGET_LOST)
        entity = state.entities[name]
        if walker is not None and not walker.follow(
            agent.movement, entity.position, self.world_at(state).for_agent(entity)
        ):
            state.posted += ((name, UNREACHABLE),)

    def _frame(self, state: State, log: Log = NO_LOG) -> Frame:
        project, present, time = self.project, state.entities, self.project.simulation.time_of(state.tick)
        entities, cache = tuple(present.values()), partial(self.cache.recall, state.tick)
        situation = Situation(
            self.world_at(state),
            entities,
            project.contexts,
            None,
            None,
            self.seed,
            self._picks_of,
            time=time,
            cache=cache,
            company=[present[name] for name in self.behaviours if name in present],
        )
        halts = {name: state.walkers[name].halt(present[name].position) for name in self._unshared if name in present}
        seconds, taught, has_doors = project.simulation.tick, state.learning.controllers, bool(state.doors)
        return Frame(project, self._scope, situation, present, state.tick, seconds, taught, log, has_doors, halts)


def _as_recorded(project: Project, behaviours: dict[str, Behaviour]) -> tuple[Config, dict[str, str]]:
    """The rules with a behaviour for each agent that overrides its own or has none, and every agent's name for it."""
    named, called = dict(project.behaviours), {}
    for entity in (one for one in project.entities if one.agent and one.id in behaviours):
        shared = entity.agent and not entity.agent.overrides() and entity.agent.behaviour
        called[entity.id] = shared or fresh_name(entity.id, named)
        named[called[entity.id]] = behaviours[entity.id]
    return project.as_config().model_copy(update={"behaviours": named}), called
