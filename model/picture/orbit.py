"""The camera of the 3D view. It has no perspective, so a metre is as long at the back as at the front."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..level import shapes
from ..world.units import XY, Box
from .camera import Camera

LEAST_PITCH = 8.0


@dataclass(frozen=True)
class OrbitCamera(Camera):
    """It looks at (x, y, z). With no yaw and a pitch of 90 degrees, it shows what the plan shows."""

    z: float = 0.0
    yaw: float = 30.0
    pitch: float = 40.0  # This is how far it looks down.

    in_3d = True

    @cached_property
    def matrix(self) -> Floats:
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        mirror, up = (1, 1 if self.y_up else -1, 1), np.array([0, 0, 1])
        right, ahead = np.array([(math.cos(yaw), math.sin(yaw), 0), (-math.sin(yaw), math.cos(yaw), 0)]) * mirror
        down, back = -ahead * math.sin(pitch) - up * math.cos(pitch), up * math.sin(pitch) - ahead * math.cos(pitch)
        turn = np.array([right * self.scale, down * self.scale, back])
        return np.column_stack([turn, (self.width / 2, self.height / 2, 0) - turn @ (self.x, self.y, self.z)])

    def to_pixels(self, xy: ArrayLike) -> Floats:
        """A spot without a z lies on the floor that is shown."""
        spots = np.asarray(xy, np.float64)
        return self.to_view(self.lifted(spots.reshape(-1, spots.shape[-1])))[:, :2].reshape(*spots.shape[:-1], 2)

    def lifted(self, spots: Floats) -> Floats:
        if spots.shape[1] == 3:
            return spots
        z = self.cut.under(np.nan_to_num(spots))[:, 2] if self.cut else np.full(len(spots), self.z)
        return np.column_stack([spots, z])

    def to_level(self, pixels: ArrayLike) -> Floats:
        """The spots under the pixels, at the height that the camera looks at."""
        away = np.asarray(pixels) - (self.width / 2, self.height / 2)
        return away @ np.linalg.inv(self.matrix[:2, :2]).T + (self.x, self.y)

    def at_height(self, z: float) -> "OrbitCamera":
        """The same view, from a camera that looks at this height."""
        x, y, z = ((self.x, self.y, self.z) + (back := self.matrix[2, :3]) * (z - self.z) / back[2]).tolist()
        return replace(self, x=x, y=y, z=z)

    def orbited(self, pixels: XY) -> "OrbitCamera":
        """The camera after a drag, which takes the near side of the level with it."""
        pitch = min(max(self.pitch + 0.35 * pixels[1], LEAST_PITCH), 90.0)
        return replace(self, yaw=(self.yaw - 0.45 * pixels[0]) % 360, pitch=pitch)

    def framing(self, box: Box | None, margin: float = 20, aside: float = 0) -> "OrbitCamera":
        """The camera moved to show a box on the floor that is shown, or else all that the cut leaves."""
        if self.cut is None:
            return self
        from .scenery import extent_of  # The scenery imports numba, which is slow.

        positions = extent_of(self.cut) if box is None else self.lifted(shapes.box(box[:2], box[2:]))
        x, y, z = ((positions.min(axis=0) + positions.max(axis=0)) / 2).tolist()
        camera = replace(self, x=x, y=y, z=z, scale=1.0)
        room = np.maximum((self.width - 2 * margin - aside, self.height - 2 * margin), 1)
        scale = (room / np.maximum(np.ptp(camera.to_pixels(positions), axis=0), 1e-3)).min()
        camera = replace(camera, scale=min(float(scale), 2000.0))
        pixels = camera.to_pixels(positions)
        middle = (pixels.min(axis=0) + pixels.max(axis=0)) / 2
        return camera.panned(tuple(((self.width + aside) / 2, self.height / 2) - middle))


def slack_for(size: float, camera: Camera) -> float:
    """How far behind a surface a mark of this size still shows, so that a slope does not swallow half of it."""
    return (min(0.5 * size, 0.6) + 0.05) / float(camera.matrix[2, 2]) + 2 / camera.scale
