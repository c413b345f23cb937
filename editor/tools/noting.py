"""Notes on the canvas: placing them, drawing them and finding the one under the pointer."""

import math
from collections.abc import Iterator

from ...model.declare.errors import JsonPath
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, BACKING, NOTE_INK, VOID
from ...model.picture.marks import SMALL, Block, Dot, Mark, text, text_width
from ...model.project import edits
from ...model.world.units import XY, Box
from ...widgets.controls import wrapped_to
from ...widgets.inputs import Pointer
from ..state.session import Session
from .base import Tool

WIDTH, MOST_LINES, MOST_DRAWN = 140, 4, 100


class NoteTool(Tool):
    title, key, hint = "Note", "D", "Click a place, then write in the inspector why it is as it is."

    def release(self, event: Pointer) -> None:
        session = self.session
        session.apply("Add note", edits.add_note(session.project, self.position(event)))
        session.view.use_tool("select")
        session.view.focus_field("/".join(map(str, (*session.selection.path, "text"))))


def _cards(session: Session, camera: Camera) -> Iterator[tuple[JsonPath, XY, Box, list[str]]]:
    """Each note has a pin and a card. While names are hidden, only the selected one has words."""
    for index, note in enumerate(session.project.notes[:MOST_DRAWN]):
        if session.viewport.can_see(note):
            path, (x, y) = ("notes", index), camera.to_pixels(note.position).tolist()
            is_open = "names" in session.view.overlays or path in session.selection.paths
            lines = wrapped_to((note.text or note.id)[:400], WIDTH, MOST_LINES) if is_open else []
            width = max(map(text_width, lines), default=0) + 8 * bool(lines)
            left = x + 6 if x + 6 + width < camera.width or x > camera.width else x - 6 - width
            yield path, (x, y), (left, y - 9, left + width, y - 6 + SMALL * max(len(lines), 1)), lines


def note_marks(session: Session, camera: Camera) -> Iterator[Mark]:
    for path, (x, y), box, lines in _cards(session, camera):
        colour = ACCENT if path in session.selection.paths else NOTE_INK
        if lines:
            yield Block(box[:2], box[2:], BACKING, 4)
            yield from (text((box[0] + 4, y + SMALL * row), one, colour) for row, one in enumerate(lines))
        yield Dot((x, y), 4, colour, VOID)


def note_at(session: Session, pixel: XY) -> JsonPath:
    for path, pin, (left, top, right, bottom), _ in reversed(list(_cards(session, session.viewport.camera))):
        if math.dist(pin, pixel) <= 7 or (left <= pixel[0] <= right and top <= pixel[1] <= bottom):
            return path
    return ()
