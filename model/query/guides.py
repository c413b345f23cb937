"""What a generator or a test shows on the canvas, in level coordinates."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, headings
from ..declare.errors import JsonPath


@dataclass(frozen=True)
class Stroke:
    xy: Floats


@dataclass(frozen=True)
class Handle:
    """Dragging it to a spot sets the number at `path` (inside the spec) to `read(spot)`."""

    path: JsonPath
    at: Floats
    read: Callable[[Floats], float]


@dataclass(frozen=True)
class Ray:
    """A line of sight that a test checked for a point."""

    eye: Floats
    target: Floats


@dataclass(frozen=True)
class Walk:
    """A path that a test measured, from here to the point."""

    start: Floats
    by_cost: bool = False


@dataclass(frozen=True)
class Areas:
    """The outlines of the areas with a tag, which only the level knows."""

    tag: str


Guide = Stroke | Handle | Areas
Evidence = Stroke | Ray | Walk


def arc(centre: Floats, radius: float, heading: float = 0.0, width: float = 360.0) -> Floats:
    return centre + radius * headings(heading + np.linspace(-width / 2, width / 2, 49))


def sector(centre: Floats, inner: float, outer: float, heading: float, width: float) -> list[Guide]:
    outside, inside = arc(centre, outer, heading, width), arc(centre, inner, heading, width)
    if width >= 360:
        return [Stroke(outside), Stroke(inside)]
    return [Stroke(np.concatenate([outside, inside[::-1], outside[:1]]))]


def rectangle(centre: Floats, half_x: float, half_y: float) -> Stroke:
    return Stroke(centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * (half_x, half_y))


def radius_handle(path: JsonPath, centre: Floats, radius: float, heading: float = 0.0) -> Handle:
    return Handle(path, centre + radius * headings(heading), lambda spot: math.dist(spot, centre))


def circle(path: JsonPath, centre: Floats, radius: float) -> list[Guide]:
    return [Stroke(arc(centre, radius)), radius_handle(path, centre, radius)]


def bearing(vector: Floats, heading: float = 0.0) -> float:
    """The angle from a heading to a vector, in -180 to 180."""
    return (math.degrees(math.atan2(vector[1], vector[0])) - heading + 180) % 360 - 180


def width_handle(path: JsonPath, centre: Floats, radius: float, heading: float, width: float) -> Handle:
    at = centre + radius * headings(heading + width / 2)
    return Handle(path, at, lambda spot: 2 * abs(bearing(spot - centre, heading)))
