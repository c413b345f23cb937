"""The mapping between metres in the level and pixels in a picture."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..world.units import XY, Box
from .cuts import Cut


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

    def dense(self) -> "Camera":
        """The same view in the screen's own pixels."""
        width, height = round(self.width * self.density), round(self.height * self.density)
        return replace(self, scale=self.scale * self.density, width=width, height=height, density=1.0)

    @property
    def stretch(self) -> Floats:
        return np.array([self.scale, -self.scale if self.y_up else self.scale])

    def to_pixels(self, xy: ArrayLike) -> Floats:
        return (np.asarray(xy)[..., :2] - (self.x, self.y)) * self.stretch + (self.width / 2, self.height / 2)

    def to_level(self, pixels: ArrayLike) -> Floats:
        return (np.asarray(pixels) - (self.width / 2, self.height / 2)) / self.stretch + (self.x, self.y)

    def shows(self, pixels: Floats, margin: float = 0) -> Bools:
        x, y = pixels.T
        return (x > -margin) & (x < self.width + margin) & (y > -margin) & (y < self.height + margin)

    def visible_corners(self) -> Floats:
        return self.to_level([(0, 0), (self.width, self.height)])

    def panned(self, pixels: XY) -> "Camera":
        x, y = np.subtract((self.x, self.y), pixels / self.stretch).tolist()
        return replace(self, x=x, y=y)

    def zoomed(self, factor: float, anchor: XY) -> "Camera":
        """The camera zoomed so that what is under the anchor pixel stays there."""
        zoomed = replace(self, scale=min(max(self.scale * factor, 1e-5), 2000.0))
        return zoomed.panned(tuple(anchor - zoomed.to_pixels(self.to_level(anchor))))

    def framing(self, box: Box, margin: float = 12, aside: float = 0) -> "Camera":
        """The camera moved to show all of a box, with `aside` more pixels free at the left."""
        xmin, ymin, xmax, ymax = box
        across = max(self.width - 2 * margin - aside, 1) / max(xmax - xmin, 1e-3)
        upward = max(self.height - 2 * margin, 1) / max(ymax - ymin, 1e-3)
        scale = min(across, upward, 2000.0)
        return replace(self, x=(xmin + xmax) / 2 - aside / 2 / scale, y=(ymin + ymax) / 2, scale=scale)
