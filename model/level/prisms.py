"""Polygons with planes for tops: the one form that ground, solids and areas all take."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from ..arrays import Bools, Floats, Ints, rows
from ..kernels.outlines import Outlines, highest_cover, index_outlines, nearest_edges
from .level import Platform, Ramp
from .shapes import rings_of

Plane = tuple[float, float, float, float, float]  # A plane is x, y, z, its slope in x and its slope in y.
Joined = tuple[Floats, Ints]  # These are some polygons' edges, end to end, and how many each has.


@dataclass(frozen=True, eq=False)
class Prisms:
    names: Sequence[str]
    polygons: Sequence[Floats]
    planes: Floats
    joined: Joined | None = None  # A caller that has the joined edges saves joining them again.

    @classmethod
    def flat(
        cls, names: Sequence[str], polygons: Sequence[Floats], tops: ArrayLike = 0.0, joined: Joined | None = None
    ) -> "Prisms":
        planes = np.zeros((len(polygons), 5))
        planes[:, 2] = tops
        return cls(names, polygons, planes, joined)

    @classmethod
    def of_lines(cls, lines: Floats) -> "Prisms":
        """Loose segments, which may have no length, to search with `nearest`."""
        lines = rows(lines, 4)
        polygons = cast(Sequence[Floats], lines[:, None])  # A list of thousands of arrays is slow to make.
        return cls.flat([""] * len(lines), polygons, joined=(lines, np.ones(len(lines), np.int64)))

    def __add__(self, other: "Prisms") -> "Prisms":
        planes = np.concatenate([self.planes, other.planes])
        return Prisms([*self.names, *other.names], [*self.polygons, *other.polygons], planes)

    @cached_property
    def outlines(self) -> Outlines:
        if self.joined is not None:
            return index_outlines(*self.joined)
        sides = np.fromiter(map(len, self.polygons), np.int64)
        return index_outlines(np.concatenate([np.empty((0, 4)), *self.polygons]), sides)

    @cached_property
    def walls(self) -> Floats:
        """Each edge with the height of the top at its two ends, and the top's slope."""
        edges, (x, y, z, by_x, by_y) = self.outlines.edges, self.planes.take(self.outlines.owners, axis=0).T
        walls = np.empty((len(edges), 7))
        walls[:, :4], walls[:, 4], walls[:, 5], walls[:, 6] = edges, z, z, 0.0
        if self.planes[:, 3:].any():
            for end in (0, 1):
                walls[:, 4 + end] += (edges[:, 2 * end] - x) * by_x + (edges[:, 2 * end + 1] - y) * by_y
            walls[:, 6] = np.hypot(by_x, by_y)
        return walls

    def outline(self, place: int) -> BaseGeometry:
        return shapely.build_area(shapely.MultiLineString(self.polygons[place].reshape(-1, 2, 2).tolist()))

    def highest(self, xy: Floats, with_edges: bool = True) -> tuple[Floats, Ints]:
        """The top and the owner of the highest polygon over each point. A z is passed over, which spares a copy."""
        return highest_cover(self.outlines, self.planes, rows(xy, xy.shape[-1]), with_edges)

    def top(self, xy: Floats, otherwise: float) -> Floats:
        if not len(self.planes):
            return np.full(len(xy), otherwise)
        heights, owners = self.highest(xy)
        np.putmask(heights, owners < 0, otherwise)
        return heights

    def cover(self, xy: Floats) -> Bools:
        return self.highest(xy)[1] >= 0

    def nearest(self, xy: Floats, reach: float, barriers: "Barriers | None" = None) -> tuple[Ints, Floats]:
        """The nearest edge within reach (-1 for none) that is not across a barrier, and the spot on it."""
        walls, may_cross = barriers or Barriers(self, np.ones(len(xy), np.bool_))
        return nearest_edges(self.outlines, rows(xy, 2), float(reach), walls.outlines, may_cross)


class Barriers(NamedTuple):
    """What some points may not be moved across."""

    walls: Prisms
    may_cross: Bools  # These points are exempt.


def ring_edges(rings: Iterable[ArrayLike]) -> Floats:
    """The edges of an outer ring and its holes, wound so that the inside is on the left."""
    parts = []
    for ring in rings:
        corners = rows(ring, 2)
        edges = np.concatenate([corners, np.concatenate([corners[1:], corners[:1]])], axis=1)
        ax, ay, bx, by = (edges.reshape(-1, 2) - corners[0]).reshape(-1, 4).T
        if (ax @ by > ay @ bx) == bool(parts):
            edges = edges[::-1, [2, 3, 0, 1]]
        parts.append(edges[(edges[:, :2] != edges[:, 2:]).any(axis=1)])
    return np.concatenate(parts)


def edges_of(geometry: shapely.Geometry) -> list[Floats]:
    """The edges of each polygon in a shapely geometry."""
    return [
        ring_edges(rings_of(part))
        for part in shapely.get_parts(geometry)
        if isinstance(part, shapely.Polygon) and part.area > 0
    ]


def platform_prisms(platforms: Iterable[Platform]) -> Prisms:
    names: list[str] = []
    polygons: list[Floats] = []
    planes: list[Plane] = []
    for platform in platforms:
        if platform.ramp is None:
            pieces = [(ring_edges(platform.rings), (0.0, 0.0, platform.elevation or 0.0, 0.0, 0.0))]
        else:
            pieces = _ramp_pieces(platform.outline(), platform.ramp)
        for edges, plane in pieces:
            names.append(platform.id)
            polygons.append(edges)
            planes.append(plane)
    return Prisms(names, polygons, rows(planes, 5))


def _ramp_pieces(outline: shapely.Polygon, ramp: Ramp) -> list[tuple[Floats, Plane]]:
    """A ramp cut into its level start, its slope and its level end."""
    (x, y, z), end = ramp.from_, ramp.to
    start, run = np.array([x, y]), np.subtract(end[:2], (x, y))
    slope = run * (end[2] - z) / (run @ run)
    far = 2 + float(np.abs(shapely.get_coordinates(outline) - start).sum(axis=1).max() / np.hypot(*run))
    side = np.array([-run[1], run[0]]) * far
    stretches: list[tuple[float, float, Plane]] = [
        (-far, 0, (x, y, z, 0, 0)),
        (0, 1, (x, y, z, slope[0], slope[1])),
        (1, far, (x, y, end[2], 0, 0)),
    ]
    pieces = []
    for first, last, plane in stretches:
        near_end, far_end = start + first * run, start + last * run
        strip = shapely.Polygon([near_end - side, far_end - side, far_end + side, near_end + side])
        pieces += [(edges, plane) for edges in edges_of(outline.intersection(strip))]
    return pieces
