"""All the editor's state: the document, and what is selected, shown and open."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..model.debugger.evaluation import Evaluation
from ..model.debugger.stages import RESULT, Stage
from ..model.declare.errors import JsonPath
from ..model.declare.tree import find, replaced
from ..model.picture.camera import Box, Camera
from ..model.picture.colours import ACCENT, Colour
from ..model.picture.overlay import LEGEND_WIDTH
from ..model.project.document import Document
from ..model.project.edits import Edit
from ..model.project.node_edits import is_test, option_of
from ..model.project.project import Project
from ..model.query.trace import Attempt, Measured, Trace
from ..model.world.level import XY
from ..widgets.dialogs import Dialog
from ..widgets.inputs import mouse_position
from ..widgets.menus import Entry, Menu

MESSAGE_SECONDS = 5.0


@dataclass(frozen=True)
class Message:
    words: str
    colour: Colour
    until: float


class Session:
    def __init__(self, document: Document) -> None:
        self.camera = Camera()
        self.tool = "select"
        self.tab = "Nodes"
        self.show_navgraph = self.show_names = True
        self.dialog: Dialog | None = None
        self.message: Message | None = None
        self.quitting = False
        self.folder = document.path.parent if document.path else Path.cwd()  # where file dialogs start
        self.open(document)

    def open(self, document: Document) -> None:
        self.document = document
        self.selection: JsonPath = ()
        self.focus: JsonPath = ()  # the last node selected; it stays on show while the level is edited
        self.query: str | None = document.project.preview.query
        self.option: int | None = None
        self.stage = RESULT
        self.peek: Stage | None = None  # shown in place of `stage` for the length of one drag
        self.pin: XY | None = None
        self.frozen: Evaluation | None = None
        self.evaluation: Evaluation | None = None
        self.framed = False  # the camera has been set for this document
        self.follows_bounds = document.project.editor.view is None  # it refits when the canvas is resized
        self._settle()

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def selected(self) -> Any:
        return find(self.project, self.selection) if self.selection else None

    @property
    def trace(self) -> Trace | None:
        return self.evaluation.trace if self.evaluation else None

    def attempt(self, option: int) -> Attempt | None:
        """What became of an option of the present query. The evaluation may be an edit or two behind."""
        evaluation = self.evaluation
        if evaluation is None or evaluation.result is None or evaluation.request.query != self.query:
            return None
        return evaluation.result.attempts[option] if option < len(evaluation.result.attempts) else None

    def measured(self, test: JsonPath) -> Measured | None:
        attempt, stored = self.attempt(int(test[3])) if option_of(test) else None, find(self.project, test)
        found = attempt.trace.ranked.tests if attempt and attempt.trace and stored else ()
        return next((one for one in found if (one.test.id, one.test.kind) == (stored.id, stored.kind)), None)

    def select(self, path: JsonPath) -> None:
        self.selection = path
        if path[:1] == ("queries",):
            self.show_query(str(path[1]))
            self._focus_on(path if option_of(path) else ())
        elif path[:2] == ("editor", "unwired"):
            self._focus_on(())

    def reveal(self, path: JsonPath) -> None:
        """Select something, and bring the nodes to the front if it is one."""
        self.select(path)
        if path[:1] in (("queries",), ("editor",)):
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
        self.document.edit(label, edit.project, self.selection, edit.selection)
        if edit.selection != self.selection:
            self.select(edit.selection)
        self._settle()

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        self.apply(label, Edit(replaced(self.project, path, value), self.selection))

    def step_history(self, step: Callable[[], JsonPath | None]) -> None:
        if (selection := step()) is not None:
            self.select(selection if find(self.project, selection) is not None else ())
            self._settle()

    def cancel_gesture(self) -> None:
        self.document.cancel()
        self._settle()

    def _settle(self) -> None:
        """Let go of whatever an edit has removed."""
        project = self.project
        if self.query not in project.queries:
            self.query = next(iter(project.queries), None)
            self._focus_on(())
        if self.selection and self.selected is None and find(project, option_of(self.selection) or ("",)) is None:
            self.selection = ()
        if self.focus and find(project, self.focus if is_test(self.focus) else option_of(self.focus)) is None:
            self._focus_on(())
        if is_test(self.selection) and self.selected is None:
            self.selection = ()

    def as_saved(self) -> Project:
        """The project with the present view and query, which are saved but are not edits."""
        camera, project = self.camera, self.project
        view = [round(number, 2) for number in (camera.x, camera.y, camera.width / camera.scale)]
        project = replaced(project, ("editor", "view"), None if self.follows_bounds else view)
        return replaced(project, ("preview", "query"), self.query)

    def fit_camera(self, width: int, height: int) -> None:
        self.camera = replace(self.camera, width=width, height=height, y_up=self.project.level.y_axis == "up")
        if self.follows_bounds:
            self.camera = self.camera.framing(self.project.level.bounds, aside=LEGEND_WIDTH)
        elif not self.framed and (view := self.project.editor.view) is not None:
            self.camera = replace(self.camera, x=view[0], y=view[1], scale=width / max(view[2], 1.0))
        self.framed = True

    def look(self, camera: Camera) -> None:
        self.camera, self.follows_bounds = camera, False

    def frame(self, box: Box | None = None) -> None:
        """Show a box, or the whole level."""
        self.camera, self.follows_bounds = (
            self.camera.framing(box or self.project.level.bounds, aside=LEGEND_WIDTH),
            box is None,
        )

    def say(self, words: str, colour: Colour = ACCENT) -> None:
        self.message = Message(words, colour, time.monotonic() + MESSAGE_SECONDS + len(words) / 40)

    def close_dialog(self) -> None:
        self.dialog = None

    def menu(self, entries: Sequence[Entry]) -> None:
        def close() -> None:
            if self.dialog is menu:
                self.close_dialog()

        self.dialog = menu = Menu(entries, mouse_position(), close)
