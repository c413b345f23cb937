"""An image that is painted on in level coordinates."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Bytes, Floats, lengths, rows
from ..kernels.raster import draw_lines, fill_polygons, stamp
from .camera import Camera
from .colours import Colour, in_light
from .cuts import Showing
from .orbit import slack_for

_NO_NEARNESS = np.empty((0, 2))


class Raster:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera = camera.dense()
        self.image: Bytes = np.empty((camera.height, camera.width, 4), np.uint8)
        self.depth: Floats = np.empty((0, 0), np.float32)  # If filled, it has the nearness of what each pixel shows.

    def _pixels(self, segments: Floats) -> Floats:
        return rows(self.camera.to_pixels(segments.reshape(-1, 3 if segments.ndim == 3 else 2)), 4)

    def themed(self, colour: Colour) -> Colour:
        return in_light(colour) if self.camera.light else colour

    def paint(self, colour: Colour, striped: bool = False) -> tuple[float, ...]:
        return (*self.themed(colour), striped, 0, 0, 0)

    def clear(self, colour: Colour) -> None:
        self.image.view(np.uint32).fill(np.array(self.themed(colour), np.uint8).view(np.uint32)[0])

    def lines(self, segments: Floats, colour: Colour, bold: bool = False, slack: float = 0.3) -> None:
        """Draw rows of (ax, ay, bx, by), or pairs of positions. Those are hidden by what is `slack` metres nearer."""
        paint, cut = np.array(self.themed(colour), np.float64), self.camera.cut
        if self.camera.in_3d and segments.ndim == 2:
            segments = self.camera.lifted(segments.reshape(-1, 2)).reshape(-1, 2, 3)
        if segments.ndim == 2 or cut is None or math.isinf(slack):
            pixels = self._pixels(segments)
            for shift in ((-0.4, -0.4), (0.4, 0.4), (-0.4, 0.4), (0.4, -0.4)) if bold else (None,):
                draw_lines(self.image, pixels + shift * 2 if shift else pixels, paint, self.depth, _NO_NEARNESS)
            return
        a, b = cut.showing(segments).T
        for wanted, strength in ((Showing.BELOW, self.camera.dimming), (Showing.SHOWN, 1.0)):
            ends = self.camera.to_view(segments[np.where(a == b, a, Showing.SHOWN) == wanted])
            nearness = rows(ends[..., 2] + slack + 2 / self.camera.scale, 2)
            draw_lines(self.image, rows(ends[..., :2], 4), paint * (1, 1, 1, strength), self.depth, nearness)

    def arrowheads(self, tips: Floats, tails: Floats, colour: Colour) -> None:
        """Draw arrowheads that point away from the tails."""
        back = (tails - tips) / (lengths(tails - tips)[:, None] * self.camera.scale)
        for way in (1, -1):
            self.lines(np.hstack([tips, tips + 5 * back + way * 3 * back[:, ::-1] * (1, -1)]), colour)

    def fill(self, polygons: Sequence[Floats], paints: list[tuple[float, ...]] | Floats) -> None:
        """Fill polygons, given as edges. A paint is (r, g, b, a, stripes, light, light by x, light by y)."""
        firsts = np.cumsum([0, *map(len, polygons)])
        edges = np.concatenate(polygons) if len(polygons) else np.empty((0, 4))
        fill_polygons(self.image, self._pixels(edges), firsts, rows(paints, 8))

    def stamp(self, xy: Floats, colour: Colour | Floats, shape: Floats) -> None:
        """Put a shape at each position that the cut leaves. In 3D it lies flat there, and solids hide it."""
        camera, nearness, tilt = self.camera, np.empty(0), 0.0
        paints = rows(self.themed(colour) if isinstance(colour, tuple) else colour, 4)
        if camera.cut is not None:
            xy = camera.lifted(xy)
            kept = np.flatnonzero(camera.keeps(xy))
            kept = kept[np.argsort(xy[kept, -1], kind="stable")]
            xy, paints = xy[kept], np.broadcast_to(paints, (len(xy), 4))[kept]
            paints[camera.showing(xy) == Showing.BELOW, 3] *= camera.dimming
        if camera.in_3d:
            nearness = camera.to_view(xy)[:, 2] + slack_for(len(shape) / camera.scale, camera)
            shape, tilt = _laid_flat(shape, camera), -camera.inverse[2, 1] / camera.inverse[2, 2]
        stamp(self.image, rows(camera.to_pixels(xy), 2), paints, shape, self.depth, nearness, float(tilt))


def _laid_flat(shape: Floats, camera: Camera) -> Floats:
    """A square of opacities as it looks on the floor."""
    size, back = math.ceil(len(shape) * math.sqrt(2)) + 1, np.linalg.inv(camera.matrix[:2, :2] / camera.scale)
    x, y = _offsets(3 * size)
    places = np.floor(np.stack([x, y], axis=-1) / 3 @ back.T + len(shape) / 2).clip(-1, len(shape)).astype(np.int64)
    return np.pad(shape, (0, 1))[places[..., 1], places[..., 0]].reshape(size, 3, size, 3).mean(axis=(1, 3))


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
