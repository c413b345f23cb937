"""Tools that make things: obstacles, holes, platforms, ramps, areas and entities."""

import math
from collections.abc import Iterator

import numpy as np

from ...model.arrays import Floats
from ...model.declare.errors import InputError
from ...model.declare.words import amount
from ...model.level import shapes
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, INK
from ...model.picture.marks import Dot, Mark, label, line
from ...model.project import edits
from ...model.project.edits import Edit
from ...model.query.guides import bearing
from ...model.world.units import XY
from ...widgets.inputs import Pointer
from ..state.session import Session
from .base import Tool

WALL_THICKNESS, RAMP_WIDTH, PLATFORM_HEIGHT = 0.3, 3.0, 2.0


class Drawing(Tool):
    """One drag gives a shape from its two ends. If `accepts_corners`, clicks give one from its corners instead."""

    accepts_corners = False
    accepts_drag = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.corners: list[XY] = []
        self.cursor: XY | None = None
        self.dragging = False

    def dragged_rings(self, start: XY, end: XY) -> list[Floats]:
        return [shapes.box(start, end)]

    def clicked_rings(self, corners: list[XY]) -> list[Floats]:
        if len(corners) < 3:
            raise InputError("an outline needs at least three corners")
        return [np.array(corners)]

    def make(self, rings: list[Floats]) -> Edit:
        return edits.add_shape(self.session.project, "obstacles", self.title.lower(), rings, **self.floor_of(rings[0]))

    def use(self, rings: list[Floats]) -> None:
        self.session.apply(f"Draw {self.title.lower()}", self.make(rings))

    def measure(self, start: XY, end: XY) -> str:
        return f"{amount(abs(end[0] - start[0]))} × {amount(abs(end[1] - start[1]), 'm')}"

    def hover(self, event: Pointer) -> None:
        self.cursor = self.spot(event)

    def press(self, event: Pointer) -> None:
        self.cursor = spot = self.spot(event)
        closing = (
            len(self.corners) > 2 and math.dist(self.session.viewport.camera.to_pixels(self.corners[0]), event.at) < 9
        )
        if closing:
            self.corners.append(self.corners[0])
        if closing or (event.double and len(self.corners) > 1):
            self.finish()
        elif spot not in self.corners[-1:]:
            self.corners.append(spot)

    def drag(self, event: Pointer) -> None:
        self.cursor, self.dragging = self.spot(event), self.accepts_drag and len(self.corners) == 1

    def release(self, event: Pointer) -> None:
        if self.dragging and self.corners[0] != self.spot(event):
            self.cursor = end = self.spot(event)
            self._add(self.dragged_rings(self.corners[0], end))
        elif self.corners and not self.accepts_corners:
            self.cancel()
            self.session.dialogs.say(self.hint)
        self.dragging = False

    def finish(self) -> None:
        if self.corners:
            self._add(self.clicked_rings(self.corners))

    def _add(self, rings: list[Floats]) -> None:
        try:
            rings = [ring[:-1] if (ring[0] == ring[-1]).all() else ring for ring in rings]
            self.use(rings)
            self.session.view.use_tool("select")
        finally:
            self.cancel()

    def cancel(self) -> bool:
        was_drawing, self.corners, self.dragging = bool(self.corners), [], False
        return was_drawing

    def marks(self, camera: Camera) -> Iterator[Mark]:
        if not self.corners or self.cursor is None:
            return
        x, y = camera.to_pixels(self.cursor).tolist()
        if self.dragging and self.cursor != self.corners[0]:
            yield line(camera.to_pixels(self.dragged_rings(self.corners[0], self.cursor)[0]), ACCENT, 2, closed=True)
            yield from label((x + 14, y - 14), self.measure(self.corners[0], self.cursor), align=0)
        else:
            yield line(camera.to_pixels([*self.corners, self.cursor]), ACCENT, 2)
            yield from (Dot((x, y), 4, INK) for x, y in camera.to_pixels(self.corners).tolist())


class Lengthwise(Drawing):
    def measure(self, start: XY, end: XY) -> str:
        return amount(math.dist(start, end), "m", 3)


OUTLINE = "Drag a box, or click its corners and double-click to finish."


class BoxTool(Drawing):
    title, key, hint = "Box", "B", "Drag from one corner of the box to the other."


class PolygonTool(Drawing):
    title, key, hint = "Polygon", "P", "Click each corner. Double-click, or click the first corner, to finish."
    accepts_corners, accepts_drag = True, False


