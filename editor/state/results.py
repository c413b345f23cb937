"""What the workers have found. It may be an edit or two behind the document."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.debugger.evaluation import Evaluation
from ...model.debugger.problems import Problem, Severity
from ...model.declare.errors import JsonPath
from ...model.declare.plugin_loading import load_plugins
from ...model.declare.tree import find
from ...model.history.history import History
from ...model.history.moment import Moment, Played
from ...model.project.document import Document
from ...model.project.node_paths import row_of
from ...model.query.trace import Attempt, Measured, Trace
from ...model.replay.moments import RecordedMoment
from ...model.targeting.selector_state import SelectorState
from ...model.world.entities import Entity
from .playback import Playback
from .shown import Shown


class Results:
    def __init__(self, document: Document, shown: Shown, playback: Playback) -> None:
        self._document, self._shown, self._playback = document, shown, playback
        self.evaluation: Evaluation | None = None
        self.played: Played | None = None
        self._moment: Moment | None = None

    def set_evaluation(self, evaluation: Evaluation | None) -> None:
        self.evaluation = evaluation

    def set_played(self, played: Played) -> None:
        self.played, self._moment = played, None if played.error else played.moment or self._moment

    def forget_play(self) -> None:
        self.played = self._moment = None

    @property
    def trace(self) -> Trace | None:
        return self.evaluation.trace if self.evaluation else None

    @property
    def is_current(self) -> bool:
        return self.evaluation is not None and self.evaluation.request.project is self._shown.project

    @property
    def moment(self) -> Moment | None:
        return self._moment if self._shown.simulating else None

    @property
    def recorded(self) -> RecordedMoment | None:
        found = self.moment and self.moment.recorded
        return found if isinstance(found, RecordedMoment) else None

    @property
    def history(self) -> History | None:
        return self.played.histories.get(self._shown.agent or "") if self.played else None

    @property
    def entities(self) -> Sequence[Entity]:
        if self._shown.recording is not None:
            return self.moment.situation.entities if self.moment else ()
        moment, left_out = None if self._playback.at_start else self.moment, set(self._shown.left_out())
        entities = moment.situation.entities if moment else self._shown.project.entities
        return [one for one in entities if one.id not in left_out] if left_out else entities

    @property
    def problems(self) -> list[Problem]:
        found = self.evaluation.problems if self.evaluation else []
        error = self.played.error if self.played and self._shown.simulating else None
        found = [*found, *(Problem(Severity.WARNING, ("plugins",), words) for words in load_plugins().values())]
        found = list(dict.fromkeys([Problem(Severity.ERROR, error.path, error.message), *found])) if error else found
        return [replace(one, path=self._in_document(one.path)) for one in found] if self._shown.situation else found

    @property
    def errors(self) -> list[Problem]:
        return [one for one in self.problems if one.severity is Severity.ERROR]

    @property
    def roles(self) -> tuple[str | None, str | None]:
        """These are the agent and the target that the canvas shows."""
        if self.moment is None:
            return self._shown.project.preview.agent, self._shown.project.preview.target
        agent, target = self.moment.situation.agent, self.moment.situation.target
        return agent and agent.id, target and target.id

    def _in_document(self, path: JsonPath) -> JsonPath:
        """Another situation may lack some entities, which shifts the places of the others."""
        entity = find(self._shown.project, path[:2]) if path[:1] == ("entities",) and path[1:] else None
        return ("entities", self._document.project.entity_index(entity.id), *path[2:]) if entity else path

    def selector_state(self) -> SelectorState | None:
        """The agent has a state here only if it uses the selector on show."""
        uses_it = self._shown.selector is not None and self._shown.selector == self._shown.agent_selector
        return self.moment.selector_state if self.moment and uses_it else None

    def attempt(self, option: int) -> Attempt | None:
        evaluation = self.evaluation
        if evaluation is None or evaluation.result is None or evaluation.request.query != self._shown.query:
            return None
        return evaluation.result.attempts[option] if option < len(evaluation.result.attempts) else None

    def measured(self, test: JsonPath) -> Measured | None:
        """Give what a test of the query or the selector on show has found."""
        stored, row, ranked = find(self._document.project, test), row_of(test), None
        if row[:1] == ("queries",) and (attempt := self.attempt(int(row[3]))) and attempt.trace:
            ranked = attempt.trace.ranked
        elif row[:1] == ("selectors",) and (state := self.selector_state()) and state.decision:
            ranked = state.decision.ranked if state.decision.profile_index == row[3] else None
        found = ranked.tests if ranked and stored else ()
        return next((one for one in found if (one.test.id, one.test.kind) == (stored.id, stored.kind)), None)
