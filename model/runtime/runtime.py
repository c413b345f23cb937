"""A config at work in a game: its queries, selectors and controllers."""

import os
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np

from ..declare.arguments import (
    checked_mapping,
    checked_name,
    checked_names,
    checked_number,
    checked_numbers,
    checked_path,
    checked_seed,
)
from ..declare.errors import InputError, located, quoted, raise_first, unknown
from ..navigation.worlds import world_of
from ..neuro.controller import Input
from ..project.rules import Config
from ..query.pipeline import picks_in, start_query
from ..query.situation import Situation, Steps, finish
from ..query.trace import Result
from ..scene import Scene
from ..simulation.life import sensed
from ..world.entities import BUILT_IN_CONTEXTS, Context, Entity, ListContext, QueryContext
from ..world.protocol import World
from .config_file import ConfigFile, checked_library
from .game_entity import GameEntity, captured
from .game_world import GameWorld, level_needs
from .job import Job
from .memories import Memories
from .slicing import TimedSlicer
from .usage import Call, Usage

Contexts = Mapping[str, Iterable[str]]


class Runtime:
    """Runs an exported config on a game's own world, or on a Scene's level. Use one from one thread."""

    def __init__(self, config: str | os.PathLike[str], world: World | Scene) -> None:
        self._file = ConfigFile(checked_path(config, "config"))
        self._scene = world if isinstance(world, Scene) else None
        self._world: Any = None if isinstance(world, Scene) else GameWorld(world)
        self._entities: dict[str, Entity] | None = None
        self._time = 0.0
        self._memories = Memories()
        self._jobs: deque[Job] = deque()
        self._usage = Usage()
        self._context_names: set[str] = set()  # of every config so far, so that a reload cannot make a call wrong
        self._reload_error: InputError | None = None
        self._waiting: Config | None = None  # This one is sound, but does not suit the game as it is now.
        with located(source=self._file.name):
            self._take_up(self._checked(self._file.read()))

    def reload(self) -> bool:
        """Take up the config file if it has changed. One that cannot be used sets `reload_error` instead."""
        try:
            with located(source=self._file.name):
                waiting, self._waiting = self._waiting, None
                changed = self._file.read_if_changed()
                self._waiting = waiting if changed is None else self._checked(changed)
                if self._waiting is None:
                    return False
                raise_first(self._usage.faults(self._config, self._waiting, self._present()))
        except InputError as error:
            self._reload_error = error
            return False
        self._take_up(self._waiting)
        return True

    @property
    def reload_error(self) -> InputError | None:
        """Why the file as last read is not the config that is running."""
        return self._reload_error

    def observe(self, entities: Iterable[GameEntity] | None = None, *, time: float | None = None) -> None:
        """Say who is in the game now, and its time in seconds. What is left out stays as it was."""
        now = self._time if time is None else checked_number(time, "time")
        if entities is not None:
            self._entities = captured(entities)
        self._memories.keep(self._present() if now >= self._time else ())
        self._usage.keep(self._present())
        self._time = now

    def run(
        self,
        query: str,
        agent: str | None = None,
        *,
        target: str | None = None,
        selector: str | None = None,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        contexts: Contexts | None = None,
    ) -> Result:
        """Run a query now. Its target is `target`, or the one that the agent's `selector` last chose."""
        return finish(self._start(query, self._situation(agent, target, selector, seed, contexts), params))

    def start(
        self,
        query: str,
        agent: str | None = None,
        *,
        target: str | None = None,
        selector: str | None = None,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        contexts: Contexts | None = None,
    ) -> Job:
        """Queue a query for `work`, on the entities, the contexts and the config as they are now."""
        situation = replace(self._situation(agent, target, selector, seed, contexts), slicer=self._slicer)
        self._jobs.append(Job(self._start(query, situation, params)))
        return self._jobs[-1]

    def work(self, seconds: float) -> None:
        """Advance the jobs, oldest first, by at least one piece and until the time is used up or all are done."""
        if not isinstance(seconds, Real) or not seconds >= 0:
            raise InputError(f"expected a number of 0 or more, not {quoted(seconds)}", ("seconds",))
        deadline = perf_counter() + min(seconds, 1e9)
        while self._jobs:
            if self._jobs[0].done:
                self._jobs.popleft()
                continue
            self._jobs[0]._advance()
            if perf_counter() >= deadline:
                break

    def select(
        self, selector: str, agent: str, *, events: Iterable[str] = (), seed: int = 0, contexts: Contexts | None = None
    ) -> str | None:
        """One tick of an agent's selector. Gives its target's id."""
        rules = self._defined("selectors", "selector", selector)
        situation = self._situation(agent, None, None, seed, contexts)
        self._usage.note(Call("selectors", selector), agent)
        mind, pending = self._memories.mind(situation.the_agent().id, selector, rules)
        heard = {*pending, *checked_names(events, "events")}
        with located("selectors", selector):
            mind.update(situation.knowing(self._present().get(mind.target or ""), None), heard)
        pending.clear()
        return mind.target

    def hit(self, victim: str, source: str | None, damage: float) -> None:
        """Report damage. It counts as threat, and sends `damaged` to the victim's selectors."""
        source = "" if source is None else checked_name(source, "source", noun="an entity's id")
        self._memories.hit(
            _named(self._present(), victim, "victim").id, self._time, source, checked_number(damage, "damage")
        )

    def decide(
        self,
        controller: str,
        agent: str | None = None,
        *,
        selector: str | None = None,
        inputs: Mapping[str, float] | None = None,
    ) -> str:
        """A controller's action. An input that is not given is sensed by the agent, through its selector."""
        rules, given = self._defined("controllers", "controller", controller), checked_numbers(inputs, "inputs")
        for name in sorted(given.keys() - rules.input_names):
            raise InputError(unknown("input", name, rules.input_names))
        for role, name in (("agent", agent), ("selector", selector)):
            if name is not None:
                checked_name(name, role)
        row = [given[one.name] if one.name in given else self._sense(one, agent, selector) for one in rules.inputs]
        self._usage.note(
            Call("controllers", controller, agent is not None, selector is not None, frozenset(given)), agent
        )
        return rules.actions[int(rules.outputs(np.array([row])).argmax())]

    def _sense(self, source: Input, agent: str | None, selector: str | None) -> float:
        if agent is None or (selector is None and source.sense != "attribute"):
            needed = "an agent" if source.sense == "attribute" else "an agent and its selector"
            raise InputError(f"give the input {quoted(source.name)} a value, or name {needed} to sense it")
        situation = self._situation(agent, None, selector, 0, None)
        mind: Any = selector and self._memories.mind(agent, selector, self._config.selectors[selector])[0]
        return sensed(source, mind, situation)

    def _start(self, query: str, situation: Situation, params: Mapping[str, float] | None) -> Steps[Result]:
        given, agent = checked_numbers(params, "params"), situation.agent and situation.agent.id
        steps = start_query(self._library, checked_name(query, "query"), situation, given)
        self._usage.note(Call("queries", query, agent is not None, given=frozenset(given)), agent)
        return steps

    def _checked(self, config: Config) -> Config:
        checked_library(config)
        if self._scene is None:
            raise_first(level_needs(config))
        return config

    def _take_up(self, config: Config) -> None:
        self._config, self._library = config, checked_library(config)
        self._slicer, self._waiting, self._reload_error = TimedSlicer(self._library), None, None
        self._context_names.update(config.contexts)

    def _defined(self, section: str, noun: str, name: str) -> Any:
        known = getattr(self._config, section)
        if checked_name(name, noun) not in known:
            raise InputError(unknown(noun, name, known))
        return known[name]

    def _present(self) -> Mapping[str, Entity]:
        if self._entities is None and self._scene is not None:
            return {entity.id: entity for entity in self._scene._project.entities}
        return self._entities or {}

    def _situation(
        self, agent: str | None, target: str | None, selector: str | None, seed: int, given: Contexts | None
    ) -> Situation:
        present, contexts = self._present(), self._config.contexts
        if self._scene is not None:
            project = self._scene._project
            self._world = world_of(project.level, self._world)
            contexts = contexts | {name: one for name, one in project.contexts.items() if type(one) is not QueryContext}
        situation = Situation(
            self._world,
            tuple(present.values()),
            contexts
            | {name: self._context(name, ids, present) for name, ids in checked_mapping(given, "contexts").items()},
            None if agent is None else _named(present, agent, "agent"),
            None if target is None else _named(present, target, "target"),
            checked_seed(seed),
            picks_in(self._library),
            time=self._time,
            hits=self._memories.hits(agent),
        )
        if selector is None:
            return situation
        if target is not None:
            raise InputError("give either a target or a selector, not both")
        rules = self._defined("selectors", "selector", selector)
        self._usage.note(Call("selectors", selector), None)
        return self._memories.mind(situation.the_agent().id, selector, rules)[0].view_of(situation)

    def _context(self, name: str, ids: Iterable[str], present: Mapping[str, Entity]) -> Context:
        if name in BUILT_IN_CONTEXTS:
            raise InputError(f"{quoted(name)} is built in: name the agent or the target instead", ("contexts",))
        if name not in self._context_names:
            raise InputError(unknown("context", name, self._context_names))
        with located("contexts", name):
            return ListContext.parse({"entities": [_named(present, one).id for one in checked_names(ids)]})


def _named(present: Mapping[str, Entity], name: str, *path: str) -> Entity:
    checked_name(name, *path, noun="an entity's id")
    if name not in present:
        raise InputError(unknown("entity", name, present) + ("" if present else "; call observe() first"))
    return present[name]
