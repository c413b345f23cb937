"""What is on show: the situation, the agent, and one item of each named section."""

from ...model.picture.colours import Colour, entity_colours
from ...model.project.behaviour_edits import users_of
from ...model.project.document import Document
from ...model.project.edits import NAMED
from ...model.project.project import Project
from .playback import Playback
from .recording_view import RecordingView
from .situation_view import SituationView
from .view import View


class Shown:
    def __init__(self, document: Document, playback: Playback, view: View) -> None:
        self._document, self._playback, self._view = document, playback, view
        self.situation: SituationView | None = None
        self.opened: RecordingView | None = None
        self.is_set_aside = False  # The recording stays open while the project's own scenario is on show.
        self._watched: str | None = None
        self._names: dict[object, str | None] = {"queries": document.project.preview.query}

    @property
    def project(self) -> Project:
        """This is the project in the situation on show. Edits start from the document's, never from this."""
        view = self.situation or self.recording
        return view.shown(self._document.project) if view else self._document.project

    @property
    def recording(self) -> RecordingView | None:
        """This is the one on show."""
        return self.situation.recording if self.situation else None if self.is_set_aside else self.opened

    @property
    def is_own(self) -> bool:
        """Whether the project's own entities are on show."""
        return self.situation is None and self.recording is None

    @property
    def scenario(self) -> Project:
        """This is what is played. Dragged movement belongs to the project's own situation."""
        return self._playback.scenario() if self.is_own else self.project

    @property
    def simulating(self) -> bool:
        """The window shows either a moment of a simulation or a recording, or the project as it is stored."""
        is_played = self.situation is not None and self.situation.is_played(self._document.project)
        is_played |= self.recording is not None
        return is_played or self._view.workspace != "queries" or not self._playback.at_start

    @property
    def colours(self) -> dict[str, Colour]:
        """An entity keeps its colour in every situation."""
        return entity_colours((self.project if self.recording else self._document.project).entities)

    @property
    def agent(self) -> str | None:
        return self._watched if self.project.entity(self._watched) else self.project.preview.agent

    @property
    def agent_selector(self) -> str | None:
        return _selector_of(self.project, self.agent)

    @property
    def agent_behaviour(self) -> str | None:
        entity = self.project.entity(self.agent)
        return entity and entity.agent and entity.agent.behaviour

    @property
    def query(self) -> str | None:
        return self.name_in("queries")

    @property
    def selector(self) -> str | None:
        return self.name_in("selectors")

    @property
    def controller(self) -> str | None:
        return self.name_in("controllers")

    def name_in(self, section: object) -> str | None:
        return self._names.get(section)

    def left_out(self) -> list[str]:
        """These entities of the project are not in the situation on show."""
        return self.situation.left_out(self._document.project) if self.situation else []

    def show(self, section: object, name: str | None) -> None:
        """A behaviour is seen through an entity that has it, if any does."""
        self._names[section] = name
        if section == "behaviours" and (users := users_of(self.project, name or "")):
            self.watch(users[0] if self.agent not in users else self.agent)

    def watch(self, name: str | None) -> None:
        """See the simulation through this entity, with its behaviour, selector and controller on show."""
        self._watched, project = name, self.project if self.recording else self._document.project
        if (behaviour := project.behaviour_of(project.entity(name))) is not None:
            self._names |= {"selectors": behaviour.selector, "controllers": behaviour.controller or self.controller}
            self._names["behaviours"] = self.agent_behaviour or self.name_in("behaviours")
            self.drop_missing()

    def set_situation(self, situation: SituationView | None) -> None:
        self.situation, self._watched = situation, None if situation else self._watched

    def set_recording(self, recording: RecordingView | None, is_set_aside: bool = False) -> None:
        self.opened, self.is_set_aside, self._watched = recording, is_set_aside, None

    def drop_missing(self) -> None:
        """An item that is gone gives way to that of the agent, or else to the first of its section."""
        project = self._document.project
        if self.selector not in project.selectors:
            self.show("selectors", _selector_of(project, project.preview.agent))
        if self.name_in("behaviours") not in project.behaviours:
            self._names["behaviours"] = self.agent_behaviour
        for section in NAMED:
            if self.name_in(section) not in (items := getattr(project, str(section))):
                self._names[section] = next(iter(items), None)


def _selector_of(project: Project, agent: str | None) -> str | None:
    behaviour = project.behaviour_of(project.entity(agent))
    return behaviour and behaviour.selector
