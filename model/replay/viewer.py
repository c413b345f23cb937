"""Serves the editor a recording's history and the moment at its playhead, as a `Player` does for a scenario."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..declare.errors import InputError
from ..history.moment import Moment, Played
from ..level.baker import Baker
from ..project.project import Project
from ..recording.reader import Recording
from ..recording.rulebook import Rulebook
from .chronicle import CLOCK, Chronicle
from .decided import Place, decision_at
from .moments import moment_at, place_at
from .survey import Survey

if TYPE_CHECKING:
    from ..level.world import LevelWorld

CHUNK_BUDGET = 0.08


class Looking(NamedTuple):
    """Where the user is in a recording, if the playhead does not say."""

    time: float | None = None
    decision: Place | None = None


NEWEST = Looking(math.inf)


def level_for(project: Project, baker: Baker) -> "LevelWorld | None":
    """An empty level says nothing of the game's world, so it answers nothing."""
    return None if project.level.is_empty else baker.world(project.level)


class Viewer:
    def __init__(self, source: Path | bytes) -> None:
        self._source = source
        self._start()

    def _start(self) -> None:
        self.survey = Survey(Recording(self._source))
        self._chronicle: Chronicle | None = None
        self._rules: tuple[Project, Rulebook] | None = None
        self._moment: tuple[object, Moment] | None = None

    @property
    def recording(self) -> Recording:
        return self.survey.recording

    def read_on(self, budget: float = math.inf) -> bool:
        """Take in what has been written, for about `budget` seconds. Say whether that was all of it."""
        if self.recording.has_begun_again():
            self._start()
        deadline, chronicle = time.perf_counter() + budget, self._chronicle
        for index, block in self.recording.read_on():
            self.survey.take(index, block)
            if chronicle is not None and chronicle.blocks == index:
                chronicle.take(block)
            if time.perf_counter() > deadline:
                return False
        while chronicle is not None and chronicle.blocks < len(self.recording):
            chronicle.take(self.recording.block(chronicle.blocks))
            if time.perf_counter() > deadline:
                return False
        return True

    def play(self, project: Project, tick: int, agent: str | None, baker: Baker, looking: Looking) -> Played:
        """Ask again until it is finished."""
        try:
            if self._chronicle is None or self._chronicle.history.agent != agent:
                self._chronicle = None if agent is None else Chronicle(self.recording, agent)
            finished = self.read_on(CHUNK_BUDGET)
            moment = self._moment_at(project, tick, agent, baker, looking, finished)
        except InputError as error:
            return Played(project, error=error)
        if self._chronicle is None or agent not in self.survey.parts:
            return Played(project, finished=finished, moment=moment)
        history = self._chronicle.history
        return Played(project, {history.agent: history}, history.length, finished, moment)

    def _moment_at(
        self, project: Project, tick: int, agent: str | None, baker: Baker, looking: Looking, is_read: bool
    ) -> Moment | None:
        recording, now = self.recording, CLOCK.time_of(tick) if looking.time is None else looking.time
        if not len(recording) or (now > recording.end and not is_read):
            return None
        place = place_at(self.survey, now)
        if looking.decision is not None and (decided := decision_at(recording, looking.decision)):
            place, agent = decided.place, decided.entry.agent
        if self._rules is None or self._rules[0] is not project:
            self._rules = project, Rulebook(project)
        level = level_for(project, baker)
        key = place, agent, self._rules[1], level
        if self._moment is None or self._moment[0] != key:
            self._moment = key, moment_at(self.survey, place, agent, self._rules[1], level)
        return self._moment[1]
