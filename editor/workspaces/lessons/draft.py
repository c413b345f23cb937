"""A lesson that is being written. It rides in the project's editor state, and so has undo and autosave."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from ....model.declare.errors import InputError
from ....model.declare.files import read_text
from ....model.declare.hints import Number, Part
from ....model.declare.spec import Spec
from ....model.declare.tree import once_per_spec
from ....model.project.document import Document
from ....model.project.editor_state import EditorState
from ....model.project.project import Project
from ....model.project.saving import Saved
from ...state.file_kinds import FileKind
from .lesson import FORMAT, Lesson, Prepared, prepare, read_lesson, write_lesson

_KEY = "lesson"


class Draft(Spec):
    """There is no lesson until its first step is captured."""

    lesson: Annotated[Lesson | None, Part("Lesson", of=Lesson)] = None
    index: Annotated[int, Number("Step in hand", whole=True, least=0, fixed=True)] = 0

    def check(self) -> None:
        if self.lesson is not None and self.index >= len(self.lesson.steps):
            raise InputError("the lesson has no such step", ("index",))


@once_per_spec
def _draft_in(editor: EditorState) -> Draft | None:
    """An autosave gives it back as plain data."""
    with suppress(InputError):
        return Draft.parse((editor.model_extra or {}).get(_KEY))


def draft_of(project: Project) -> Draft | None:
    return _draft_in(project.editor)


def with_draft(project: Project, draft: Draft) -> Project:
    """The scene forgets its export, which saving a lesson must not write."""
    return project.model_copy(update={"editor": project.editor.changed(export={}, **{_KEY: draft})})


def scene_of(project: Project) -> Project:
    """The project without the draft, and without what ties it to the teacher's other files."""
    kept = {key: getattr(project.editor, key) for key in ("backdrop", "unwired", "unwired_in_selectors")}
    return project.model_copy(update={"editor": EditorState.parse(kept)})


@once_per_spec
def steps_of(lesson: Lesson) -> list[Prepared]:
    return prepare(lesson)


class LessonFile(FileKind):
    noun, has_view = "lesson", False

    def reads(self, path: Path) -> bool:
        with suppress(InputError):
            return bool(re.search(rf'"format"\s*:\s*"{FORMAT}"', read_text(path)))
        return False

    def writes(self, project: Project) -> bool:
        return draft_of(project) is not None

    def open(self, path: Path) -> Document:
        is_backup = path.suffix == ".bak"
        return Document(self.load(path), None if is_backup else path.resolve(), unsaved=is_backup)

    def load(self, path: Path) -> Project:
        lesson = read_lesson(path)
        return with_draft(prepare(lesson, path)[0].project, Draft(lesson=lesson))

    def save(self, document: Document, path: Path, others: object = None, journal: object = None) -> Saved:
        if (draft := draft_of(document.project)) is None or draft.lesson is None:
            raise InputError("a lesson needs a step; press Capture a step first")
        write_lesson(draft.lesson, path)
        document.mark_saved(path)
        return Saved([path], [], {})
