"""A config at work in a game: its behaviours, and its queries, selectors and controllers one by one."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..declare.arguments import (
    checked_mapping,
    checked_name,
    checked_names,
    checked_number,
    checked_numbers,
    checked_path,
    checked_seed,
)
from ..declare.errors import InputError, located, quoted, unknown
from ..neuro.controller import SENSES, Input
from ..query.pipeline import picks_in
from ..query.situation import Hit, Situation
from ..query.trace import Result
from ..recording.entries import Chose, Heard, Hurt, Taught
from ..recording.log import NO_LOG, Log
from ..steps import Steps, finish
from ..world.contract import World
from ..world.entities import BUILT_IN_CONTEXTS, Context, Entity, ListContext, QueryContext
from ..world.plan import PlanWorld
from .agents import Agents
from .frame import Frame
from .game_entity import GameEntity, captured
from .game_world import world_of_game
from .host import Host
from .job import Job, JobQueue
from .learning import Inputs, teachable
from .live_config import LiveConfig
from .record_options import recorder_for
from .senses import best_total, sensed
from .thinking import Budget, think
from .ticks import Ticks
from .updates import updated
from .usage import Call

Contexts = Mapping[str, Iterable[str]]


@dataclass(frozen=True)
class Intent:
    """What an agent wants. The game does the walking and the striking."""

    target: str | None
    action: str | None
    destination: tuple[float, float, float] | None


class Runtime:
    """Runs an exported config on a game's own world, or on a Scene's level. Use one from one thread."""

    def __init__(
        self,
        config: str | os.PathLike[str] | dict[str, Any],
        world: PlanWorld | Host,
        *,
        record: str | os.PathLike[str] | None = None,
        record_minutes: float | None = None,
        record_agents: Iterable[str] | None = None,
    ) -> None:
        source = config if isinstance(config, dict) else checked_path(config, "config")
        self._world = world if isinstance(world, Host) else world_of_game(world)
        self._live = LiveConfig(source, None if isinstance(self._world, Host) else self._world)
        self._entities: dict[str, Entity] | None = None
        self._time, self._frames, self._frame_seconds = 0.0, 0, 0.0
        self._agents = Agents()
        self._jobs = JobQueue()
        self._learning: tuple[Job, float] | None = None  # Teaching goes on in this job, for so many seconds a frame.
        self._last_world: World | None = None
        self._ticks = Ticks()
        self._observed: tuple[Entity, ...] = ()
        self._recorder = recorder_for(record, record_minutes, record_agents, self._axes())
        self._log = self._recorder or NO_LOG
        self._close = weakref.finalize(self, self._recorder.writer.close) if self._recorder else lambda: None

    def close(self) -> None:
        """End the recording. The runtime goes on working."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def record_error(self) -> InputError | None:
        """Why the recording has stopped by itself, as on a full disk."""
        return self._recorder and self._recorder.writer.error

    def reload(self) -> bool:
        """Take up the config file if it has changed. One that cannot be used sets `reload_error` instead."""
        return self._live.reload(self._present())

    @property
    def reload_error(self) -> InputError | None:
        """Why the file as last read is not the config that is running."""
        return self._live.error

    def observe(self, entities: Iterable[GameEntity] | None = None, *, time: float | None = None) -> None:
        """Say who is in the game now, and its time in seconds. What is left out stays as it was."""
        now = self._time if time is None else checked_number(time, "time")
        self._begin_frame(None if entities is None else captured(entities, self._axes()), now)

    def update(
        self,
        ids: Iterable[str],
        positions: ArrayLike | None = None,
        *,
        facings: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        time: float | None = None,
    ) -> None:
        """As `observe` but cheaper, for a frame in which nobody comes or goes. Each array has a row for each id."""
        now = self._time if time is None else checked_number(time, "time")
        self._begin_frame(updated(self._present(), ids, positions, facings, attributes, self._axes()), now)

    def _begin_frame(self, entities: dict[str, Entity] | None, now: float) -> None:
        if entities is not None:
            self._entities, self._observed = entities, tuple(entities.values())
        if now < self._time:
            self._agents.keep(())
            self._agents, self._frames = Agents(), 0
        elif now > self._time:
            self._frames, self._frame_seconds = self._frames + 1, now - self._time
        self._agents.keep(present := self._present())
        self._live.usage.keep(present)
        self._jobs.start_frame()
        self._time = now
        self._ticks.end_frame()
        self._logging()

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
        situation = replace(self._situation(agent, target, selector, seed, contexts), slicer=self._live.slicer)
        return self._jobs.add(self._start(query, situation, params))

    def work(self, seconds: float) -> None:
        """Advance the jobs, oldest first, by at least one piece and until the time is used up or all are done."""
        self._jobs.work(_checked_seconds(seconds, "seconds"))

    def think(
        self, behaviour: str, agent: str, *, events: Iterable[str] = (), seed: int = 0, budget: float | None = None
    ) -> Intent:
        """One tick of a whole agent. With a budget, all the agents' queries share that many seconds of each frame."""
        rules = self._defined("behaviours", "behaviour", behaviour)
        self._learn_on()
        heard = checked_names(events, "events")
        frame = self._tick_frame(seed, None, behaviour, agent)
        limit = None if budget is None else Budget(_checked_seconds(budget, "budget"), self._jobs, self._live.slicer)
        self._live.usage.note(Call("behaviours", behaviour), agent)
        if frame.situation.world is not self._last_world:  # A scene's level has been edited.
            self._last_world = frame.situation.world
            for state in self._agents.states.values():
                state.movement.notice_change()
        self._note_events(agent, heard)
        think(self._agents, frame, agent, rules, behaviour, heard, budget=limit)
        state = self._agents[agent]
        return Intent(state.target, state.action, state.destination)

    def select(
        self, selector: str, agent: str, *, events: Iterable[str] = (), seed: int = 0, contexts: Contexts | None = None
    ) -> str | None:
        """One tick of an agent's selector. Gives its target's id."""
        self._defined("selectors", "selector", selector)
        heard = checked_names(events, "events")
        frame = self._tick_frame(seed, contexts, selector, agent)
        self._live.usage.note(Call("selectors", selector), agent)
        self._note_events(agent, heard)
        self._agents.select(frame, agent, selector, heard)
        return self._agents[agent].selectors[selector].target

    def hit(self, victim: str, source: str | None, damage: float) -> None:
        """Report damage. It counts as threat, and sends `damaged` to the victim's selectors."""
        source = "" if source is None else checked_name(source, "source", noun="an entity's id")
        hit = Hit(self._time, source, checked_number(damage, "damage"))
        self._agents.hit(_named(self._present(), victim, "victim").id, hit)
        self._logging().note(Hurt(victim, source, hit.damage))

    def decide(
        self,
        controller: str,
        agent: str | None = None,
        *,
        selector: str | None = None,
        inputs: Mapping[str, float] | None = None,
    ) -> str:
        """A controller's action. An input that is not given is sensed by the agent, through its selector."""
        row = self._inputs(controller, agent, selector, inputs)
        self._learn_on()
        action = self._action(controller, row)
        self._logging().note(Chose(agent, controller, row, action, direct=True, given=tuple(inputs or ())))
        return action

    def teach(
        self,
        controller: str,
        inputs: Mapping[str, float] | None,
        action: str,
        *,
        agent: str | None = None,
        selector: str | None = None,
        budget: float | None = None,
    ) -> bool:
        """Add an example, which the network learns from its present weights. Says whether it now gives that action.

        With a budget, learning takes that many seconds of this frame, and goes on in later ones.
        """
        rules = teachable(self._defined("controllers", "controller", controller), controller)
        if checked_name(action, "action") not in rules.actions:
            raise InputError(unknown("action", action, rules.actions))
        seconds = None if budget is None else _checked_seconds(budget, "budget")
        row, learning = self._inputs(controller, agent, selector, inputs), self._live.learning
        self._logging().note(Taught(agent, controller, row, action))
        if seconds is None:
            learning.teach(self._live.config, controller, row, action)
        else:
            learning.add(self._live.config, controller, row, action)
            if self._learning is not None:
                self._learning[0].cancel()
            self._learning = self._jobs.add(learning.steps(), gives_way=True), seconds
            self._learn_on()
        return self._action(controller, row) == action

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the config that is running, with all that its networks have been taught."""
        self._live.save(checked_path(path, "path"))

    def _axes(self) -> int:
        return self._world._axes() if isinstance(self._world, Host) else self._world.axes

    def _logging(self) -> Log:
        """The log, once it knows of the present frame and rules."""
        self._log.frame(self._time, self._cast(), self._live.config, self._live.learning.controllers)
        return self._log

    def _note_events(self, agent: str, events: Iterable[str]) -> None:
        for event in events:
            self._log.note(Heard(agent, event))

    def _learn_on(self) -> None:
        if self._learning is not None and not self._live.learning.is_done:
            self._jobs.work_within(self._learning[1])

    def _action(self, controller: str, row: Inputs) -> str:
        rules = self._live.learning.controller(self._live.config, controller)
        return rules.actions[int(rules.outputs(np.array([row])).argmax())]

    def _inputs(
        self, controller: str, agent: str | None, selector: str | None, inputs: Mapping[str, float] | None
    ) -> Inputs:
        rules, given = self._defined("controllers", "controller", controller), checked_numbers(inputs, "inputs")
        for name in sorted(given.keys() - rules.input_names):
            raise InputError(unknown("input", name, rules.input_names))
        for role, name in (("agent", agent), ("selector", selector)):
            if name is not None:
                checked_name(name, role)
        row = [given[one.name] if one.name in given else self._sense(one, agent, selector) for one in rules.inputs]
        self._live.usage.note(
            Call("controllers", controller, agent is not None, selector is not None, frozenset(given)), agent
        )
        return tuple(row)

    def _sense(self, source: Input, agent: str | None, selector: str | None) -> float:
        needs_selector = SENSES[source.sense].needs_selector
        if agent is None or (selector is None and needs_selector):
            needed = "an agent and its selector" if needs_selector else "an agent"
            raise InputError(f"give the input {quoted(source.name)} a value, or name {needed} to sense it")
        view = self._situation(agent, None, selector, 0, None)
        selecting = None if selector is None else self._agents[agent].selectors[selector]
        start = partial(self._log.query, self._live.scope, situation=view, sense=True)
        return sensed(source, view, selecting, lambda query: best_total(finish(start(query))))

    def _start(self, query: str, situation: Situation, params: Mapping[str, float] | None) -> Steps[Result]:
        given, agent = checked_numbers(params, "params"), situation.agent and situation.agent.id
        steps = self._log.query(self._live.scope, checked_name(query, "query"), situation, given)
        self._live.usage.note(Call("queries", query, agent is not None, given=frozenset(given)), agent)
        return steps

    def _defined(self, section: str, noun: str, name: str) -> Any:
        known = getattr(self._live.config, section)
        if checked_name(name, noun) not in known:
            raise InputError(unknown(noun, name, known))
        return known[name]

    def _cast(self) -> Sequence[Entity]:
        return self._world._entities() if self._entities is None and isinstance(self._world, Host) else self._observed

    def _present(self) -> Mapping[str, Entity]:
        return self._entities or {entity.id: entity for entity in self._cast()}

    def _tick_frame(self, seed: int, contexts: Contexts | None, name: str, agent: str) -> Frame:
        """The frame for a tick of this behaviour or selector."""
        _named(self._present(), agent, "agent")
        if contexts is not None:
            return self._frame(seed, contexts)
        live, world = self._live, self._world
        scene = (world._world(), world._contexts(), self._cast()) if isinstance(world, Host) else ()
        frame = self._ticks.frame((name, agent), (live.scope, live.learning.controllers, *scene), self._frame)
        if type(seed) is int and seed == frame.situation.seed:
            return frame
        return replace(frame, situation=frame.situation.with_roles(seed=checked_seed(seed)))

    def _frame(self, seed: int = 0, given: Contexts | None = None) -> Frame:
        present, config, scope, world = self._present(), self._live.config, self._live.scope, self._world
        contexts = config.contexts
        if isinstance(world, Host):
            own = world._contexts().items()
            contexts = contexts | {name: one for name, one in own if type(one) is not QueryContext}
            world = world._world()
        for name, ids in checked_mapping(given, "contexts").items():
            contexts = contexts | {name: self._context(name, ids, present)}
        entities, seed, taught = self._cast(), checked_seed(seed), self._live.learning.controllers
        situation = Situation(world, entities, contexts, None, None, seed, picks_in(scope), time=self._time)
        return Frame(config, scope, situation, present, self._frames, self._frame_seconds, taught, self._logging())

    def _situation(
        self, agent: str | None, target: str | None, selector: str | None, seed: int, contexts: Contexts | None
    ) -> Situation:
        frame = self._frame(seed, contexts)
        for role, name in (("agent", agent), ("target", target)):
            if name is not None:
                _named(frame.entities, name, role)
        situation = self._agents.situation(frame, agent, target)
        if selector is None:
            return situation
        if target is not None:
            raise InputError("give either a target or a selector, not both")
        self._defined("selectors", "selector", selector)
        self._live.usage.note(Call("selectors", selector), None)
        return self._agents.view(frame, situation.the_agent().id, selector)

    def _context(self, name: str, ids: Iterable[str], present: Mapping[str, Entity]) -> Context:
        if name in BUILT_IN_CONTEXTS:
            raise InputError(f"{quoted(name)} is built in: name the agent or the target instead", ("contexts",))
        if name not in self._live.context_names:
            raise InputError(unknown("context", name, self._live.context_names))
        with located("contexts", name):
            return ListContext.parse({"entities": [_named(present, one).id for one in checked_names(ids)]})


def _checked_seconds(seconds: float, name: str) -> float:
    if not isinstance(seconds, Real) or not seconds >= 0:
        raise InputError(f"expected a number of 0 or more, not {quoted(seconds)}", (name,))
    return float(min(seconds, 1e9))


def _named(present: Mapping[str, Entity], name: str, *path: str) -> Entity:
    checked_name(name, *path, noun="an entity's id")
    if name not in present:
        raise InputError(unknown("entity", name, present) + ("" if present else "; call observe() first"))
    return present[name]
