"""The mapping between metres in the level and pixels in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..world.units import XY, Box, Position
from .cuts import Cut, Showing

if TYPE_CHECKING:
    from ..level.world import LevelWorld


@dataclass(frozen=True)
class Camera:
    x: float = 0.0  # This level position is at the middle of the picture.
    y: float = 0.0
    scale: float = 10.0  # The scale is in pixels per metre.
    width: int = 100
    height: int = 100
    y_up: bool = True
    density: float = 1.0  # A high-density screen has this many pixels to each of the camera's.
    light: bool = False  # The picture is for the light theme.
    cut: Cut | None = None  # Among floors, this says which are on show.
    moving: bool = False  # It is being dragged, so a coarser picture will do.

    in_3d: ClassVar[bool] = False

    def on(self, world: "LevelWorld", agent: Position | None = None) -> Self:
        """The camera with its cut in this world. If it has none, a plan among floors is cut at the agent's storey."""
        if world.axes == 2:
            return replace(self, cut=Cut(world) if self.in_3d else None)
        return replace(self, cut=Cut(world, self.cut.top) if self.cut else Cut.at(world, agent))

    def dense(self) -> Self:
        """The same view in the screen's own pixels."""
        width, height = round(self.width * self.density), round(self.height * self.density)
        return replace(self, scale=self.scale * self.density, width=width, height=height, density=1.0)

    @property
    def stretch(self) -> Floats:
        return np.array([self.scale, -self.scale if self.y_up else self.scale])

    @cached_property
    def matrix(self) -> Floats:
        """It takes (x, y, z, 1) to a pixel, and to how near that is to the viewer in metres."""
        turn = np.diag([*self.stretch, 1])
        return np.column_stack([turn, (self.width / 2, self.height / 2, 0) - turn @ (self.x, self.y, 0)])

    @cached_property
    def inverse(self) -> Floats:
        return np.ascontiguousarray(np.linalg.inv(np.vstack([self.matrix, (0, 0, 0, 1)]))[:3])

    @property
    def dimming(self) -> float:
        """What is below the storey on show keeps this share of its strength. In 3D, its place already sets it apart."""
        return 0.65 if self.in_3d else 0.4

    def to_view(self, positions: Floats) -> Floats:
        matrix = self.matrix
        return positions @ matrix[:, :3].T + matrix[:, 3]

    def lifted(self, spots: Floats) -> Floats:
        """The spots with a z, if the view needs one."""
        return spots

    def placed(self, positions: Sequence[Position]) -> Floats:
        """Stored positions as rows: on their floors if there is a cut, and else in plan."""
        return self.cut.placed(positions) if self.cut else np.reshape([one[:2] for one in positions], (-1, 2))

    def showing(self, positions: Floats) -> Ints:
        return self.cut.showing(positions) if self.cut else np.full(positions.shape[:-1], Showing.SHOWN)

    def keeps(self, positions: Floats) -> Bools:
        """Which positions the cut leaves in the picture."""
        if self.cut is None or self.in_3d:
            return self.showing(positions) != Showing.ABOVE
        return self.cut.in_plan(positions)

    def to_pixels(self, xy: ArrayLike) -> Floats:
        return (np.asarray(xy)[..., :2] - (self.x, self.y)) * self.stretch + (self.width / 2, self.height / 2)

    def to_level(self, pixels: ArrayLike) -> Floats:
        return (np.asarray(pixels) - (self.width / 2, self.height / 2)) / self.stretch + (self.x, self.y)

    def shows(self, pixels: Floats, margin: float = 0) -> Bools:
        x, y = pixels.T
        return (x > -margin) & (x < self.width + margin) & (y > -margin) & (y < self.height + margin)

    def visible_corners(self) -> Floats:
        return self.to_level([(0, 0), (self.width, self.height)])

    def panned(self, pixels: XY) -> Self:
        x, y = self.to_level((self.width / 2 - pixels[0], self.height / 2 - pixels[1])).tolist()
        return replace(self, x=x, y=y)

    def zoomed(self, factor: float, anchor: XY) -> Self:
        """The camera zoomed so that what is under the anchor pixel stays there."""
        zoomed = replace(self, scale=min(max(self.scale * factor, 1e-5), 2000.0))
        x, y = (self.to_level(anchor) - zoomed.to_level(anchor) + (self.x, self.y)).tolist()
        return replace(zoomed, x=x, y=y)

    def framing(self, box: Box, margin: float = 12, aside: float = 0) -> "Camera":
        """The camera moved to show all of a box, with `aside` more pixels free at the left."""
        xmin, ymin, xmax, ymax = box
        across = max(self.width - 2 * margin - aside, 1) / max(xmax - xmin, 1e-3)
        upward = max(self.height - 2 * margin, 1) / max(ymax - ymin, 1e-3)
        scale = min(across, upward, 2000.0)
        return replace(self, x=(xmin + xmax) / 2 - aside / 2 / scale, y=(ymin + ymax) / 2, scale=scale)