class WallTool(Lengthwise):
    title, key, hint = "Wall", "W", "Drag a straight wall, or click each bend and double-click to finish."
    accepts_corners = True

    def dragged_rings(self, start: XY, end: XY) -> list[Floats]:
        return self.clicked_rings([start, end])

    def clicked_rings(self, corners: list[XY]) -> list[Floats]:
        if len(corners) < 2:
            raise InputError("a wall needs two ends")
        return shapes.strip(corners, WALL_THICKNESS * self.session.project.level.navigation.scale())


class RoundTool(Lengthwise):
    title, key, hint = "Round", "C", "Drag from the centre to the rim."

    def dragged_rings(self, start: XY, end: XY) -> list[Floats]:
        return [shapes.disc(start, end)]


class HoleTool(Drawing):
    title, key, hint = "Hole", "H", f"Cut a room out of an obstacle. {OUTLINE}"
    accepts_corners = True

    def make(self, rings: list[Floats]) -> Edit:
        return edits.add_hole(self.session.project, rings[0], self.session.viewport.can_see)


class PlatformTool(Drawing):
    title, key, hint = "Platform", "L", f"Raised ground. {OUTLINE}"
    accepts_corners = True

    def make(self, rings: list[Floats]) -> Edit:
        floor = self.floor_of(rings[0].mean(axis=0, keepdims=True))
        elevation = floor.get("floor", 0) + PLATFORM_HEIGHT
        return edits.add_shape(self.session.project, "platforms", "platform", rings, elevation=elevation, **floor)


class RampTool(Lengthwise):
    title, key, hint = "Ramp", "R", "Drag from the foot of the ramp onto the platform that it climbs."

    def _ends(self, start: XY, end: XY) -> Floats:
        """Give the two ends with their heights. An end that lies on a platform is pulled back to its edge."""
        evaluation, along = self.session.results.evaluation, np.linspace(start, end, 400)
        if (cut := self.session.viewport.camera.cut) is not None:
            from ...model.level.geometry import Geometry  # numba takes a while to import.

            # A platform that stands on the storey may reach above its cut.
            shown = tuple(filter(self.session.viewport.can_see, cut.world.level.platforms))
            drawn = Geometry(cut.world.level.changed(platforms=shown, obstacles=()))
            tops = np.where(drawn.platforms.cover(along), drawn.ground(along), -np.inf)
            ground = np.maximum(cut.under(along)[:, 2], tops).round(3)
        else:
            ground = evaluation.world.ground(along) if evaluation else np.zeros(len(along))
        if ground[0] == ground[-1]:
            return np.array([(*start, ground[0]), (*end, ground[0] + PLATFORM_HEIGHT)])
        if ground[0] > ground[-1]:
            along, ground = along[::-1], ground[::-1]
        top = int(np.argmax(ground == ground[-1]))
        return np.round([(*along[0], ground[0]), (*along[top], ground[top])], 3)

    def dragged_rings(self, start: XY, end: XY) -> list[Floats]:
        return shapes.strip([start, end], RAMP_WIDTH * self.session.project.level.navigation.scale())

    def make(self, rings: list[Floats]) -> Edit:
        foot, top = self._ends(self.corners[0], self.cursor or self.corners[0]).tolist()
        floor = self.floor_of(np.array([foot[:2]]))
        return edits.add_shape(
            self.session.project, "platforms", "ramp", rings, ramp={"from": foot, "to": top}, **floor
        )


class AreaTool(Drawing):
    title, key, hint = "Area", "A", f"A tagged zone, or slow ground. {OUTLINE}"
    accepts_corners = True

    def make(self, rings: list[Floats]) -> Edit:
        return edits.add_shape(self.session.project, "areas", "area", rings, tags=["zone"], **self.floor_of(rings[0]))


class EntityTool(Tool):
    title, key, hint = "Entity", "E", "Click to place an entity; drag to turn it as you do."
    _start: XY | None = None

    def press(self, event: Pointer) -> None:
        self._start = self.spot(event)
        self.session.apply("Place entity", edits.add_entity(self.session.project, self.position(event)))

    def drag(self, event: Pointer) -> None:
        if self._start is not None:
            facing = round(bearing(np.subtract(self.spot(event), self._start)))
            self.session.change("Place entity", (*self.session.selection.path, "facing"), facing)

    def release(self, event: Pointer) -> None:
        self._start = None
        self.session.view.use_tool("select")

    def cancel(self) -> bool:
        was_placing, self._start = self._start is not None, None
        if was_placing:
            self.session.cancel_gesture()
        return was_placing
