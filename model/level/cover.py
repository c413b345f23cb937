"""Cover spots, spread evenly along the sides of a level's obstacles."""

from collections.abc import Sequence

import numpy as np

from ..arrays import EPSILON, Floats, Ints, lengths, places_in_runs
from ..declare.errors import check_limit
from ..world.contract import POINT_LIMIT, Cover, CoverRequest, Landmark
from .geometry import Geometry
from .memo import Contents, Memo


def cover_near(geometry: Geometry, centres: Floats, wanted: CoverRequest, memo: Memo) -> Cover:
    near = geometry.obstacles_near(centres, wanted.radius + wanted.gap + 0.01)
    return memo.get(("cover", Contents(near), wanted), lambda: _cover_at(geometry, near.tolist(), wanted))


def _cover_at(geometry: Geometry, near: list[int], wanted: CoverRequest) -> Cover:
    obstacles = geometry.level.obstacles
    places = [place for place in near if obstacles[place].gives_cover(wanted)]
    if not places:
        return Cover(np.empty((0, 3)), np.empty((0, 2)), np.empty(0, np.int64))
    on_side, normals, owners = spots_along([geometry.edges[place] for place in places], wanted.spacing)
    xy = on_side + wanted.gap * normals
    kept = ~geometry.blockers.cover(xy)
    landmarks = tuple(Landmark(obstacles[place].id, obstacles[place].tags) for place in places)
    return Cover(np.column_stack([xy, geometry.ground(xy)])[kept], normals[kept], owners[kept], landmarks)


def spots_along(outlines: Sequence[Floats], spacing: float) -> tuple[Floats, Floats, Ints]:
    """Spots in the middle of equal stretches of each outline, the normal at each, and which outline it is on."""
    edges = np.concatenate(outlines)
    along = edges[:, 2:] - edges[:, :2]
    sizes = lengths(along)
    edge_starts = np.cumsum(sizes) - sizes
    firsts = np.cumsum([0, *map(len, outlines[:-1])])
    perimeters = np.add.reduceat(sizes, firsts)
    check_limit(float(perimeters.sum()) / spacing, POINT_LIMIT, "points")
    counts = np.maximum(perimeters / spacing + 0.5, 1).astype(np.int64)
    owners = np.repeat(np.arange(len(outlines)), counts)
    walked = edge_starts[firsts][owners] + (places_in_runs(counts) + 0.5) * (perimeters / counts)[owners]
    edge = np.searchsorted(edge_starts, walked + EPSILON, side="right") - 1
    forward = along[edge] / sizes[edge, None]
    spots = edges[edge, :2] + (walked - edge_starts[edge])[:, None] * forward
    return spots, forward[:, ::-1] * (1, -1), owners
