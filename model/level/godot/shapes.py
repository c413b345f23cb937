"""The triangles of Godot's 3D collision shapes and meshes, in their own axes, turning left when seen from outside."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import shapely

from ...arrays import Floats, headings
from ...declare.errors import check_limit
from ..faces import TRIANGLE_LIMIT, triangles_of
from .classes import present_name
from .values import Resource, Unread

NOTHING = np.empty((0, 3, 3))
ROUND_SIDES = 16

_ENDLESS = 1000.0  # Ground without an end reaches this far.
_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
_TRIANGLES, _FLAT_VERTICES, _COMPRESSED, _POSITIONS_APART = 3, 1 << 25, 1 << 29, 1 << 35


def hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    try:
        found = ConvexHull(points)
    except (QhullError, ValueError):
        raise Unread("its shape has no volume") from None
    triangles = points[found.simplices]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_inward = (normals * found.equations[:, :3]).sum(axis=1) < 0
    triangles[is_inward] = triangles[is_inward, ::-1]
    return triangles


def box(size: Floats) -> Floats:
    return _unit_box() * np.abs(size)


@cache
def _unit_box() -> Floats:
    return hull(_CUBE)


def _rings(profile: Floats, sides: int) -> Floats:
    """Each row of (radius, y) as a ring round the y axis."""
    around = headings(np.arange(sides := int(np.clip(sides, 3, 64))) * 360 / sides)
    x, z = (profile[:, :1] * axis for axis in around.T)
    return np.stack([x, np.broadcast_to(profile[:, 1:], x.shape), z], axis=-1)


def cylinder(bottom: float, top: float, height: float, sides: int = ROUND_SIDES) -> Floats:
    return hull(_rings(np.array([[bottom, -height / 2], [top, height / 2]]), sides).reshape(-1, 3))


def capsule(radius: float, height: float) -> Floats:
    cap = headings(np.linspace(0, 90, 4)) * radius + (0, max(height / 2 - radius, 0))
    return hull(_rings(np.concatenate([cap, cap * (1, -1)]), ROUND_SIDES).reshape(-1, 3))


def _sheet(points: Floats) -> Floats:
    """The triangles between rows and columns of points."""
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def spun(outline: Floats, sides: int) -> Floats:
    """A closed outline of (radius, y), turned all the way round the y axis."""
    rings = _rings(outline if shapely.LinearRing(outline).is_ccw else outline[::-1], sides)
    return _sheet(np.pad(rings, ((0, 1), (0, 1), (0, 0)), mode="wrap"))


def torus(inner: float, outer: float, sides: int) -> Floats:
    return spun(headings(np.arange(8) * 45) * (outer - inner) / 2 + ((outer + inner) / 2, 0), sides)


def extruded(outline: Floats, back: float, front: float) -> Floats:
    """An outline of (x, y), filled between two depths along z."""
    if len(outline) < 3 or not (polygon := shapely.Polygon(outline)).is_valid:
        raise Unread("its polygon has no area, or crosses itself")
    check_limit(len(outline), 10_000, "corners of a polygon")
    ring = shapely.get_coordinates(shapely.orient_polygons(polygon))
    cap = triangles_of(np.array([polygon]))[0]
    sides = _sheet(np.stack([np.column_stack([ring, np.full(len(ring), z)]) for z in (front, back)]))
    return np.concatenate([cap + np.array([0, 0, front]), cap[:, ::-1] + np.array([0, 0, back]), sides])


def usual(one: Resource, present: float, old: float) -> float:
    """Many defaults changed with Godot 4."""
    return old if one.file.is_old else present


def radius_of(one: Resource, name: str = "radius") -> float:
    return one.number(name, usual(one, 0.5, 1))


def _size(one: Resource) -> Floats:
    if "extents" in one.properties:
        return 2 * one.numbers("extents", 1, 1, 1)
    return one.numbers("size", *[usual(one, 1, 2)] * 3)


def _capsule(one: Resource) -> Floats:
    if not one.file.is_old:
        return capsule(radius_of(one), one.number("height", 2))
    # It used to lie along z, and its height left out the caps.
    return np.roll(
        capsule(radius_of(one), one.number(one.called("height", "mid_height"), 1) + 2 * radius_of(one)), 1, axis=2
    )


def _concave(one: Resource) -> Floats:
    return one.points("data", 9).reshape(-1, 3, 3)[:, ::-1]


def _height_map(one: Resource) -> Floats:
    width, depth, heights = one.whole("map_width", 2), one.whole("map_depth", 2), one.points("map_data", 1)
    if min(width, depth) < 2 or len(heights) not in (0, width * depth):
        raise one.fault("map_data", f"it has {len(heights):,} heights, but is {width:,} × {depth:,}")
    check_limit(2 * (width - 1) * (depth - 1), TRIANGLE_LIMIT, "triangles")
    x, z = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(depth) - (depth - 1) / 2)
    return _sheet(np.stack([x, heights.reshape(x.shape) if len(heights) else 0 * x, z], axis=-1))


def _plane(one: Resource) -> Floats:
    is_quad = one.type == "QuadMesh"
    across, along = one.numbers("size", *[1 if is_quad else 2] * 2)
    x, z = np.meshgrid([-across / 2, across / 2], [-along / 2, along / 2])
    flat = _sheet(np.stack([x, 0 * x, z], axis=-1))
    facing = [flat[..., [1, 2, 0]], flat, flat[:, ::-1][..., [0, 2, 1]]][one.whole("orientation", 1 + is_quad) % 3]
    return facing + one.numbers("center_offset", 0, 0, 0)


def _boundary(one: Resource) -> Floats:
    *normal, height = one.numbers("plane", 0, 1, 0, 0)
    if np.abs(np.subtract(normal, (0, 1, 0))).max() > 1e-3:
        raise Unread("an endless plane is read only as level ground")
    x, z = np.meshgrid([-_ENDLESS, _ENDLESS], [-_ENDLESS, _ENDLESS])
    return _sheet(np.stack([x, np.full_like(x, height), z], axis=-1))


def _prism(one: Resource) -> Floats:
    corners = _CUBE.copy()
    corners[corners[:, 1] > 0, 0] = one.number("left_to_right", 0.5) - 0.5
    return hull(corners * _size(one))


def _array_mesh(one: Resource) -> Floats:
    if one.file.is_old or "surfaces/0" in one.properties:
        raise Unread("meshes that Godot 3 has built in are not read")
    return np.concatenate([NOTHING, *(_surface(one.within("_surfaces", each)) for each in one.items("_surfaces"))])


def _surface(one: Resource) -> Floats:
    data, count, flags = one.data("vertex_data"), one.whole("vertex_count"), one.whole("format")
    if one.whole("primitive") != _TRIANGLES or flags & _FLAT_VERTICES or count <= 0:
        return NOTHING
    kind, size = ("<u2", 8) if flags & _COMPRESSED else ("<f4", 12)
    # Before Godot 4.2, each position was followed by its normal.
    stride = size if flags & _POSITIONS_APART else len(data) // count
    if stride < size or stride * count > len(data):
        raise one.fault("vertex_data", f"it is too short for {count:,} vertices")
    vertices = one.points(
        "vertex_data", 3, np.ndarray((count, 3), kind, data, strides=(stride, np.dtype(kind).itemsize))
    )
    if flags & _COMPRESSED:
        corner, extent = one.numbers("aabb", *[0] * 6).reshape(2, 3)
        vertices = corner + vertices / 65535 * extent
    indices, width = one.data("index_data"), 2 if count <= 65536 else 4
    corners = np.frombuffer(indices, f"<u{width}", len(indices) // width) if indices else np.arange(count)
    check_limit(len(corners) // 3, TRIANGLE_LIMIT, "triangles")
    if corners.max(initial=0) >= count:
        raise one.fault("index_data", f"a triangle uses a vertex that is not among the {count:,}")
    return vertices[corners[: len(corners) // 3 * 3]].reshape(-1, 3, 3)[:, ::-1]


_MAKERS: dict[str, Callable[[Resource], Floats]] = {
    "BoxShape3D": lambda one: box(_size(one)),
    "SphereShape3D": lambda one: capsule(radius_of(one), 0),
    "CapsuleShape3D": _capsule,
    "CylinderShape3D": lambda one: cylinder(radius_of(one), radius_of(one), one.number("height", 2)),
    "ConvexPolygonShape3D": lambda one: hull(one.points("points", 3)),
    "ConcavePolygonShape3D": _concave,
    "HeightMapShape3D": _height_map,
    "WorldBoundaryShape3D": _boundary,
    "PlaneShape": _boundary,
    "ArrayMesh": _array_mesh,
    "BoxMesh": lambda one: box(_size(one)),
    "SphereMesh": lambda one: (
        capsule(1, 0) * (radius_of(one), one.number("height", usual(one, 1, 2)) / 2, radius_of(one))
    ),
    "CapsuleMesh": _capsule,
    "CylinderMesh": lambda one: cylinder(
        radius_of(one, "bottom_radius"), radius_of(one, "top_radius"), one.number("height", 2)
    ),
    "PlaneMesh": _plane,
    "QuadMesh": _plane,
    "PrismMesh": _prism,
    "TorusMesh": lambda one: torus(one.number("inner_radius", 0.5), one.number("outer_radius", 1), ROUND_SIDES),
}


def triangles_in(one: Resource) -> Floats:
    if present_name(one.type) not in _MAKERS:
        raise Unread(f"a {one.type} is not read")
    return _MAKERS[present_name(one.type)](one)
