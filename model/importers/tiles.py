"""Blocked cells and shapes merged into few polygons."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..declare.errors import check_limit
from ..level.level import Obstacle
from ..world.units import COORDINATE_LIMIT

Polygons = NDArray[np.object_]

# This counts all collision shapes that do not simply fill their cell.
CORNER_LIMIT = 1_000_000

# Corners are rounded to this, which also closes the cracks that arithmetic leaves between neighbours.
_DECIMALS = 6
PRECISION = 10.0**-_DECIMALS


def patches(blocked: Bools) -> Polygons:
    """The valid polygons that the cells make, with no corner on a straight side.

    The cell at [row, column] is the unit square from (column, row).
    """
    padded = np.pad(blocked, 1).astype(np.int8)
    across, down = _borders(padded), _borders(padded.T)[..., ::-1]
    sides = np.asarray(shapely.linestrings(np.concatenate([across, down]).astype(float)))
    faces = shapely.get_parts(shapely.polygonize(sides))
    # A normal polygon starts at its lowest x, then y, so the cell at that corner is inside it.
    faces = shapely.normalize(faces)
    column, row = shapely.get_coordinates(shapely.get_point(shapely.get_exterior_ring(faces), 0)).astype(int).T
    return faces[blocked[row, column]]


def _borders(padded: np.ndarray) -> Ints:
    """The straight runs between rows that have blocked cells on one side, as pairs of (column, row)."""
    side = np.diff(padded, axis=0)
    turns = side[:, 1:] != side[:, :-1]
    (row, start), (_, end) = np.nonzero(turns & (side[:, 1:] != 0)), np.nonzero(turns & (side[:, :-1] != 0))
    return np.stack([start, row, end, row], axis=1).reshape(-1, 2, 2)


def polygons_in(shapes: Sequence[shapely.Geometry] | Polygons) -> Polygons:
    parts = shapely.get_parts(shapely.get_parts(np.asarray(shapes, dtype=object)))
    return parts[shapely.area(parts) > 0]


def merged(groups: Sequence[Sequence[shapely.Geometry] | Polygons]) -> Polygons:
    """The union of valid shapes, as separate polygons."""
    parts = np.concatenate([polygons_in(group) for group in [[], *groups]])
    check_reach(shapely.get_coordinates(parts))
    parts = _rounded(parts)
    first, second = shapely.STRtree(parts).query(parts, "intersects")
    touching = np.isin(np.arange(len(parts)), first[first != second])
    joined = polygons_in([shapely.disjoint_subset_union_all(parts[touching])])
    return np.concatenate([parts[~touching], _rounded(straightened(joined))])


def straightened(polygons: Polygons) -> Polygons:
    """The polygons without corners on straight sides. Shapely's `simplify` overflows the stack on a long zigzag."""
    if not len(polygons):
        return polygons
    _, xy, (ring_ends, polygon_ends) = shapely.to_ragged_array(shapely.remove_repeated_points(polygons))
    firsts, lasts = ring_ends[:-1], ring_ends[1:] - 1  # Each ring's last corner repeats its first.
    ahead = np.roll(xy, -1, axis=0) - xy
    behind = np.roll(ahead, 1, axis=0)
    behind[firsts] = ahead[lasts - 1]
    keep = behind[:, 0] * ahead[:, 1] != behind[:, 1] * ahead[:, 0]
    keep[lasts] = False
    keep |= np.repeat(np.add.reduceat(keep, firsts, dtype=int) < 3, np.diff(ring_ends))
    ring = np.repeat(np.arange(len(firsts)), np.diff(ring_ends))
    polygon = np.repeat(np.arange(len(polygons)), np.diff(polygon_ends))
    rings = np.asarray(shapely.linearrings(xy[keep], indices=ring[keep]))
    return np.asarray(shapely.polygons(rings, indices=polygon))


def _rounded(polygons: Polygons) -> Polygons:
    """The polygons rounded. Rounding that keeps one valid is slow, so it is used only where plain rounding fails."""
    rounded = shapely.transform(polygons, lambda xy: np.round(xy, _DECIMALS))
    spoilt = ~shapely.is_valid(rounded)
    mended = shapely.make_valid(polygons[spoilt], method="structure", keep_collapsed=False)
    rounded[spoilt] = shapely.set_precision(shapely.set_precision(mended, PRECISION), 0)
    return polygons_in(rounded)


def check_reach(xy: Floats) -> None:
    check_limit(np.abs(xy).max(initial=0), int(COORDINATE_LIMIT), "tiles from the origin")


def obstacles_of(polygons: Polygons, name: str = "wall", tags: tuple[str, ...] = (), **fields: Any) -> list[Obstacle]:
    """Obstacles, numbered from the top left. They are not validated, as checking thousands would take seconds."""
    if not len(polygons):
        return []
    left, top = shapely.bounds(polygons)[:, :2].T
    _, xy, (ring_ends, polygon_ends) = shapely.to_ragged_array(shapely.normalize(polygons[np.lexsort((left, top))]))
    check_reach(xy)
    corners = list(zip(*(xy + 0.0).T.tolist(), strict=True))
    rings = [tuple(corners[start : end - 1]) for start, end in pairwise(ring_ends.tolist())]
    blank = Obstacle.parse({"id": name, "polygon": [[0, 0], [1, 0], [0, 1]], "tags": tags} | fields)
    return [
        blank.model_copy(update={"id": f"{name}_{n}", "polygon": rings[start], "holes": tuple(rings[start + 1 : end])})
        for n, (start, end) in enumerate(pairwise(polygon_ends.tolist()), 1)
    ]


def leaves_room(ground: shapely.MultiPolygon, walls: Polygons, cell_area: float) -> bool:
    """Whether the walls, which do not overlap, leave at least half a cell of the ground."""
    spare = ground.area - cell_area / 2
    return bool(shapely.area(walls).sum() < spare or shapely.area(shapely.intersection(walls, ground)).sum() < spare)


def copied(solids: Polygons, spots: Floats) -> Polygons:
    moves = np.repeat(spots, shapely.get_num_coordinates(solids).sum(), axis=0)
    return shapely.transform(np.tile(solids, len(spots)), lambda xy: xy + moves)
