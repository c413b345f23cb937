"""Serves the editor a scenario's history and the moment at its playhead, a little work at a time."""

import math
from typing import TYPE_CHECKING

from ..declare.errors import InputError
from ..history.moment import STRIKE_SECONDS, Moment, Played
from ..level.baker import Baker
from ..project.project import Project
from .playthrough import Playthrough

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# After a selector is edited the whole timeline is redrawn at once, if it can be in this many seconds.
WHOLE_BUDGET, CHUNK_BUDGET = 1.5, 0.08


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
            self._moment, self._watched = moment_of(playthrough, tick, agent), agent
        moment = self._moment if self._moment and self._moment.tick == tick else None
        return Played(project, playthrough.histories, playthrough.recorded + 1, playthrough.finished, moment)


def moment_of(playthrough: Playthrough, tick: int, watched: str | None) -> Moment:
    state, history = playthrough.state_at(tick), playthrough.histories.get(watched or "")
    situation = playthrough.stepper.situation(state, watched, playthrough.project.preview.target)
    living = {name: state.agents[name] for name in state.walkers if name in state.entities}
    ways = {name: state.walkers[name].path for name, one in living.items() if one.action is not None}
    striking = (name for name in ways if situation.time - state.struck_at.get(name, -math.inf) < STRIKE_SECONDS)
    strikes = [(name, living[name].target or "") for name in striking]
    agent, move = state.agents.states.get(watched or ""), history and history.move_at(situation.time)
    move = move if move and move.time == situation.time else None
    taught = state.learning.controllers
    return Moment(tick, situation, agent, agent and agent.query, living, ways, strikes, move, taught, state.doors)
