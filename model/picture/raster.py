"""An image that is painted on in level coordinates."""

import functools

import numpy as np

from ..arrays import Bytes, Floats, lengths, rows
from ..kernels.raster import draw_lines, fill_polygons, stamp
from .camera import Camera
from .colours import Colour, in_light


class Raster:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera = camera.dense()
        self.image: Bytes = np.empty((camera.height, camera.width, 4), np.uint8)

    def _pixels(self, segments: Floats) -> Floats:
        return rows(self.camera.to_pixels(segments.reshape(-1, 2)), 4)

    def themed(self, colour: Colour) -> Colour:
        return in_light(colour) if self.camera.light else colour

    def paint(self, colour: Colour, striped: bool = False) -> tuple[float, ...]:
        return (*self.themed(colour), striped, 0, 0, 0)

    def clear(self, colour: Colour) -> None:
        self.image.view(np.uint32).fill(np.array(self.themed(colour), np.uint8).view(np.uint32)[0])

    def lines(self, segments: Floats, colour: Colour) -> None:
        draw_lines(self.image, self._pixels(segments), np.array(self.themed(colour), np.float64))

    def arrowheads(self, tips: Floats, tails: Floats, colour: Colour) -> None:
        """Draw arrowheads that point away from the tails."""
        back = (tails - tips) / (lengths(tails - tips)[:, None] * self.camera.scale)
        for way in (1, -1):
            self.lines(np.hstack([tips, tips + 5 * back + way * 3 * back[:, ::-1] * (1, -1)]), colour)

    def fill(self, polygons: list[Floats], paints: list[tuple[float, ...]] | Floats) -> None:
        """Fill polygons, given as edges. A paint is (r, g, b, a, stripes, light, light by x, light by y)."""
        firsts, edges = np.cumsum([0, *map(len, polygons)]), np.concatenate([np.empty((0, 4)), *polygons])
        fill_polygons(self.image, self._pixels(edges), firsts, rows(paints, 8))

    def stamp(self, xy: Floats, colour: Colour | Floats, shape: Floats) -> None:
        colour = self.themed(colour) if isinstance(colour, tuple) else colour
        stamp(self.image, rows(self.camera.to_pixels(xy), 2), rows(colour, 4), shape)


def _offsets(size: int) -> tuple[Floats, Floats]:
    y, x = np.indices((size, size)) - (size - 1) / 2
    return x, y


@functools.cache
def disc(size: int) -> Floats:
    size = max(size, 2)
    return np.clip(size / 2 + 0.3 - np.hypot(*_offsets(size)), 0, 1)


@functools.cache
def cross(size: int) -> Floats:
    x, y = _offsets(min(max(size, 3), 15))
    return np.clip(1.05 + len(x) / 30 - np.abs(np.abs(x) - np.abs(y)), 0, 1)
