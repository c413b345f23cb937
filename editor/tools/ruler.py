"""Measuring on the canvas."""

import math
from collections.abc import Iterator

import numpy as np

from ...model.arrays import Floats
from ...model.declare.words import amount
from ...model.picture.camera import Camera
from ...model.picture.colours import ACCENT, INK, VOID
from ...model.picture.marks import Dot, Mark, label, line
from ...model.query.guides import bearing
from ...model.world.units import Position
from ...widgets.inputs import Pointer
from .base import Tool


class RulerTool(Tool):
    title, key, hint = "Ruler", "U", "Drag to measure. On letting go it also gives the walk."

    _ends: tuple[Position, Position] | None = None
    _walk: tuple[float, Floats] | None = None

    def press(self, event: Pointer) -> None:
        self._ends, self._walk = (self.position(event), self.position(event)), None

    def drag(self, event: Pointer) -> None:
        self._ends = self._ends and (self._ends[0], self.position(event))

    def release(self, event: Pointer) -> None:
        if self._ends is not None and (evaluation := self.session.results.evaluation) is not None:
            start, end = np.array(self._ends[0]), np.array(self._ends[1:])
            self._walk = (evaluation.world.path_lengths(start, end).item(), evaluation.world.path(start, end))

    def cancel(self) -> bool:
        was_shown, self._ends, self._walk = self._ends is not None, None, None
        return was_shown

    def marks(self, camera: Camera) -> Iterator[Mark]:
        if self._ends is None or self._ends[0] == self._ends[1]:
            return
        (start, end), pixels = self._ends, camera.to_pixels([one[:2] for one in self._ends])
        words = f"{amount(math.dist(start, end), 'm', 3)} at {bearing(np.subtract(end[:2], start[:2])):.0f}°"
        if len(start) == 3 and (climb := end[2] - start[2]):
            words += f", {amount(abs(climb), 'm', 3)} {'up' if climb > 0 else 'down'}"
        if self._walk is not None:
            words += f"; walk {amount(self._walk[0], 'm', 3)}" if len(self._walk[1]) else "; no walk"
            yield line(camera.to_pixels(self._walk[1][:, :2]), ACCENT, 2)
        yield line(pixels, VOID, 4)
        yield line(pixels, INK, 2)
        yield from (Dot((x, y), 4, INK, VOID) for x, y in pixels.tolist())
        yield from label((pixels[1] + (0, -18)).tolist(), words)
