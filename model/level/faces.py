"""The faces of a navigation mesh, seen from above."""

import contextlib
from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely
import shapely.errors
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Ints, crosses, rows

Shapes = NDArray[np.object_]

TRIANGLE_LIMIT = 4_000_000

# Rounded coordinates make neighbours overlap by about this share of their area.
_SLIVERS = 1e-5


def face_outlines(vertices: ArrayLike, faces: Sequence[Sequence[int]]) -> Shapes:
    """A polygon for each face, with heights."""
    if not len(faces):
        return np.empty(0, object)
    corners = rows(vertices, 3)[np.fromiter(chain.from_iterable(faces), np.int64)]
    owners = np.repeat(np.arange(len(faces)), list(map(len, faces)))
    return np.asarray(shapely.polygons(shapely.linearrings(corners, indices=owners)))


def overlap_of(outlines: Shapes) -> float:
    """How much more area the faces have than they cover in plan."""
    summed = float(shapely.area(outlines).sum())
    with contextlib.suppress(shapely.errors.GEOSException):
        # Dropping the sides that faces share is far quicker than a union, and proves the usual case.
        joined = shapely.coverage_union_all(shapely.force_2d(outlines))
        if shapely.is_valid(joined) and abs(summed - joined.area) <= _SLIVERS * summed:
            return 0.0
    overlap = summed - shapely.union_all(outlines).area
    return overlap if overlap > _SLIVERS * summed else 0.0


def triangles_of(polygons: Shapes) -> tuple[Floats, Ints]:
    """The corners of triangles that fill the polygons, turning left, and the polygon that each came from."""
    parts, owners = shapely.get_parts(shapely.constrained_delaunay_triangles(polygons), return_index=True)
    corners = np.nan_to_num(shapely.get_coordinates(parts, include_z=True)).reshape(-1, 4, 3)[:, :3]
    turns = crosses(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners[turns < 0] = corners[turns < 0, ::-1]
    return corners[turns != 0], owners[turns != 0]


def planes_through(triangles: Floats) -> Floats:
    """For each triangle: x, y and z of a corner, and the slopes in x and y."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.hstack([triangles[:, 0], -normals[:, :2] / normals[:, 2:]])


def heights_on(planes: Floats, xy: Floats) -> Floats:
    return planes[..., 2] + ((xy - planes[..., :2]) * planes[..., 3:]).sum(axis=-1)


def sides_of(triangles: Floats) -> Floats:
    """Three edges (ax, ay, bx, by) for each triangle."""
    return np.concatenate([triangles[..., :2], np.roll(triangles[..., :2], -1, axis=1)], axis=2)


def transformed(triangles: Floats, matrices: Floats) -> Floats:
    """A copy of the triangles for each of some 4 by 4 matrices."""
    copies = triangles.reshape(-1, 3) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    copies, mirrored = copies.reshape(len(matrices), len(triangles), 3, 3), np.linalg.det(matrices[:, :3, :3]) < 0
    copies[mirrored] = copies[mirrored, :, ::-1]  # A mirror turns the winding.
    return copies.reshape(-1, 3, 3)
