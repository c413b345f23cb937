"""What part of the level the canvas shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...model.arrays import Floats
from ...model.debugger.evaluation import Evaluation
from ...model.level.level import OffMeshLink, Shape
from ...model.level.navgraphs import Waypoint
from ...model.picture.camera import Camera
from ...model.picture.cuts import Cut, Showing, storeys_of
from ...model.picture.orbit import OrbitCamera
from ...model.picture.overlay import LEGEND_WIDTH
from ...model.project.canvas_notes import CanvasNote
from ...model.project.document import Document
from ...model.project.editor_state import EditorState
from ...model.world.entities import Entity
from ...model.world.units import COORDINATE_LIMIT, XY, Box, Position
from ...widgets.screen import SCREEN

if TYPE_CHECKING:
    from ...model.level.world import LevelWorld

GUTTER = 4  # This lies between the plan and the 3D view.

Placed = Position | Shape | OffMeshLink | Entity | Waypoint | CanvasNote


class Viewport:
    def __init__(self, document: Document, opening: EditorState) -> None:
        self._document, self.camera = document, Camera()
        self._stored = opening.view  # It waits here until the canvas's size is known.
        self._follows = self._stored is None  # The camera then refits when the canvas is resized.
        self.box: Box | None = None  # It fits this, or else the level's bounds, until the user pans or zooms.
        self.layout, self._room = "plan", (100, 100)  # The other layouts are "both" and "3d".
        self.orbit, self._orbit_follows = OrbitCamera(), True
        self._framed_top = math.inf
        self._world: LevelWorld | None = None
        top = opening.cut
        self._top = math.inf if top is not None and top >= COORDINATE_LIMIT else top  # The user chose this cut.

    def resize(self, width: int, height: int) -> None:
        level, self._room, before = self._document.project.level, (width, height), self.orbit
        width = (width - GUTTER) // 2 if self.layout == "both" else width
        look = {"density": SCREEN.scale, "light": SCREEN.light, "y_up": level.y_axis == "up"}
        self.camera, stored, self._stored = replace(self.camera, width=width, height=height, **look), self._stored, None
        self.orbit = replace(self.orbit, width=width, height=height, **look)
        if self._orbit_follows and self.orbit != before:
            self._frame_in_3d()
        if self._follows:
            self._frame_plan(self.box)
        elif stored is not None:
            self.camera = replace(self.camera, x=stored[0], y=stored[1], scale=width / max(stored[2], 1.0))

    def lay_out(self, layout: str) -> None:
        self.layout = layout
        self.resize(*self._room)
        if self._orbit_follows:
            self._frame_in_3d()

    def follow(self, evaluation: Evaluation) -> None:
        """Keep the cut at its height in a level that has been baked again. The first is at the agent's storey."""
        was, level, self._world = self._world and self._world.level, evaluation.world.level, evaluation.world
        self.camera = self.camera.on(evaluation.world, evaluation.agent_position)
        self._recut()
        if self._orbit_follows and (was is None or (was.bounds, was.models) != (level.bounds, level.models)):
            self._frame_in_3d()

    def _recut(self) -> None:
        if self.camera.cut is not None and self._top is not None:
            self.camera = replace(self.camera, cut=replace(self.camera.cut, top=self._top))
        self.orbit = replace(self.orbit, cut=self.camera.cut or (self._world and Cut(self._world)))

    def cut_at(self, top: float) -> None:
        self._top = float(top)
        self._recut()
        if self._orbit_follows and top > self._framed_top:  # The 3D view makes room for what comes into it.
            self._frame_in_3d()

    def step_storey(self, way: int) -> None:
        """Above the highest storey, there is no cut."""
        if (cut := self.camera.cut) is not None:
            tops = [*(one.top for one in storeys_of(cut.world)), math.inf][::way]
            self.cut_at(next((top for top in tops if top != cut.top and (top > cut.top) == (way > 0)), cut.top))

    def show_storey_of(self, position: Position) -> None:
        if self.camera.cut is not None:
            self.cut_at(Cut.at(self.camera.cut.world, position).top)

    def uncover(self, thing: Placed) -> None:
        """Raise the cut, storey by storey, until the thing is no longer above it."""
        while not self.can_see(thing):
            self.step_storey(1)

    def set_moving(self, moving: bool) -> None:
        self.orbit = replace(self.orbit, moving=moving)
        self.camera = replace(self.camera, moving=moving and self.camera.cut is not None)

    def stored_cut(self) -> float | None:
        """A cut is stored once it has been chosen, and only among floors."""
        is_flat = not self._document.project.level.has_floors
        return None if self._top is None or is_flat else min(self._top, COORDINATE_LIMIT)

    def position_under(self, xy: XY) -> Position:
        """The position on the floor that is shown: (x, y, z) among floors, and (x, y) on a flat level."""
        return self.camera.cut.position_under(xy) if self.camera.cut else xy

    def showing(self, thing: Placed) -> Showing:
        if self.camera.cut is None:
            return Showing.SHOWN
        return self.camera.cut.showing_of(
            thing.position if isinstance(thing, Entity | Waypoint | CanvasNote) else thing
        )

    def can_see(self, thing: Placed) -> bool:
        return self.showing(thing) != Showing.ABOVE

    def nearest_seen(self, things: Sequence[Placed], away: Floats, reach: float) -> int | None:
        """The place of the nearest thing within reach. One on the storey that is shown comes before one below."""
        near = [(self.showing(things[place]), away[place], place) for place in (away <= reach).nonzero()[0].tolist()]
        showing, _, place = min(near, default=(Showing.ABOVE, 0, None))
        return None if showing == Showing.ABOVE else place

    def look(self, camera: Camera) -> None:
        self.camera, self._follows, self.box, self._stored = camera, False, None, None

    def look_in_3d(self, orbit: OrbitCamera) -> None:
        self.orbit, self._orbit_follows = orbit, False

    def zoom(self, factor: float, at: XY | None = None) -> None:
        """Without a pixel of the plan to zoom about, every view on show zooms about its middle."""
        middle = (self.camera.width / 2, self.camera.height / 2)
        if self.layout != "3d":
            self.look(self.camera.zoomed(factor, at or middle))
        if self.layout != "plan" and at is None:
            self.look_in_3d(self.orbit.zoomed(factor, middle))

    def frame(self, box: Box | None = None) -> None:
        """Show a box, or the whole level."""
        self._frame_plan(box)
        self._frame_in_3d(box)

    def _frame_plan(self, box: Box | None) -> None:
        aside = 0 if self.layout == "both" else LEGEND_WIDTH
        self.camera = self.camera.framing(box or self._document.project.level.bounds, aside=aside)
        self._follows, self.box, self._stored = True, box, None

    def _frame_in_3d(self, box: Box | None = None) -> None:
        self._orbit_follows = box is None
        if self.layout != "plan":
            self.orbit = self.orbit.framing(box, aside=LEGEND_WIDTH * (self.layout == "3d"))
            self._framed_top = self.orbit.cut.top if self.orbit.cut else math.inf

    def as_stored(self) -> list[float] | None:
        if self._stored is not None:
            return list(self._stored)
        camera = self.camera
        stored = [round(one, 2) for one in (camera.x, camera.y, camera.width / camera.scale)]
        return None if self._follows and self.box is None else stored
