"""Making and moving the polygons that designers draw."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import shapely

from ..arrays import Floats, headings, rows
from .level import XY, Obstacle, Platform, Shape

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
    """Stretched about its centre to this width and depth."""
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
