"""Drawing a jump, a drop or a ladder."""

import math
from collections.abc import Iterator

import numpy as np

from ...model.declare.words import amount
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, INK, VOID
from ...model.picture.marks import Dot, Mark, label, line
from ...model.project import edits
from ...model.world.units import XY, XYZ
from ...widgets.inputs import Pointer
from ..state.session import Session
from .base import Tool


def link_end_at(session: Session, spot: XY) -> XYZ:
    """An end has a height on a flat level too, where it may be on a platform."""
    position, evaluation = session.viewport.position_under(spot), session.results.evaluation
    if len(position) == 3:
        return *spot, position[2]
    return *spot, round(evaluation.world.ground(np.array([spot])).item(), 3) if evaluation else 0.0


class LinkTool(Tool):
    title, key = "Link", "J"
    hint = "A jump or a ladder: click its start, change the storey if need be, and click its end. With Shift, one way."

    _start: XYZ | None = None
    _cursor: Pointer | None = None

    def _end_at(self, event: Pointer) -> XYZ:
        return link_end_at(self.session, self.spot(event))

    def hover(self, event: Pointer) -> None:
        self._cursor = event

    drag = hover

    def press(self, event: Pointer) -> None:
        self._cursor, self._start = event, self._start or self._end_at(event)

    def release(self, event: Pointer) -> None:
        if self._start is None or (end := self._end_at(event)) == self._start:
            return
        start, self._start = self._start, None
        self.session.apply("Draw link", edits.add_link(self.session.project, start, end, event.shift))
        self.session.view.use_tool("select")

    def cancel(self) -> bool:
        was_drawing, self._start = self._start is not None, None
        return was_drawing

    def marks(self, camera: Camera) -> Iterator[Mark]:
        if self._start is None or self._cursor is None:
            return
        start, end = self._start, self._end_at(self._cursor)
        pixels, climb = camera.to_pixels([start[:2], end[:2]]), end[2] - start[2]
        yield line(pixels, ACCENT, 2)
        yield from (Dot((x, y), 4, INK, VOID) for x, y in pixels.tolist())
        words = amount(math.dist(start, end), "m", 3)
        words += f", {amount(abs(climb), 'm', 3)} {'up' if climb > 0 else 'down'}" * (abs(climb) >= 0.01)
        yield from label((pixels[1] + (14, -14)).tolist(), words, align=0)
