"""Another situation on the canvas in place of the project's own. Looking at it edits nothing."""

from collections.abc import Callable, Mapping

from ...model.declare.tree import find
from ...model.project.project import Project
from ...model.query.situation import Situation
from .recording_view import RecordingView


class SituationView:
    """It follows edits to the level and the rules, so that they can be tuned against it."""

    recording: RecordingView | None = None  # The situation may be an excerpt of one.

    def __init__(self, project: Project, subject: tuple[str, str]) -> None:
        self.subject = subject
        self.playhead = 0  # Leaving the view goes back to this tick.
        self._began = project
        self._shown = project, self.arranged(project)

    def title(self, project: Project) -> str:
        raise NotImplementedError

    def arranged(self, project: Project) -> Project:
        raise NotImplementedError

    def adopted(self, project: Project) -> Project:
        """Give the project with this situation as its own."""
        return self.arranged(project)

    def params(self, project: Project) -> Mapping[str, float]:
        """The view sets these parameters of its subject."""
        return {}

    def left_out(self, project: Project) -> list[str]:
        return []

    def newcomers(self, project: Project) -> list[str]:
        """These entities joined the project after the situation was stored, and `including` can add them to it."""
        return []

    def including(self, project: Project, names: list[str]) -> Project:
        return project

    def is_played(self, project: Project) -> bool:
        """A view may be a moment of the simulation, even at the start."""
        return False

    def amend(self, project: Project) -> Callable[[Situation], Situation] | None:
        """A view may change a query's situation in ways that a project cannot hold."""
        return None

    def shown(self, project: Project) -> Project:
        if self._shown[0] is not project:
            self._shown = project, self.arranged(project)
        return self._shown[1]

    def holds_for(self, project: Project) -> bool:
        """It must end at an edit that it would hide."""
        (section, name), began = self.subject, self._began
        if (name in getattr(project, section)) != (name in getattr(began, section)):
            return False
        before, now = (find(one, (section, name, "params")) or {} for one in (began, project))
        same_params = all(before.get(key) == now.get(key) for key in self.params(project))
        return same_params and (project.entities, project.preview) == (began.entities, began.preview)
