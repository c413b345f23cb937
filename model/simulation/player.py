"""Serves the editor a scenario's history and the moment at its playhead, a little work at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..declare.errors import InputError
from ..level.baker import Baker
from ..project.project import Project
from ..query.situation import Situation
from ..runtime.agent_state import AgentState
from ..targeting.selector_state import SelectorState
from .history import History
from .playthrough import Playthrough
from .state import State

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# After a selector is edited the whole timeline is redrawn at once, if it can be in this many seconds.
WHOLE_BUDGET, CHUNK_BUDGET = 1.5, 0.08


@dataclass(frozen=True, eq=False)
class Moment:
    tick: int
    situation: Situation  # This is what the watched agent knows.
    agent: AgentState | None  # This is the watched one.
    state: State

    @property
    def selector_state(self) -> SelectorState | None:
        return self.agent and self.agent.selector_state

    @property
    def living_agent(self) -> AgentState | None:
        """The watched agent, if it has a controller."""
        return self.agent if self.agent and self.agent.behaviour and self.agent.behaviour.controller else None


@dataclass(frozen=True, eq=False)
class Played:
    project: Project
    histories: Mapping[str, History] = field(default_factory=dict)
    length: int = 0  # So many ticks are played, although the histories may already be longer.
    finished: bool = True
    moment: Moment | None = None  # There is none until the playthrough reaches it.
    error: InputError | None = None


class Player:
    def __init__(self, baker: Baker) -> None:
        self._baker = baker
        self._playthrough: Playthrough | None = None
        self._world: LevelWorld | None = None
        self._moment: Moment | None = None
        self._watched: str | None = None

    def __call__(self, project: Project, tick: int, agent: str | None, ahead: bool) -> Played:
        """Ask again until it is finished. Unless `ahead`, nothing after the tick is recorded."""
        try:
            return self._play(project, tick, agent, ahead)
        except InputError as error:
            self._playthrough = None
            return Played(project, error=error)

    def _play(self, project: Project, tick: int, agent: str | None, ahead: bool) -> Played:
        world = self._baker.whole_world(project.level)
        if self._world is not None and self._world.is_stale():
            self._playthrough = None
        playthrough, budget, self._world = self._playthrough, CHUNK_BUDGET, world
        if playthrough is None or playthrough.project is not project:
            earlier, playthrough, self._moment = playthrough, Playthrough(project, world), None
            self._playthrough = playthrough if earlier is None else playthrough.continuing(earlier)
            # Any other edit may be a drag on the canvas, where the moment must come first.
            budget = WHOLE_BUDGET if earlier is None or earlier.project.selectors != project.selectors else 0
        tick = min(tick, playthrough.last_tick)
        if tick > playthrough.recorded:
            playthrough.record(tick, WHOLE_BUDGET)
        if ahead:
            playthrough.record(budget=budget)
        if tick <= playthrough.recorded and (
            self._moment is None or (self._moment.tick, self._watched) != (tick, agent)
        ):
            state, self._watched = playthrough.state_at(tick), agent
            situation = playthrough.stepper.situation(state, agent, project.preview.target)
            self._moment = Moment(tick, situation, state.agents.states.get(agent or ""), state)
        moment = self._moment if self._moment and self._moment.tick == tick else None
        return Played(project, playthrough.histories, playthrough.recorded + 1, playthrough.finished, moment)
