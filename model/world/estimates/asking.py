"""The basic questions about many points, asked a piece at a time."""

from dataclasses import dataclass

import numpy as np

from ...arrays import EPSILON, Bools, Floats, Ints
from ...declare.errors import check_limit
from ...steps import Pieces, Steps
from ..contract import POINT_LIMIT, Landing, World

# Among floors, lattices and fans are laid at heights this far apart, which is less than a storey.
LAYER = 2.0


@dataclass(frozen=True)
class Asker:
    world: World
    pieces: Pieces

    def project(self, points: Floats, max_distance: float) -> Steps[Landing]:
        parts = yield from self.pieces("project", len(points), lambda at: self.world.project(points[at], max_distance))
        return Landing(*map(np.concatenate, zip(*parts, strict=True))) if parts else Landing(points, np.empty(0, int))

    def path_lengths(self, start: Floats, points: Floats) -> Steps[Floats]:
        parts = yield from self.pieces(
            "path_lengths", len(points), lambda at: self.world.path_lengths(start, points[at])
        )
        return np.concatenate([np.empty(0), *parts])

    def sees(self, eyes: Floats, targets: Floats) -> Steps[Bools]:
        parts = yield from self.pieces(("sees", len(eyes)), len(targets), lambda at: self.world.sees(eyes, targets[at]))
        return np.hstack([np.empty((len(eyes), 0), np.bool_), *parts])


def lattice_around(centre: Floats, radius: float, spacing: float) -> tuple[Floats, Bools]:
    """The points of a square lattice that lie in a disc, row by row, and which they are of the square around it."""
    half = (radius + EPSILON) // spacing
    check_limit((2 * min(half, 1e100) + 1) ** 2, POINT_LIMIT, "points")
    y, x = np.meshgrid(*[np.arange(-half, half + 1) * spacing] * 2, indexing="ij")
    inside = np.hypot(x, y) <= radius + EPSILON
    return centre + np.column_stack([x[inside], y[inside], np.zeros(inside.sum())]), inside


def by_floor(points: Floats, world: World) -> list[Ints]:
    """The places of the points in each band of heights; all together in a world with one floor."""
    bands = np.floor(points[:, 2] / LAYER + 0.25) if world.axes == 3 else np.zeros(len(points))
    return [np.flatnonzero(bands == band) for band in np.unique(bands)]
