"""Blocked cells merged into few polygons."""

import numpy as np
import shapely

from ..arrays import Bools
from ..world.level import Obstacle
from ..world.shapes import corners, rings_of


def merged_walls(blocked: Bools) -> list[Obstacle]:
    """An obstacle for each connected patch. The cell at [row, column] is the unit square from (column, row)."""
    changes = np.diff(blocked.astype(np.int8), axis=1, prepend=0, append=0)
    (row, start), (_, end) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    patches = shapely.get_parts(shapely.union_all(shapely.box(start, row, end, row + 1)))
    walls = []
    for number, patch in enumerate(sorted(shapely.normalize(patches), key=lambda one: one.bounds[1::-1]), 1):
        polygon, *holes = (corners(_without_straight_corners(ring)) for ring in rings_of(patch))
        walls.append(Obstacle.parse({"id": f"wall_{number}", "polygon": polygon, "holes": holes}))
    return walls


def _without_straight_corners(ring: np.ndarray) -> np.ndarray:
    return ring[(np.roll(ring, 1, axis=0) != np.roll(ring, -1, axis=0)).all(axis=1)]
