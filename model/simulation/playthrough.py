"""A scenario that is recorded as far as it is needed, and can be looked at on any tick."""

import math
import time
from typing import TYPE_CHECKING, Any

import numpy as np

from ..declare.errors import check_limit
from ..history.history import History
from ..project.project import Project
from ..recording.entries import Entry
from ..recording.log import Log, Notes
from ..world.entities import Group, QueryContext, entities_in
from .state import State
from .stepper import SAMPLE_LIMIT, Stepper

if TYPE_CHECKING:
    from ..level.world import LevelWorld

CHECKPOINT_TICKS = 40


class Playthrough:
    """Scrubbing steps on from the nearest checkpoint, so it gives exactly what playing gave."""

    def __init__(
        self, project: Project, world: "LevelWorld", seconds: float | None = None, seed: int | None = None
    ) -> None:
        self.project, clock = project, project.simulation
        self.last_tick = clock.tick_at_or_before(clock.duration if seconds is None else seconds)
        self.stepper = Stepper(project, world, self.last_tick, project.preview.seed if seed is None else seed)
        self._head = self.stepper.start()
        self._checkpoints: list[State] = []
        self._last_seen: State | None = None
        self._entries: list[Entry] = []
        self.hear = self._entries.append
        behaviours = self.stepper.behaviours
        selectors = {name: project.selectors[one.selector] for name, one in behaviours.items()}
        columns = {name: _possible_candidates(project, one.candidates, name) for name, one in selectors.items()}
        check_limit(
            self.last_tick * sum(map(len, columns.values())),
            SAMPLE_LIMIT,
            "totals (ticks × candidates)",
            ("simulation",),
        )
        actions = {
            name: project.controllers[one.controller].actions for name, one in behaviours.items() if one.controller
        }
        self.histories = {
            name: History(
                name,
                clock,
                self.last_tick + 1,
                world.axes,
                columns[name],
                [one.name for one in selector.profiles],
                actions.get(name, ()),
            )
            for name, selector in selectors.items()
        }

    @property
    def recorded(self) -> int:
        """The last tick that has been played."""
        return self._head.tick

    @property
    def finished(self) -> bool:
        return self.recorded >= self.last_tick

    def record(self, until: int | None = None, budget: float = math.inf, log: Log | None = None) -> "Playthrough":
        """Play on to a tick, by default the last, or for about `budget` seconds. A `log` must tell `hear` of all."""
        log = log or Notes(self.hear)
        deadline, until = time.perf_counter() + budget, self.last_tick if until is None else min(until, self.last_tick)
        while self.recorded < until and time.perf_counter() < deadline:
            self._entries.clear()
            self.stepper.step(self._head, log)
            self._write_histories()
            if self.recorded % CHECKPOINT_TICKS == 0:
                self._checkpoints.append(self._head.copy())
        return self

    def _write_histories(self) -> None:
        state, now = self._head, self.project.simulation.time_of(self._head.tick)
        for history in self.histories.values():
            history.go_on_to(state.tick)
        for entry in self._entries:
            if (history := self.histories.get(entry.agent or "")) is not None:
                history.take(entry, now)
        for name, history in self.histories.items():
            history.put_at(state.entities[name].position if name in state.entities else None)
            if name in state.entities and (selecting := state.agents[name].selector_state):
                history.tests_run = selecting.tests_run

    def state_at(self, tick: int) -> State:
        """The state after a tick, for the caller to keep."""
        tick = min(tick, self.last_tick)
        self.record(tick)
        starts = [self._checkpoints[tick // CHECKPOINT_TICKS], self._last_seen, self._head]
        state = max((one for one in starts if one and one.tick <= tick), key=lambda one: one.tick).copy()
        while state.tick < tick:
            self.stepper.step(state)
        self._last_seen = state
        return state

    def continuing(self, earlier: "Playthrough") -> "Playthrough":
        """Reuse what an earlier playthrough has in common with this one.

        If only selectors differ, that is what it measured; if only routes or the script do, the ticks before they part.
        """
        ours, theirs = self.stepper, earlier.stepper
        if _world(self) != _world(earlier) or ours.tracks.keys() != theirs.tracks.keys():
            return self
        gaps = [np.abs(track - theirs.tracks[name]).max(axis=1) for name, track in ours.tracks.items()]
        apart = [np.flatnonzero(gap > 1e-6) for gap in gaps]
        parting = [int(ticks[0]) for ticks in apart if len(ticks)]
        parting += [
            tick for tick in ours.cues.keys() | theirs.cues.keys() if ours.cues.get(tick) != theirs.cues.get(tick)
        ]
        # Candidates from a query may depend on the target, and so on the rest of the selector.
        sources = [self.project.contexts.get(one.candidates) for one in self.project.selectors.values()]
        if not parting and all(isinstance(source, Group | None) for source in sources):
            ours.cache.follow(theirs.cache)
        common = min([earlier.recorded + 1, *parting]) if self.project.selectors == earlier.project.selectors else 0
        if common > 0:
            self._head = earlier.state_at(common - 1).copy()
            self._checkpoints = earlier._checkpoints[: (common - 1) // CHECKPOINT_TICKS + 1]
            self.histories = {name: history.until(common) for name, history in earlier.histories.items()}
            for name, history in self.histories.items():
                history.tests_run = self._head.agents[name].selectors[ours.behaviours[name].selector].tests_run
        return self

    def to_json(self, moves: bool = False) -> dict[str, Any]:
        """What `navscope simulate --json` prints. A removed agent has no position."""
        standing = self._head.entities
        return {
            "agents": {
                name: {
                    "switches": [
                        {"time": one.time, "from": one.old, "to": one.new, "reason": one.reason}
                        for one in history.switches
                    ],
                    **({"actions": history.action_changes()} if history.action_names else {}),
                    **({"moves": [one.to_json() for one in history.moves]} if moves and history.action_names else {}),
                    "position": list(standing[name].position) if name in standing else None,
                }
                for name, history in self.histories.items()
            }
        }


def _possible_candidates(project: Project, context: str, agent: str) -> list[str]:
    definition = project.contexts.get(context)
    members = entities_in(definition, project.entities) if isinstance(definition, Group) else project.entities
    return [entity.id for entity in members if entity.id != agent]


def _world(playthrough: Playthrough) -> tuple[object, ...]:
    """All that a history depends on, apart from routes, the script and selectors."""
    project = playthrough.project
    uses_queries = any(isinstance(context, QueryContext) for context in project.contexts.values())
    entities = [entity.fields() | {"route": None} for entity in project.entities]
    living = project.has_living_agents
    rules = (
        project.contexts,
        (uses_queries or living) and project.queries,
        living and project.controllers,
        project.behaviours,
        project.simulation.tick,
    )
    return project.level, entities, rules, playthrough.stepper.seed, playthrough.last_tick
