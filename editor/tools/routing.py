"""Drawing the route of the selected entity."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...model.arrays import Floats
from ...model.declare.errors import InputError
from ...model.declare.tree import replaced
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT
from ...model.picture.marks import Mark, line
from ...model.project.edits import Edit
from ...model.project.entities import PlacedEntity, Route
from ...model.world.units import XY, Position
from ...widgets.inputs import Pointer
from .drawing import Drawing
from .hits import entity_at


class RouteTool(Drawing):
    title, key = "Route", "T"
    hint = "Click an entity, unless one is selected, then each spot that it walks to. Double-click to finish."
    accepts_corners, accepts_drag = True, False
    _stops: Sequence[Position] = ()  # Each corner is on the floor that was shown when it was clicked.

    def press(self, event: Pointer) -> None:
        session = self.session
        if not self.corners and (path := entity_at(session, event.at)):
            session.select(path)
            session.playback.rewind()
        elif not isinstance(session.selection.item, PlacedEntity):
            raise InputError("first click the entity that is to walk")
        elif event.double and self.corners:
            self.finish()
        elif not self.corners or self.position(event) != self._stops[-1]:
            self._stops = [*self._stops[: len(self.corners)], self.position(event)]
            self.corners.append(self.spot(event))

    def clicked_rings(self, corners: list[XY]) -> list[Floats]:
        return [np.array([*corners, corners[0]])]

    def make(self, rings: list[Floats]) -> Edit:
        session, old = self.session, self.session.selection.item.route
        speed = Route.slots()["speed"].default * session.project.level.navigation.scale()
        route = {"points": self._stops} | ({"speed": old.speed, "loop": old.loop} if old else {"speed": speed})
        return Edit(replaced(session.project, (*session.selection.path, "route"), route), session.selection.path)

    def marks(self, camera: Camera) -> Iterator[Mark]:
        if isinstance(chosen := self.session.selection.item, PlacedEntity) and self.cursor is not None:
            yield line(camera.to_pixels([chosen.xy, (self.corners or [self.cursor])[0]]), ACCENT, 2)
        yield from super().marks(camera)
