"""The lesson in progress: its steps, and whether the present one is done."""

import copy
import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import dearpygui.dearpygui as dpg

from .... import projects as shipped
from ....model.declare.errors import InputError
from ....model.picture.marks import Mark
from ....model.project.document import Document
from ....widgets.inputs import LEFT
from ....widgets.menus import Entry
from ....widgets.view import WATCHED
from ...commands.action import Action, actions_of
from ...commands.tasks import attempt
from ...files.picking import pick
from ...files.projects import after_saving
from ...panels.workspace import Feature, Workbench
from ..neuro.workspace import NeuroWorkspace
from .goals import Near
from .highlight import Scroller, ring
from .lesson import Lesson, Prepared, Step, prepare, read_lesson
from .pointing import Named, Place, on_canvas


@functools.cache
def shipped_lessons() -> dict[Path, Lesson]:
    """They are listed in the order in which they are best taken."""
    paths = Path(shipped.__file__).with_name("lessons").glob("*.json")
    return {path: read_lesson(path) for path in sorted(paths, key=lambda path: path.stem.partition("_")[0].zfill(3))}


class Guide(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.title = ""
        self.steps: list[Prepared] = []
        self.index = 0
        self.done = False
        self._kept = False  # The step stays done, whatever the learner goes on to try.
        self._document: Document | None = None
        self._then: Callable[[], object] | None = None
        self._scroller = Scroller()

    @property
    def active(self) -> bool:
        """Opening another project ends the lesson."""
        return self._document is self.session.document

    @property
    def step(self) -> Step:
        return self.steps[self.index].step

    @property
    def points_aside(self) -> bool:
        """Whether the step points into a pane that presentation mode would hide."""
        return self.active and isinstance(self.step.point_at, Named) and self.step.point_at.is_aside

    def entries(self) -> list[Entry]:
        """Give a way to start each shipped lesson."""
        return [
            Entry(lesson.name, functools.partial(self.start, path), help=lesson.about)
            for path, lesson in shipped_lessons().items()
        ]

    def actions(self) -> list[Action]:
        open_file = functools.partial(pick, self.session, "Open a lesson", [".json"], self.start)
        return [*actions_of("Help/Lessons", self.entries()), Action("Help", "Open a lesson file…", open_file)]

    def start(self, path: Path) -> None:
        attempt(self.session, f"{path.name} was not opened", lambda: self._start(path))

    def _start(self, path: Path) -> None:
        session, lesson = self.session, read_lesson(path)
        steps = prepare(lesson, path)

        after_saving(session, lambda: self.run(lesson.name, steps, 0, Document(steps[0].project)))

    def run(
        self,
        title: str,
        steps: list[Prepared],
        index: int,
        document: Document,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`then` is called when the learner closes or finishes the lesson."""
        self.title, self.steps, self._then = title, steps, then
        self._enter(index, document)

    def go_to(self, index: int) -> None:
        """What the learner has changed gives way to the step's own project, as an edit that can be undone."""
        self.bench.feature(NeuroWorkspace).training.stop()
        if index >= len(self.steps):
            self.close()
            return
        document, project = self.session.document, self.steps[index].project
        if document.undo_label is None and document.redo_label is None and not (document.path or document.modified):
            self._enter(index, Document(project))  # There is nothing of the learner's to keep, or to ask about later.
            return
        document.seal()
        document.edit(f"Start step {index + 1}", project)
        document.seal()
        self._enter(index, copy.copy(document))  # Every panel starts afresh for another document.

    def _enter(self, index: int, document: Document) -> None:
        self.bench.canvas.use("select")
        self.session.open(document)
        self.session.dialogs.clear_message()
        self.index, self.done, self._kept, self._document = index, False, False, document
        self.steps[index].show.apply(self.bench)

    def do_it(self) -> None:
        if self.step.until is not None:
            self.go_to(self.index)  # The learner may have removed what it is about.
            self.bench.feature(NeuroWorkspace).training.sync()
            self.step.until.meet(self.bench)

    def close(self) -> None:
        self._document = None
        if self._then is not None:
            self._then()

    def collect(self) -> bool:
        """This runs on every frame, and says whether the view has to change."""
        return self.active and not self._kept and self._watch()

    def _watch(self) -> bool:
        if (place := self.pointed_at()) is not None:
            self._scroller.reveal(place)
        nodes = self.bench.workspace.nodes
        has_panned = place is not None and nodes is not None and nodes.graph.reveal(place.element.element.name)
        goal, before, self.done = self.step.until, self.done, False
        with suppress(InputError):
            self.done = goal is not None and goal.holds(self.bench)
        # A drag may pass through the goal and end beyond it.
        if goal is not None and self.done and not dpg.is_mouse_button_down(LEFT):
            self._kept = True
            goal.reached(self.bench)
        return has_panned or self._kept or self.done != before

    def pointed_at(self) -> Place | None:
        with suppress(InputError):
            return self.step.point_at.place(self.bench) if self.step.point_at else None

    def marks(self) -> list[Mark]:
        menus = (one.item for one in WATCHED.values() if one.element.add is dpg.add_menu)
        if not self.active or self.done or self.session.dialogs.current or any(map(dpg.is_item_focused, menus)):
            return []
        goal, place = self.step.until, self.pointed_at()
        zone = on_canvas(self.bench, goal.near, goal.within) if isinstance(goal, Near) else None
        return [*(ring(place) if place else ()), *(ring(zone, with_arrow=False) if zone else ())]
