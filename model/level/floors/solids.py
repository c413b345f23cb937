"""Triangles that rays are cast against, with Embree."""

import functools
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, lengths
from ..faces import heights_on, triangles_of
from ..prisms import Prisms

# A ray stops this many metres short at each end, so that one which starts or ends on a face is not blocked by it.
_SHORT = 1e-4


class Solids:
    """Named groups of triangles. Each blocks rays from both sides."""

    def __init__(self, groups: Sequence[tuple[str, Floats]] = ()) -> None:
        self.groups = groups
        self.triangles = np.concatenate([np.empty((0, 3, 3)), *(triangles for _, triangles in groups)])
        self._ends = np.cumsum([len(triangles) for _, triangles in groups])
        self._scene: Any = None
        if len(self.triangles):
            # Embree works in single precision, which is finest near the origin.
            self._origin = np.median(self.triangles[:: len(self.triangles) // 1000 + 1, 0], axis=0).round()
            self._scene = import_module("embreex.rtcore_scene").EmbreeScene(_device(), robust=True)
            corners = (self.triangles - self._origin).astype(np.float32)
            import_module("embreex.mesh_construction").TriangleMesh(self._scene, corners)
            self.are_clear(self.triangles[0], self.triangles[0] + 1)  # The first ray builds it, and must come alone.

    def name_of(self, triangle: int) -> str:
        return self.groups[int(np.searchsorted(self._ends, triangle, side="right"))][0]

    def are_clear(self, starts: Floats, ends: Floats) -> Bools:
        """Whether each line meets no triangle. One start may stand for all."""
        if self._scene is None or not len(ends):
            return np.ones(len(ends), np.bool_)
        origins, directions, reaches = self._rays(starts, ends)
        return self._scene.run(origins, directions, dists=reaches, query="OCCLUDED") < 0

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """The first triangle on each line, or -1, and how far it is from the start."""
        if self._scene is None or not len(ends):
            return np.full(len(ends), -1), lengths(ends - starts)
        origins, directions, reaches = self._rays(starts, ends)
        hits = self._scene.run(origins, directions, dists=reaches, output=1)
        return hits["primID"].astype(np.int64), hits["tfar"] + _SHORT

    def _rays(self, starts: Floats, ends: Floats) -> tuple[Floats, Floats, Floats]:
        sizes = lengths(along := ends - starts)
        along[sizes == 0, 2] = _SHORT
        along /= np.maximum(sizes, _SHORT)[:, None]
        origins, reaches = (starts - self._origin) + _SHORT * along, np.maximum(sizes - 2 * _SHORT, 0)
        return origins.astype(np.float32), along.astype(np.float32), reaches.astype(np.float32)


@functools.cache
def _device() -> Any:
    """Making one takes longer than building a small scene."""
    return import_module("embreex.rtcore").EmbreeDevice()


def normals_of(triangles: Floats) -> Floats:
    """Each is as long as twice its triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def extruded(prisms: Prisms, place: int, base: float) -> Floats:
    """The triangles of one prism's top, bottom and sides, facing outward."""
    edges, caps = prisms.polygons[place], triangles_of(np.array([prisms.outline(place)], object))[0][..., :2]

    def high(xy: Floats) -> Floats:
        return np.concatenate([xy, heights_on(prisms.planes[place], xy)[..., None]], axis=-1)

    def low(xy: Floats) -> Floats:
        return np.minimum(high(xy), (np.inf, np.inf, base))

    a, b = edges[:, :2], edges[:, 2:]
    sides = [np.stack(corners, axis=1) for corners in ((low(a), low(b), high(b)), (low(a), high(b), high(a)))]
    return np.concatenate([high(caps), low(caps)[:, ::-1], *sides])
