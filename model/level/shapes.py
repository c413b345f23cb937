"""Making and moving the polygons that designers draw."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import shapely

from ..arrays import Floats, cosines, headings, rows
from ..world.units import XY
from .faces import Shapes
from .level import Obstacle, Platform, Shape

S = TypeVar("S", bound=Shape)


def corners(xy: Floats) -> list[list[float]]:
    """Corners as they are stored, without the digits that arithmetic leaves behind."""
    return (np.round(xy, 10) + 0.0).tolist()


def transformed(shape: S, move: Callable[[Floats], Floats]) -> S:
    fields: dict[str, Any] = {"polygon": corners(move(rows(shape.polygon, 2)))}
    if isinstance(shape, Obstacle):
        fields["holes"] = [corners(move(rows(hole, 2))) for hole in shape.holes]
    if isinstance(shape, Platform) and shape.ramp is not None:
        ends = rows([shape.ramp.from_, shape.ramp.to], 3)
        ends[:, :2] = move(ends[:, :2])
        fields["ramp"] = dict(zip(("from", "to"), corners(ends), strict=True))
    return shape.changed(**fields)


def moved(shape: S, offset: XY) -> S:
    return transformed(shape, lambda xy: xy + offset)


def rotated(shape: S, degrees: float) -> S:
    cos, sin = headings(degrees)
    pivot = centre(shape)
    return transformed(shape, lambda xy: np.round((xy - pivot) @ [[cos, sin], [-sin, cos]] + pivot, 4))


def resized(shape: S, size: XY) -> S:
    """The shape stretched about its centre to this width and depth."""
    pivot, factor = centre(shape), np.divide(size, extent(shape))
    return transformed(shape, lambda xy: np.round((xy - pivot) * factor + pivot, 4))


def centre(shape: Shape) -> Floats:
    return shapely.get_coordinates(shapely.Polygon(shape.polygon).centroid)[0]


def extent(shape: Shape) -> Floats:
    return np.ptp(rows(shape.polygon, 2), axis=0)


def box(first: XY, second: XY) -> Floats:
    (left, right), (low, high) = sorted((first[0], second[0])), sorted((first[1], second[1]))
    return np.array([(left, low), (right, low), (right, high), (left, high)])


def disc(middle: XY, rim: XY) -> Floats:
    return np.round(middle + math.dist(middle, rim) * headings(np.arange(16) * 22.5), 3)


def strip(line: Sequence[XY], width: float) -> list[Floats]:
    """The rings of a band along a line, such as a wall: the outer one, then any that it encloses."""
    band = shapely.buffer(shapely.LineString(line), width / 2, cap_style="flat", join_style="mitre")
    largest = max(shapely.get_parts(band), key=lambda part: part.area)
    return [np.round(ring, 3) for ring in rings_of(largest)]


def rings_of(polygon: shapely.Geometry) -> list[Floats]:
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]


def encloses(shape: Shape, ring: Floats) -> bool:
    return shape.outline().contains_properly(shapely.Polygon(ring))


def with_ring(shape: S, index: int, ring: Floats | None) -> S:
    """The shape with its outer ring (0) or a hole replaced; a hole may be dropped."""
    rings = [*shape.rings[:index], *([] if ring is None else [corners(ring)]), *shape.rings[index + 1 :]]
    return shape.changed(polygon=rings[0], **({"holes": rings[1:]} if isinstance(shape, Obstacle) else {}))


def with_corner(ring: Floats, corner: int, xy: XY, keep_square: bool) -> Floats:
    """The ring with one corner moved. If asked, a rectangle stays one."""
    moved_ring, sides = ring.copy(), np.roll(ring, -1, axis=0) - ring
    moved_ring[corner] = xy
    if keep_square and len(ring) == 4 and np.abs(cosines(sides, np.roll(sides, 1, axis=0))).max() < 0.01:
        fixed = ring[corner - 2]
        for neighbour in (corner - 1, corner - 3):
            side = ring[neighbour] - fixed
            moved_ring[neighbour] = np.round(fixed + side * ((xy - fixed) @ side) / (side @ side), 4)
    return moved_ring


def box_is_near(shape: Shape, spot: Floats, reach: float) -> bool:
    """Whether a spot is within reach of the shape's bounding box: a quick test before an exact one."""
    (x, y), (xs, ys) = spot.tolist(), zip(*shape.polygon, strict=True)
    return min(xs) - reach <= x <= max(xs) + reach and min(ys) - reach <= y <= max(ys) + reach


def lines_of(segments: Floats) -> Shapes:
    return np.asarray(shapely.linestrings(segments.reshape(-1, 2, 2)))


def dots_of(xy: Floats) -> Shapes:
    return np.asarray(shapely.points(xy))
