"""The owners of the editor's state, and the changes that involve several of them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...model.declare.errors import JsonPath
from ...model.declare.tree import find, replaced
from ...model.level.baker import Baker
from ...model.picture.colours import GOOD
from ...model.project.document import Document
from ...model.project.edits import Edit
from ...model.project.entities import PlacedEntity
from ...model.project.libraries import Included
from ...model.project.node_paths import is_test, owner_of, row_of
from ...model.project.project import Project
from ...model.project.recovery import Autosave
from ...model.replay.decided import Place
from ...model.replay.viewer import Looking
from .dialogs import Dialogs
from .file_kinds import FileKind
from .heatmap import Heatmap
from .last_views import remember_view, with_last_view
from .level_watch import LevelWatch
from .playback import Playback
from .recording_view import RecordingView
from .results import Results
from .selection import Selection
from .settings import Preferences
from .shown import Shown
from .situation_view import SituationView
from .view import View
from .viewport import Viewport


class Session:
    def __init__(self, document: Document, workspaces: Mapping[str, str] | None = None) -> None:
        self.preferences = Preferences(document.path.parent if document.path else Path.cwd())
        self.dialogs, self.view, self.heatmap = Dialogs(), View(workspaces or {}), Heatmap()
        self.baker = Baker(forgiving=True)
        self.file_kinds, self.autosave = [FileKind()], Autosave()
        self.quitting = False
        self._enter(document)

    def open(self, document: Document) -> None:
        self.keep_view()
        self._enter(document)

    def _enter(self, document: Document) -> None:
        """The owners that are made here last as long as the document, so nothing else may keep one."""
        self.document, self.selection = document, Selection(document)
        self.playback = Playback(document, lambda: self.shown.project.simulation)
        opening = with_last_view(document.path if self.file_kind.has_view else None, document.project)
        document.show_scenario(opening.scenario)
        self.viewport, self.heatmap = Viewport(document, opening.editor), Heatmap(self.heatmap.everywhere)
        self.shown = Shown(document, self.playback, self.view)
        self.results = Results(document, self.shown, self.playback)
        self.watch = LevelWatch(document)
        self.view.open(opening)
        self.shown.show("queries", opening.preview.query)
        self._drop_missing()
        self._select_subject()

    def keep_view(self) -> None:
        if self.document.path is not None and self.file_kind.has_view:
            remember_view(self.document.path, self.with_view())

    def quit(self) -> None:
        self.keep_view()
        self.quitting = True

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def file_kind(self) -> FileKind:
        return next(one for one in self.file_kinds if one.writes(self.project))

    def with_view(self) -> Project:
        """The project with the camera, the workspace and the query on show as those that it opens with."""
        project = replaced(self.project, ("editor", "view"), self.viewport.as_stored())
        project = replaced(project, ("editor", "cut"), self.viewport.stored_cut())
        project = replaced(project, ("editor", "workspace"), self.view.workspace)
        return replaced(project, ("preview", "query"), self.shown.query)

    def apply(self, label: str, edit: Edit) -> None:
        before = self.selection.path
        others = len(self.selection.paths[1:]) if edit.selection == before else 0
        scenario = self.project.scenario
        self.document.edit(label, edit.project, before, edit.selection, others)
        self._check_scenario(scenario)
        if edit.selection != before:
            self.select(edit.selection)
        self._drop_missing()

    def edit(self, label: str, project: Project) -> None:
        self.apply(label, Edit(project, self.selection.path))

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        self.edit(label, replaced(self.project, path, value))

    def apply_prepared(self, label: str, project: Project) -> None:
        """The project was worked out from an earlier one, so it takes any training that has ended since."""
        if project.controllers is not self.project.controllers:
            project = project.model_copy(update={"controllers": self.project.controllers})
        self.edit(label, project)

    def step_history(self, step: Callable[[], JsonPath | None]) -> None:
        scenario = self.project.scenario
        if (path := step()) is not None:
            self._check_scenario(scenario)
            self.select(path if find(self.project, path) is not None else ())
            self._drop_missing()

    def show_scenario(self, name: str | None) -> None:
        before = self.project.scenario
        self.document.show_scenario(name)
        self._check_scenario(before)
        self._drop_missing()

    def _check_scenario(self, before: str | None) -> None:
        """What was played, dragged or selected in one scenario means nothing in another."""
        if self.project.scenario != before:
            self.show_own_entities()
            self.playback.rewind()
            self.playback.discard_drags()
            self.playback.teaching.discard()
            self.results.forget_play()
            if self.selection.path[:1] in (("entities",), ("simulation",)):
                self.selection.set()
        self._check_situation()

    def take_in(self, library: Included) -> None:
        self.document.take_in(library)
        self._check_situation()
        self._drop_missing()

    def cancel_gesture(self) -> None:
        self.document.cancel()
        self._check_situation()
        self._drop_missing()

    def _drop_missing(self) -> None:
        query, node = self.shown.query, self.heatmap.node
        self.shown.drop_missing()
        self.selection.drop_missing()
        self.playback.keep_within()
        is_gone = node and find(self.project, node if is_test(node) else row_of(node)) is None
        if is_gone or query not in self.project.queries:
            self.heatmap.show_node(())

    def select(self, path: JsonPath) -> None:
        """A query, a selector or the like also comes on show, in the workspace that edits it."""
        if path[:1] == ("entities",):
            self.show_own_entities()  # An entity's form and handles are the project's, so the canvas must be too.
        if subject := self._subject_of(path):
            self.show_subject(str(subject[0]), str(subject[1]))
        self.selection.set(path)
        if subject[:1] == ("queries",):
            self.heatmap.show_node(path if row_of(path) else ())
        entity = self.selection.item
        if isinstance(entity, PlacedEntity) and self.project.behaviour_of(entity) and self.view.workspace != "queries":
            self.shown.watch(entity.id)

    def _subject_of(self, path: JsonPath) -> JsonPath:
        return owner_of(path) or (path[:2] if len(path) > 1 and path[0] in self.view.workspaces.values() else ())

    def select_group(self, paths: Sequence[JsonPath]) -> None:
        self.select(paths[-1] if paths else self.heatmap.node)
        self.selection.set(*paths or self.selection.paths)
        if any(path[:1] == ("entities",) for path in paths):
            self.show_own_entities()

    def toggle_in_group(self, path: JsonPath) -> None:
        others = [one for one in self.selection.paths if one != path]
        self.select_group(others if path in self.selection.paths else [*others, path])

    def reveal(self, path: JsonPath) -> None:
        """Select something, and bring the nodes to the front if it is one."""
        self.select(path)
        if owner_of(path):
            self.view.show_tab("Nodes")

    def clear_selection(self) -> None:
        self.selection.set()
        self.heatmap.show_node(())

    def show_workspace(self, name: str) -> None:
        if name != self.view.workspace:
            self.leave_situation()
            self.view.set_workspace(name)
            self.heatmap.pin_at(None)
            self.heatmap.show_node(())
            if self._subject_of(self.selection.path):
                self.selection.set()
            self._select_subject()

    def _select_subject(self) -> None:
        """A subject without nodes, such as a controller, is edited in the inspector, so its workspace selects it."""
        section = self.view.workspaces.get(self.view.workspace, "")
        if (name := self.shown.name_in(section)) and not self.selection.path and not owner_of((section, name)):
            self.selection.set((section, name))

    def show_subject(self, section: str, name: str) -> None:
        self.show_workspace(self.view.workspace_for(section))
        if section == "queries":
            self.show_query(name)
        else:
            self.shown.show(section, name)

    def show_query(self, name: str) -> None:
        if name != self.shown.query:
            self.shown.show("queries", name)
            self.heatmap.pin_at(None)
            self.heatmap.show_node(())

    def show_option(self, option: int | None) -> None:
        if self.selection.path == self.heatmap.node:
            self.selection.set()
        self.heatmap.show_option(option)

    def query_on_canvas(self) -> str | None:
        """Outside the Queries workspace, a living agent shows the query of its present action."""
        if self.view.workspace == "queries":
            return self.shown.query
        moment = self.results.moment
        query = moment.query if moment and (moment.living_agent or moment.recorded) else self.shown.query
        return query if self.heatmap.everywhere and query in self.project.queries else None

    def params_on_canvas(self) -> Mapping[str, float]:
        """An agent's query is shown as its behaviour runs it."""
        agent = self.results.moment.living_agent if self.results.moment and self.view.workspace != "queries" else None
        return agent.behaviour.params.get(agent.query or "", {}) if agent and agent.behaviour else {}

    def look_at(self, situation: SituationView, time: float = 0) -> None:
        situation.playhead = self.shown.situation.playhead if self.shown.situation else self.playback.tick
        self._set_situation(situation)
        self.playback.pause_at(time)

    def _set_situation(self, situation: SituationView | None) -> None:
        before = self.shown.recording
        self.shown.set_situation(situation)
        if self.shown.recording is not before:
            self.results.forget_play()

    def show_recording(self, recording: RecordingView | None, is_set_aside: bool = False) -> None:
        """With None, the one that is open is closed."""
        self.leave_situation()
        self.playback.rewind()
        self.shown.set_recording(recording, is_set_aside)
        self.results.forget_play()
        self.heatmap.pin_at(None)
        if self.shown.recording is not None:
            self.shown.watch(self.shown.agent)
            if self.selection.path[:1] in (("entities",), ("simulation",)):
                self.selection.set()

    def show_own_entities(self) -> None:
        self.leave_situation()
        if self.shown.recording is not None:
            self.show_recording(self.shown.opened, is_set_aside=True)

    def show_moment(self, time: float, decision: Place | None = None) -> None:
        """Go to a frame of the recording on show, and to a decision in it."""
        if (recording := self.shown.recording) is not None:
            self.playback.step(self.playback.clock.tick_at_or_after(time) - self.playback.tick)
            recording.hold(self.playback.tick, Looking(time, decision))

    def watch_recorded(self, agent: str | None) -> None:
        """A decision that is held is another agent's, so it is let go."""
        if agent != self.shown.agent and (recording := self.shown.recording) is not None:
            self.shown.watch(agent)
            self.heatmap.pin_at(None)
            if not recording.following:
                recording.hold(self.playback.tick, Looking(recording.looking(self.playback.tick).time))

    def leave_situation(self) -> None:
        if (situation := self.shown.situation) is not None:
            self._set_situation(None)
            self.heatmap.pin_at(None)
            self.playback.step(situation.playhead - self.playback.tick)

    def adopt_situation(self) -> None:
        if (situation := self.shown.situation) is not None:
            left_out = self.shown.left_out()
            self._set_situation(None)
            self.show_own_entities()
            self.edit("Adopt situation", situation.adopted(self.project))
            staying = f" Nobody was deleted, so this is with {', '.join(left_out)}." * bool(left_out)
            self.dialogs.say(f"This is now the project's own situation.{staying}", GOOD)

    def _check_situation(self) -> None:
        if self.shown.situation is not None and not self.shown.situation.holds_for(self.project):
            self.leave_situation()
