"""All the editor's state: the document, and what is selected, shown and open."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..model.debugger.evaluation import Evaluation
from ..model.debugger.problems import Problem, Severity
from ..model.debugger.stages import RESULT, Stage
from ..model.declare.errors import JsonPath
from ..model.declare.plugin_loading import load_plugins
from ..model.declare.tree import find, replaced
from ..model.level.baker import Baker
from ..model.picture.camera import Camera
from ..model.picture.colours import ACCENT, GOOD, Colour
from ..model.picture.composition import USUAL_OVERLAYS
from ..model.picture.layers import Layer
from ..model.project.document import Document
from ..model.project.edits import Edit
from ..model.project.entities import PlacedEntity
from ..model.project.node_paths import is_test, owner_of, row_of
from ..model.project.project import Project
from ..model.query.trace import Attempt, Measured, Trace
from ..model.simulation.history import History
from ..model.simulation.player import Moment, Played
from ..model.targeting.selector_state import SelectorState
from ..model.tuning.verdicts import Verdict
from ..model.world.entities import Entity
from ..model.world.units import XY
from ..widgets.dialogs import Dialog
from ..widgets.inputs import mouse_position
from ..widgets.menus import Entry, Menu
from .playback import Playback, last_tick
from .settings import Settings, read_settings
from .situation_view import SituationView
from .viewport import Viewport

MESSAGE_SECONDS = 5.0
WORKSPACES = ("queries", "targets", "neurocontroller")


@dataclass(frozen=True)
class Message:
    words: str
    colour: Colour
    until: float


@dataclass(frozen=True, eq=False)
class Map:
    """What the canvas shows in place of the heatmap, and what a click on it does."""

    layer: Layer
    click: Callable[[XY], object]


class Session:
    def __init__(self, document: Document) -> None:
        self.stored_settings = read_settings()  # as they were at the start
        self.settings = self.stored_settings.settings or Settings.parse({})
        self.baker = Baker()
        self.tool = "select"
        self._tabs: dict[str, str] = {}
        self.heatmap_with_targets = True
        self.overlays = USUAL_OVERLAYS
        self.dialog: Dialog | None = None
        self.message: Message | None = None
        self.quitting = self.presenting = False
        self.wants_focus = ""  # the name of a field to start typing in
        self.folder = document.path.parent if document.path else Path.cwd()  # where file dialogs start
        self.open(document)

    def open(self, document: Document) -> None:
        self.document, self.viewport = document, Viewport(document)
        self.selection: JsonPath = ()
        self._group: Sequence[JsonPath] = ()
        self.level_locked = False  # the canvas does not pick its shapes and waypoints
        self.focus: JsonPath = ()  # the last node selected; it stays on show while the level is edited
        self.query: str | None = document.project.preview.query
        self.selector: str | None = None
        self.controller: str | None = None
        self.watched: str | None = None  # the agent that a simulation is seen through, if not `self`
        self.workspace = workspace if (workspace := document.project.editor.workspace) in WORKSPACES else "queries"
        self.view: SituationView | None = None
        self.playback = Playback()
        self.played: Played | None = None
        self._moment: Moment | None = None
        self._tabs.clear()
        self.option: int | None = None
        self.stage = RESULT
        self.peek: Stage | None = None  # shown in place of `stage` for the length of one drag
        self.pin: XY | None = None
        self.frozen: Evaluation | None = None
        self.verdicts: Sequence[Verdict] = ()  # they may be an edit or two behind
        self.map: Map | None = None
        self.evaluation: Evaluation | None = None
        self._settle()
        self._greet()

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def shown(self) -> Project:
        """The project in the situation that is on show. Edits start from `project`, never from this."""
        return self.view.shown(self.project) if self.view else self.project

    @property
    def scenario(self) -> Project:
        """What is played. Dragged movement belongs to the project's own situation."""
        return self.shown if self.view else self.playback.scenario(self.project)

    @property
    def camera(self) -> Camera:
        return self.viewport.camera

    @property
    def selected(self) -> Any:
        return find(self.project, self.selection) if self.selection else None

    @property
    def chosen(self) -> Sequence[JsonPath]:
        """Everything that is selected. Tests, and things on the canvas, come in groups; `selection` is the last."""
        return (
            self._group
            if self._group and self._group[-1] == self.selection
            else [self.selection] * bool(self.selection)
        )

    @property
    def trace(self) -> Trace | None:
        return self.evaluation.trace if self.evaluation else None

    @property
    def is_current(self) -> bool:
        """Whether the evaluation has caught up with the edits."""
        return self.evaluation is not None and self.evaluation.request.project is self.shown

    @property
    def tab(self) -> str:
        return self._tabs.get(self.workspace, "")

    @tab.setter
    def tab(self, tab: str) -> None:
        self._tabs[self.workspace] = tab

    @property
    def problems(self) -> list[Problem]:
        found = self.evaluation.problems if self.evaluation else []
        error = self.played.error if self.played and self.simulating else None
        found = [*found, *(Problem(Severity.WARNING, ("plugins",), words) for words in load_plugins().values())]
        found = list(dict.fromkeys([Problem(Severity.ERROR, error.path, error.message), *found])) if error else found
        return [replace(one, path=self._in_project(one.path)) for one in found] if self.view else found

    def _in_project(self, path: JsonPath) -> JsonPath:
        """A view may lack some entities, which shifts the places of the others."""
        entity = find(self.shown, path[:2]) if path[:1] == ("entities",) and path[1:] else None
        return ("entities", self.project.entity_index(entity.id), *path[2:]) if entity else path

    @property
    def simulating(self) -> bool:
        """Whether the window shows a moment of the simulation, rather than the project as it is stored."""
        is_played = self.view is not None and self.view.is_played(self.project)
        return is_played or self.workspace != "queries" or not self.playback.at_start

    @property
    def moment(self) -> Moment | None:
        return self._moment if self.simulating else None

    @property
    def time(self) -> float:
        return self.project.simulation.time_of(self.playback.tick)

    @property
    def agent(self) -> str | None:
        return self.watched if self.shown.entity(self.watched) else self.shown.preview.agent

    @property
    def query_on_canvas(self) -> str | None:
        """Outside the Queries workspace, a living agent shows the query of its present action."""
        if self.workspace == "queries":
            return self.query
        life = self.moment and self.moment.living_agent
        query = life.query if life else self.query
        return query if self.heatmap_with_targets and query in self.project.queries else None

    @property
    def history(self) -> History | None:
        return self.played.histories.get(self.agent or "") if self.played else None

    @property
    def entities_on_show(self) -> Sequence[Entity]:
        moment, left_out = None if self.playback.at_start else self.moment, set(self.left_out())
        entities = moment.situation.entities if moment else self.shown.entities
        return [one for one in entities if one.id not in left_out] if left_out else entities

    def left_out(self) -> list[str]:
        """The project's entities that are not in the situation on show."""
        return self.view.left_out(self.project) if self.view else []

    def mind_on_show(self) -> SelectorState | None:
        """The agent's mind, if it uses the selector that the nodes show."""
        uses_it = self.selector is not None and self.agent in self.shown.users_of(self.selector)
        return self.moment.selector_state if self.moment and uses_it else None

    def take_in(self, played: Played) -> None:
        self.played, self._moment = played, None if played.error else played.moment or self._moment

    def look_at(self, view: SituationView, time: float = 0) -> None:
        view.playhead = self.view.playhead if self.view else self.playback.tick
        self.view, self.watched = view, None
        self.playback.rewind()
        self.playback.seek(self.shown, self.shown.simulation.tick_at_or_before(time))

    def leave_view(self) -> None:
        if (view := self.view) is not None:
            self.view, self.pin, self.playback.playing = None, None, False
            self.playback.seek(self.project, view.playhead)

    def adopt_view(self) -> None:
        if (view := self.view) is not None:
            left_out, self.view = self.left_out(), None
            self.apply("Adopt situation", Edit(view.adopted(self.project), self.selection))
            staying = f" Nobody was deleted, so this is with {', '.join(left_out)}." * bool(left_out)
            self.say(f"This is now the project's own situation.{staying}", GOOD)

    def show_workspace(self, name: str) -> None:
        if name != self.workspace:
            self.leave_view()
            self.workspace, self.pin = name, None
            self.selection = (
                () if owner_of(self.selection) or self.selection[:1] == ("controllers",) else self.selection
            )
            self._focus_on(())
            self._greet()

    def _greet(self) -> None:
        if self.workspace == "neurocontroller" and not self.selection and self.controller is not None:
            self.selection = ("controllers", self.controller)

    def watch(self, name: str | None) -> None:
        """See the simulation through this entity, with its selector and its controller on show."""
        self.watched, entity = name, self.project.entity(name)
        if (behaviour := self.project.behaviour_of(entity)) is not None:
            self.selector, self.controller = behaviour.selector, behaviour.controller or self.controller
            self._settle()

    def attempt(self, option: int) -> Attempt | None:
        """What became of an option of the present query. The evaluation may be an edit or two behind."""
        evaluation = self.evaluation
        if evaluation is None or evaluation.result is None or evaluation.request.query != self.query:
            return None
        return evaluation.result.attempts[option] if option < len(evaluation.result.attempts) else None

    def measured(self, test: JsonPath) -> Measured | None:
        """What a test of the query or the selector on show has found."""
        stored, row, ranked = find(self.project, test), row_of(test), None
        if row[:1] == ("queries",) and (attempt := self.attempt(int(row[3]))) and attempt.trace:
            ranked = attempt.trace.ranked
        elif row[:1] == ("selectors",) and (mind := self.mind_on_show()) and mind.decision:
            ranked = mind.decision.ranked if mind.decision.profile_index == row[3] else None
        found = ranked.tests if ranked and stored else ()
        return next((one for one in found if (one.test.id, one.test.kind) == (stored.id, stored.kind)), None)

    def verdict_on(self, index: int) -> Verdict | None:
        found = self.verdicts[index] if len(self.verdicts) == len(self.project.expectations) else None
        return found if found and found.expectation.kind == self.project.expectations[index].kind else None

    def select(self, path: JsonPath) -> None:
        owner = owner_of(path)
        self._leave_view_for([path])
        if owner:
            self.show_workspace("queries" if owner[0] == "queries" else "targets")
        elif path[:1] == ("controllers",):
            self.show_workspace("neurocontroller")
            self.controller = str(path[1])
        self.selection, self._group = path, ()
        if (
            isinstance(chosen := self.selected, PlacedEntity)
            and chosen.agent is not None
            and self.workspace != "queries"
        ):
            self.watch(chosen.id)
        if owner[:1] == ("queries",):
            self.show_query(str(owner[1]))
            self._focus_on(path if row_of(path) else ())
        elif owner:
            self.selector = str(owner[1])

    def select_group(self, paths: Sequence[JsonPath]) -> None:
        self.select(paths[-1] if paths else self.focus)
        self._group = paths
        self._leave_view_for(paths)

    def _leave_view_for(self, selected: Sequence[JsonPath]) -> None:
        """An entity's form and handles are those of the project, so the canvas must agree with them."""
        if any(path[:1] == ("entities",) for path in selected):
            self.leave_view()

    def toggle_in_group(self, path: JsonPath) -> None:
        others = [one for one in self.chosen if one != path]
        self.select_group(others if path in self.chosen else [*others, path])

    def reveal(self, path: JsonPath) -> None:
        """Select something, and bring the nodes to the front if it is one."""
        self.select(path)
        if owner_of(path):
            self.tab = "Nodes"

    def _focus_on(self, node: JsonPath) -> None:
        if node != self.focus or not node:
            self.focus, self.option = node, int(node[3]) if node else None
            by_node = {"generator": Stage("generated"), "projection": Stage("projected")}
            self.stage = Stage("test", int(node[5])) if is_test(node) else by_node[str(node[4])] if node else RESULT

    def clear_selection(self) -> None:
        self.selection = ()
        self._focus_on(())

    def show_query(self, name: str) -> None:
        if name != self.query:
            self.query, self.pin = name, None
            self._focus_on(())

    def show_option(self, option: int | None) -> None:
        if self.selection == self.focus:
            self.selection = ()
        self._focus_on(())
        self.option = option

    def apply(self, label: str, edit: Edit) -> None:
        others = len(self.chosen[1:]) if edit.selection == self.selection else 0
        self.document.edit(label, edit.project, self.selection, edit.selection, others)
        self._check_view()
        if edit.selection != self.selection:
            self.select(edit.selection)
        self._settle()

    def apply_prepared(self, label: str, project: Project) -> None:
        """For a project that was worked out from an earlier one. Training, which ends by itself, is kept."""
        if project.controllers is not self.project.controllers:
            project = project.model_copy(update={"controllers": self.project.controllers})
        self.apply(label, Edit(project, self.selection))

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        self.apply(label, Edit(replaced(self.project, path, value), self.selection))

    def step_history(self, step: Callable[[], JsonPath | None]) -> None:
        if (selection := step()) is not None:
            self._check_view()
            self.select(selection if find(self.project, selection) is not None else ())
            self._settle()

    def cancel_gesture(self) -> None:
        self.document.cancel()
        self._check_view()
        self._settle()

    def _check_view(self) -> None:
        if self.view is not None and not self.view.holds_for(self.project):
            self.leave_view()

    def _settle(self) -> None:
        """Let go of whatever an edit has removed."""
        project = self.project
        if self.query not in project.queries:
            self.query = next(iter(project.queries), None)
            self._focus_on(())
        if self.selector not in project.selectors:
            behaviour = project.behaviour_of(project.entity(project.preview.agent))
            own = behaviour and behaviour.selector
            self.selector = own if own in project.selectors else next(iter(project.selectors), None)
        if self.controller not in project.controllers:
            self.controller = next(iter(project.controllers), None)
        self.playback.tick = min(self.playback.tick, last_tick(self.shown))
        if self.selection and self.selected is None and find(project, row_of(self.selection) or ("",)) is None:
            self.selection = ()
        if self.focus and find(project, self.focus if is_test(self.focus) else row_of(self.focus)) is None:
            self._focus_on(())
        if len(self._group) > 1 and any(find(project, path) is None for path in self._group):
            self._group = ()
        if is_test(self.selection) and self.selected is None:
            self.selection = ()

    def as_saved(self) -> Project:
        """The project with the present view and query, which are saved but are not edits."""
        project = replaced(self.project, ("editor", "view"), self.viewport.as_stored())
        project = replaced(project, ("editor", "workspace"), self.workspace)
        return replaced(project, ("preview", "query"), self.query)

    def say(self, words: str, colour: Colour = ACCENT) -> None:
        self.message = Message(words, colour, time.monotonic() + MESSAGE_SECONDS + len(words) / 40)

    def prefer(self, settings: Settings) -> None:
        settings.store(before=self.settings)
        self.settings = settings

    def close_dialog(self) -> None:
        self.dialog = None

    def menu(self, entries: Sequence[Entry], at: XY | None = None) -> None:
        def close() -> None:
            if self.dialog is menu:
                self.close_dialog()

        self.dialog = menu = Menu(entries, at or mouse_position(), close)
