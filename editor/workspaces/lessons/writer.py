"""Writing a lesson with the mouse. The project on show is the scene, and a step is a capture of it."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ....model.declare.errors import InputError
from ....model.picture.colours import GOOD
from ....model.picture.marks import Mark
from ....model.project.document import Document
from ....model.project.linking import standalone
from ....model.project.scenario_edits import front_alone
from ....widgets.menus import Entry
from ...commands.action import Action
from ...files import projects
from ...files.picking import pick
from ...panels.workspace import Feature, Workbench
from ..neuro.workspace import NeuroWorkspace
from .capturing import goals_since, showing_now
from .changes import settings_between
from .draft import Draft, LessonFile, draft_of, scene_of, steps_of, with_draft
from .guide import Guide
from .highlight import ring
from .lesson import Lesson, Prepared, Step, read_lesson, usual_project
from .pointer_dialog import PointerDialog
from .showing import Showing

MENU = "File/Teaching"
FIRST_WORDS = "Say what to do here."


class Writer(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.session.file_kinds.insert(0, LessonFile())
        self._document: Document | None = None
        self._showing = Showing()  # The editor showed this as the step in hand began.

    @property
    def draft(self) -> Draft | None:
        """There is none while the lesson is being tried."""
        return None if self.bench.feature(Guide).active else draft_of(self.session.project)

    @property
    def lesson(self) -> Lesson | None:
        return self.draft.lesson if self.draft else None

    @property
    def index(self) -> int:
        return self.draft.index if self.draft else 0

    @property
    def steps(self) -> Sequence[Step]:
        return self.lesson.steps if self.lesson else ()

    @property
    def prepared(self) -> Prepared:
        assert self.lesson is not None
        return steps_of(self.lesson)[self.index]

    @property
    def scene_has_changed(self) -> bool:
        return scene_of(self.session.project) != scene_of(self.prepared.project)

    def actions(self) -> list[Action]:
        edit = partial(pick, self.session, "Edit a lesson", [".json"], self._edit)
        return [Action(MENU, "Write a lesson", self.begin), Action(MENU, "Edit a lesson…", edit)]

    def begin(self) -> None:
        """The lesson starts from a copy, so that setting its scenes never changes the teacher's project."""

        def start() -> None:
            scene = standalone(front_alone(self.session.with_view()))
            self.session.open(Document(with_draft(scene, Draft())))

        projects.after_saving(self.session, start)

    def _edit(self, path: Path) -> None:
        read_lesson(path)  # Any other file is refused, where Open would take it as a project.
        projects.open_recent(self.session, path)

    def close(self) -> None:
        projects.after_saving(self.session, lambda: self.session.open(Document(scene_of(self.session.project))))

    def collect(self) -> bool:
        """A lesson that has just been opened shows its step."""
        if self._document is self.session.document or self.lesson is None:
            return False
        self._enter()
        return True

    def _enter(self) -> None:
        self._document = self.session.document
        with suppress(InputError):  # A recovered scene may lack what the step shows.
            self.prepared.show.apply(self.bench)
        self._showing = showing_now(self.bench)

    def _put(self, label: str, lesson: Lesson, index: int) -> None:
        """A lesson that would not open again is refused."""
        steps_of(lesson)
        self.session.document.seal()
        self.session.edit(label, with_draft(self.session.project, Draft(lesson=lesson, index=index)))
        self.session.document.seal()
        self._document = self.session.document

    def _put_steps(self, label: str, steps: Sequence[Step], index: int) -> None:
        assert self.lesson is not None
        self._put(label, self.lesson.changed(steps=steps), index)

    def rename(self, **words: str) -> None:
        assert self.lesson is not None
        self._put("Describe lesson", self.lesson.changed(**words), self.index)

    def change(self, label: str, **fields: Any) -> None:
        steps = list(self.steps)
        steps[self.index] = steps[self.index].changed(**fields)
        self._put_steps(label, steps, self.index)

    def _scene(self) -> dict[str, Any]:
        """The scene and the view as a step's fields."""
        session = self.session
        self.bench.feature(NeuroWorkspace).training.stop()
        session.leave_situation()
        if session.playback.has_drags:
            raise InputError("keep or discard the dragged movement first")
        if self.lesson is None:
            return {"show": showing_now(self.bench)}
        usual = usual_project(self.lesson)
        return {"show": showing_now(self.bench), "set": settings_between(scene_of(usual), scene_of(session.project))}

    def capture(self) -> None:
        """The new step follows the one in hand."""
        step, project = Step.parse(self._scene() | {"say": FIRST_WORDS}), self.session.project
        if self.lesson is None:
            first = {"name": project.name or "A lesson", "scene": scene_of(project), "steps": [step]}
            self._put("Capture step", Lesson.parse(first), 0)
        else:
            place = self.index + 1
            self._put_steps("Capture step", [*self.steps[:place], step, *self.steps[place:]], place)
        self._showing = step.show
        self.session.view.focus_field("writer/say")

    def recapture(self) -> None:
        self.change("Recapture step", **self._scene())
        self._showing = self.steps[self.index].show
        self.session.dialogs.say(f"Step {self.index + 1} now starts from this scene.", GOOD)

    def move(self, by: int) -> None:
        steps = list(self.steps)
        steps.insert(self.index + by, steps.pop(self.index))
        self._put_steps("Move step", steps, self.index + by)

    def delete(self) -> None:
        assert self.lesson is not None
        steps = [one for place, one in enumerate(self.steps) if place != self.index]
        self._show("Delete step", self.lesson.changed(steps=steps), min(self.index, len(steps) - 1))

    def show(self, index: int) -> None:
        """Looking at a step is no change to the lesson. Undo brings back the scene that was on show."""
        assert self.lesson is not None
        is_saved = not self.session.document.modified and self.session.document.path is not None
        self._show(f"Show step {index + 1}", self.lesson, index)
        if is_saved:
            self.session.document.mark_unchanged()

    def _show(self, label: str, lesson: Lesson, index: int) -> None:
        self.bench.feature(NeuroWorkspace).training.stop()
        document = self.session.document
        document.seal()
        document.edit(label, with_draft(steps_of(lesson)[index].project, Draft(lesson=lesson, index=index)))
        document.seal()
        self.session.open(copy.copy(document))  # Every panel starts afresh for another document.
        self._enter()

    def try_it(self) -> None:
        """The trial has a document of its own, which carries the draft so that Save and autosave still cover it."""
        draft, writing, session = self.draft, self.session.document, self.session
        assert draft is not None and draft.lesson is not None
        steps = [replace(one, project=with_draft(one.project, draft)) for one in steps_of(draft.lesson)]
        trial = Document(steps[draft.index].project, writing.path, unsaved=writing.modified)
        trial.on_disk = writing.on_disk

        def go_back() -> None:
            if session.document.path is not None and session.document.on_disk != writing.on_disk:
                writing.mark_saved(session.document.path)
            session.open(writing)
            self._enter()

        self.bench.feature(Guide).run(draft.lesson.name, steps, draft.index, trial, go_back)

    def point(self) -> None:
        self.session.dialogs.open(PointerDialog(self.bench, lambda target: self.change("Point", point_at=target)))

    def choose_goal(self) -> None:
        scenes = scene_of(self.prepared.project), scene_of(self.session.project)
        goals = goals_since(self.bench, scenes[0], self._showing, scenes[1])
        choose, lead = partial(self.change, "Choose what to do"), "Do it yourself first, and it is listed here"
        entries = [Entry("Nothing: only read", partial(choose, until=None, then=None), lead)]
        entries += [Entry(one.describe(), partial(choose, until=one), lead, one.describe()) for one in goals]
        self.session.dialogs.menu(entries)

    def marks(self) -> list[Mark]:
        dialog = self.session.dialogs.current
        if isinstance(dialog, PointerDialog):
            target = dialog.target
        else:
            target = self.steps[self.index].point_at if self.steps and dialog is None else None
        with suppress(InputError):
            if target is not None and (place := target.place(self.bench)) is not None:
                return ring(place)
        return []
