"""What the mouse does in the 3D view."""

from ...model.arrays import lengths
from ...model.picture.cuts import Showing
from ...model.picture.entities import ENTITY_RADIUS
from ...model.world.units import XY
from ...widgets.inputs import LEFT, Pointer
from ..state.engine import Engine
from ..state.session import Session
from ..tools.hits import REACH_PIXELS, pin_point

HINT = "Drag to orbit, and right-drag to pan. Click a point to ask why, or an entity to select it."


class OrbitView:
    def __init__(self, session: Session, engine: Engine) -> None:
        self.session, self.engine = session, engine
        self.hover: Pointer | None = None
        self._last: XY = (0, 0)

    def pointed(self, event: Pointer) -> None:
        viewport, moved = self.session.viewport, (event.at[0] - self._last[0], event.at[1] - self._last[1])
        self._last, self.hover = event.at, event if event.kind == "hover" else None
        if event.kind == "wheel":
            self._pivot_on(event.at)
            viewport.look_in_3d(viewport.orbit.zoomed(1.2**event.wheel, event.at))
        elif event.kind == "drag":
            if not viewport.orbit.moving:
                self._pivot_on((viewport.orbit.width / 2, viewport.orbit.height / 2))
            viewport.look_in_3d((viewport.orbit.orbited if event.button == LEFT else viewport.orbit.panned)(moved))
        elif event.kind == "release" and event.button == LEFT and not event.dragged:
            self._click(event.at)
        viewport.set_moving(event.kind == "drag")

    def _pivot_on(self, pixel: XY) -> None:
        """The view will turn about the height of what this pixel shows. Nothing moves on screen."""
        picture, viewport = self.engine.orbit.picture, self.session.viewport
        if picture is not None and (surface := picture.surface_at(pixel)) is not None:
            viewport.look_in_3d(viewport.orbit.at_height(float(surface[2])))

    def _click(self, pixel: XY) -> None:
        session, camera = self.session, self.session.viewport.orbit
        entities = session.results.entities
        positions = camera.placed([one.position for one in entities])
        away = lengths(camera.to_pixels(positions) - pixel) + 1e9 * (camera.showing(positions) == Showing.ABOVE)
        if len(away) and away.min() <= ENTITY_RADIUS + 4:
            session.select(("entities", session.project.entity_index(entities[int(away.argmin())].id)))
        else:
            pin_point(session, self.point_under(pixel))

    def point_under(self, pixel: XY) -> int | None:
        picture, evaluation = self.engine.orbit.picture, self.session.results.evaluation
        if picture is None or evaluation is None or picture.layer is None or picture.shot.layer is not None:
            return None
        return picture.nearest_in_3d(evaluation.positions, pixel, REACH_PIXELS)
