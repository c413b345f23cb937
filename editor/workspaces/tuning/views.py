"""The situations that can be looked at: an expectation's, and a sample of a sweep."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from ....model.arrays import Floats
from ....model.declare.errors import quoted
from ....model.declare.tree import replaced
from ....model.declare.words import figure
from ....model.project.expectations import OnAgent, OnQuery, excerpt_in, spot_text
from ....model.project.project import Project
from ....model.query.situation import Situation
from ....model.replay.excerpts import alone
from ....model.replay.viewer import Viewer
from ....model.tuning.recorded import decision_in
from ....model.tuning.situations import as_expected, project_for, restored, with_entities
from ....model.tuning.sweep_plans import SweepPlan, Vary
from ...state.recording_view import RecordingView
from ...state.situation_view import SituationView


class ExpectationView(SituationView):
    def __init__(self, project: Project, index: int) -> None:
        self.index, self._count = index, len(project.expectations)
        if excerpt_in(expectation := project.expectations[index]) is not None:
            viewer = Viewer(alone(decision_in(expectation)))
            viewer.read_on()
            self.recording = RecordingView(viewer)
        super().__init__(project, expectation.subject)

    def title(self, project: Project) -> str:
        return f"the expectation {quoted(project.expectations[self.index].name)}"

    def arranged(self, project: Project) -> Project:
        if self.recording is not None:
            return self.recording.shown(project)
        expectation = project.expectations[self.index]
        shown, time = restored(project_for(project, expectation), expectation), getattr(expectation, "time", None) or 0
        time = expectation.last_moment(shown.simulation.duration) if isinstance(expectation, OnAgent) else time
        return replaced(shown, ("simulation", "duration"), time) if time > shown.simulation.duration else shown

    def adopted(self, project: Project) -> Project:
        return restored(project, project.expectations[self.index])

    def params(self, project: Project) -> Mapping[str, float]:
        return project.expectations[self.index].params

    def left_out(self, project: Project) -> list[str]:
        cast = set(project.expectations[self.index].cast(project.entities))
        return [one.id for one in project.entities if one.id not in cast]

    def newcomers(self, project: Project) -> list[str]:
        return list(project.expectations[self.index].newcomers(project.entities))

    def including(self, project: Project, names: list[str]) -> Project:
        path = ("expectations", self.index)
        return replaced(project, path, with_entities(project, project.expectations[self.index], names))

    def is_played(self, project: Project) -> bool:
        return getattr(project.expectations[self.index], "time", None) is not None

    def amend(self, project: Project) -> Callable[[Situation], Situation] | None:
        expectation = project.expectations[self.index]
        return partial(as_expected, expectation=expectation) if isinstance(expectation, OnQuery) else None

    def holds_for(self, project: Project) -> bool:
        is_there = len(project.expectations) == self._count and project.expectations[self.index].subject == self.subject
        is_there = is_there and project.expectations[self.index].scenario == project.scenario
        return is_there and super().holds_for(project)


class SampleView(SituationView):
    def __init__(self, project: Project, plan: SweepPlan, inputs: Floats) -> None:
        self._plan, self._inputs = plan, inputs
        super().__init__(project, ("queries", plan.query))

    def title(self, project: Project) -> str:
        if isinstance(change := self._plan.change, Vary):
            return f"a sample with {change.label} at {figure(float(self._inputs[0]), 4)}"
        return f"a sample with {change.entity} at {spot_text(self._inputs)}"

    def arranged(self, project: Project) -> Project:
        return replace(self._plan, project=project).project_at(self._inputs)

    def params(self, project: Project) -> Mapping[str, float]:
        change = self._plan.change
        return {change.name: float(self._inputs[0])} if isinstance(change, Vary) and change.entity is None else {}
