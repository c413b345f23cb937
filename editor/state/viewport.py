"""What part of the level the canvas shows."""

from dataclasses import replace

from ...model.debugger.evaluation import Evaluation
from ...model.level.level import OffMeshLink, Shape
from ...model.picture.camera import Camera
from ...model.picture.cuts import Cut, Showing
from ...model.picture.overlay import LEGEND_WIDTH
from ...model.project.document import Document
from ...model.world.units import XY, Box, Position
from ...widgets.screen import SCREEN


class Viewport:
    def __init__(self, document: Document) -> None:
        self._document, self.camera = document, Camera()
        self._stored = document.project.editor.view  # It waits here until the canvas's size is known.
        self._follows = self._stored is None  # The camera then refits when the canvas is resized.
        self.box: Box | None = None  # It fits this, or else the level's bounds, until the user pans or zooms.

    def resize(self, width: int, height: int) -> None:
        level = self._document.project.level
        look = {"density": SCREEN.scale, "light": SCREEN.light, "y_up": level.y_axis == "up"}
        self.camera, stored, self._stored = replace(self.camera, width=width, height=height, **look), self._stored, None
        if self._follows:
            self.frame(self.box)
        elif stored is not None:
            self.camera = replace(self.camera, x=stored[0], y=stored[1], scale=width / max(stored[2], 1.0))

    def follow(self, evaluation: Evaluation) -> None:
        """Keep the cut at its height in a level that has been baked again. The first is at the agent's storey."""
        world, cut, project = evaluation.world, self.camera.cut, evaluation.request.project
        if world.axes == 2:
            cut = None
        elif cut is None:
            agent = project.entity(project.preview.agent)
            cut = Cut.at(world, agent and agent.position)
        self.camera = replace(self.camera, cut=cut and Cut(world, cut.top))

    def position_under(self, xy: XY) -> Position:
        """The position on the floor that is shown: (x, y, z) among floors, and (x, y) on a flat level."""
        return self.camera.cut.position_under(xy) if self.camera.cut else xy

    def showing(self, thing: Position | Shape | OffMeshLink) -> Showing:
        return self.camera.cut.showing_of(thing) if self.camera.cut else Showing.SHOWN

    def look(self, camera: Camera) -> None:
        self.camera, self._follows, self.box, self._stored = camera, False, None, None

    def zoom(self, factor: float, at: XY | None = None) -> None:
        self.look(self.camera.zoomed(factor, at or (self.camera.width / 2, self.camera.height / 2)))

    def frame(self, box: Box | None = None) -> None:
        """Show a box, or the whole level."""
        self.camera = self.camera.framing(box or self._document.project.level.bounds, aside=LEGEND_WIDTH)
        self._follows, self.box, self._stored = True, box, None

    def as_stored(self) -> list[float] | None:
        camera = self.camera
        stored = [round(one, 2) for one in (camera.x, camera.y, camera.width / camera.scale)]
        return None if self._follows and self.box is None else stored
