"""The inspector's rows for notes."""

from collections.abc import Iterator

from ...model.declare.errors import JsonPath
from ...model.declare.notes import NOTE, Noted
from ...model.declare.tree import find
from ...model.picture.colours import NOTE_INK
from ...model.project.canvas_notes import CanvasNote
from ...model.project.node_paths import note_holder
from ...widgets import theme
from ...widgets.controls import text, wrapped
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session
from .owner import name_row, position_row

MOST_LINES = 4


def _noted(session: Session) -> tuple[JsonPath, Noted | None]:
    path = note_holder(session.selection.path)
    found = find(session.project, path) if path and len(session.selection.paths) == 1 else None
    return path, found if isinstance(found, Noted) else None


class NoteRemark:
    """The box is at the foot of a long form, so its words are also at the head.

    It keeps its height until something else is selected, or the click that ends typing would miss its button.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._height: tuple[object, int] = (None, 0)

    def element(self, form: Form) -> Child:
        path, noted = _noted(self.session)
        lines = wrapped(noted.note_[:1000], form.width - 12) if noted else ()
        if self._height[0] != (subject := (self.session.document, path)):
            self._height = subject, min(len(lines), MOST_LINES)
        count = self._height[1]
        words = "\n".join([*lines, *[" "] * count][:count]) + "…" * (len(lines) > count)
        return text(words, NOTE_INK, font=theme.small(), show=count > 0, name="note/words")


def note_box(session: Session, form: Form) -> Child:
    path, noted = _noted(session)
    return noted and form.fields(noted, path, [NOTE])


def canvas_note_rows(session: Session, form: Form, path: JsonPath, note: CanvasNote) -> Iterator[Child]:
    yield name_row(session, form, path, note.id)
    yield position_row(session, form, path, note)
    yield form.fields(note, path, ["text"])
    yield form.remark(note.summary())
