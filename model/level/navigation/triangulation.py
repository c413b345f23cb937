"""The ground that an agent can stand on, as joined triangles."""

import math
from typing import Any

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, crosses, rows
from ...kernels.floors import label_parts
from ...kernels.geodesics import Triangles
from ...kernels.graphs import first_equal
from ..faces import Shapes, heights_on, planes_through, triangles_of
from ..geometry import Geometry
from ..shapes import lines_of
from .clusters import Clusters, overlapping
from .ledges import ledge_lines

# A ledge is cut out as a strip this far to each side.
_LEDGE = 1e-3
# Corners this near are one. The odd offset keeps round numbers away from where rounding turns.
_WELD, _OFFSET = 1e-6, 0.3719
_CORNERS_PER_TILE = 60
_NOTHING = shapely.Polygon()


class Tiling:
    """The imported faces, or else the level in tiles, less all that is in an agent's way.

    Each face or tile is cut on its own, so those that are far from what changed are taken from a `previous` tiling.
    """

    def __init__(self, geometry: Geometry, previous: "Tiling | None" = None) -> None:
        self._geometry, self._shape = geometry, [] if geometry.floor else _tile_counts(geometry)
        if previous and previous._shape == self._shape and geometry.has_terrain_of(previous._geometry):
            self._tiles, self._boxes, self._ledges = previous._tiles, previous._boxes, previous._ledges
            self._cut: Clusters = previous._cut.updated(geometry.blocker_outlines, self._widened, self._ledges)
            is_stale = overlapping(self._boxes, self._cut.changes)
            kept = ~is_stale[previous._ranks % len(is_stale)]
            parts = [(previous.triangles[kept], previous._ranks[kept]), self._filled(np.flatnonzero(is_stale))]
        else:
            self._tiles: Shapes = _tiles(geometry, self._shape)
            self._boxes: Floats = shapely.bounds(self._tiles)
            self._ledges: Shapes = _ledge_strips(geometry)
            self._cut = Clusters().updated(geometry.blocker_outlines, self._widened, self._ledges)
            parts = [self._filled(np.arange(len(self._tiles)))]
        triangles, ranks = map(np.concatenate, zip(*parts, strict=True))
        order = ranks.argsort(kind="stable")
        self.triangles: Floats = triangles.take(order, axis=0)
        self._ranks: Ints = ranks[order]

    def _widened(self, outlines: Shapes) -> Shapes:
        return widened(outlines, self._geometry.level.navigation.agent_radius)

    def _filled(self, chosen: Ints) -> tuple[Floats, Ints]:
        """The triangles of some tiles, and their ranks: a tile's number, or for a face that is cut, one turn later."""
        floor, parts = self._geometry.floor, self._cut.parts_near(self._boxes[chosen])
        if floor is None:
            pieces, owners = triangles_of(_minus(self._tiles[chosen], parts))
            return pieces, chosen[owners]
        is_cut = np.zeros(len(chosen), np.bool_)
        is_cut[shapely.STRtree(self._tiles[chosen]).query(parts, "intersects")[1]] = True
        whole, cut = chosen[~is_cut], chosen[is_cut]
        pieces, owners = _pieces(floor.triangles[cut], parts)
        return np.concatenate([floor.triangles[whole], pieces]), np.concatenate([whole, len(self._tiles) + cut[owners]])


def cut_out(faces: Floats, touched: Bools, cut: shapely.Geometry) -> Floats:
    """The triangles, with a shape taken out of those that it touches."""
    return np.concatenate([faces[~touched], _pieces(faces[touched], shapely.get_parts(cut))[0]])


def _pieces(faces: Floats, parts: Shapes) -> tuple[Floats, Ints]:
    pieces, owners = triangles_of(_minus(np.asarray(shapely.polygons(faces[..., :2])), parts))
    pieces[..., 2] = heights_on(planes_through(faces)[owners, None], pieces[..., :2])
    return pieces, owners


def widened(outlines: Any, radius: float) -> Any:
    """A corner is cut off where the radius ends."""
    return shapely.buffer(outlines, radius, join_style="mitre", mitre_limit=1.05)


def in_the_way(geometry: Geometry) -> shapely.Geometry:
    """The obstacles, widened by the agent's radius, and the ledges."""
    outlines = widened(geometry.blocker_outlines, geometry.level.navigation.agent_radius)
    return shapely.union_all(np.concatenate([outlines, _ledge_strips(geometry)]))


def _ledge_strips(geometry: Geometry) -> Shapes:
    if not geometry.level.platforms:
        return np.empty(0, object)
    return np.asarray(shapely.buffer(lines_of(ledge_lines(geometry)), _LEDGE, cap_style="square"))


def _tile_counts(geometry: Geometry) -> list[int]:
    """The level is cut into tiles, since filling a polygon takes time by the square of its corners."""
    xmin, ymin, xmax, ymax = geometry.level.bounds
    wanted = len(geometry.blockers.outlines.edges) / _CORNERS_PER_TILE
    side = math.sqrt((xmax - xmin) * (ymax - ymin) / min(max(wanted, 1), 1024))
    return [min(max(round(span / side), 1), 64) for span in (xmax - xmin, ymax - ymin)]


def _tiles(geometry: Geometry, counts: list[int]) -> Shapes:
    if geometry.floor is not None:
        return np.asarray(shapely.polygons(geometry.floor.triangles[..., :2]))
    xmin, ymin, xmax, ymax = geometry.level.bounds
    xs, ys = np.linspace(xmin, xmax, counts[0] + 1), np.linspace(ymin, ymax, counts[1] + 1)
    return np.ravel(shapely.box(xs[:-1], ys[:-1, None], xs[1:], ys[1:, None]))


def _minus(polygons: Shapes, parts: Shapes) -> Shapes:
    """Each polygon, less the parts near it. They are taken in their own order, whichever others there are."""
    polygon, part = shapely.STRtree(parts).query(polygons)
    nearby = np.full(len(polygons), _NOTHING, object)
    shapely.multipolygons(parts[part[np.lexsort([part, polygon])]], indices=polygon, out=nearby)
    return np.asarray(shapely.difference(polygons, nearby))


def stitched(triangles: Floats) -> Triangles:
    return stitched_with_heights(triangles)[0]


def stitched_with_heights(triangles: Floats) -> tuple[Triangles, Floats]:
    """Triangles joined along shared sides, and each vertex's z. Two that share only a corner stay apart."""
    points = triangles.reshape(-1, 3)
    keys = np.floor(points / _WELD + _OFFSET).astype(np.int64)
    welded = first_equal(keys, keys).reshape(-1, 3)
    a, b, c = welded.T
    starts = welded.compress((a != b) & (b != c) & (c != a), axis=0).ravel()
    following = np.arange(1, len(starts) + 1)
    following[2::3] -= 3
    twins = _twins(starts, starts[following])

    # Each corner lies between two others at the same vertex, one across each of its sides.
    beside, rim = np.empty((len(starts), 2), np.int32), np.flatnonzero(twins < 0)
    beside[:, 0], beside[following, 1], beside[rim, 0] = following[twins], twins, -1
    vertices = label_parts(beside, np.ones(len(starts), np.bool_))
    sources = np.empty(vertices.max(initial=-1) + 1, np.int64)
    sources[vertices] = starts
    positions = points.take(sources, axis=0)
    xy = rows(positions[:, :2], 2)
    ahead, behind, homes = (np.full(len(xy), -1) for _ in range(3))
    a, b = vertices[rim], vertices[following[rim]]
    ahead[a], behind[b], homes[a] = b, a, rim // 3
    out, back = xy.take(ahead, axis=0) - xy, xy.take(behind, axis=0) - xy
    # The end of a crack juts too.
    juts = (ahead >= 0) & (crosses(out, back) < 1e-9 * np.maximum(out[:, 0] * back[:, 0] + out[:, 1] * back[:, 1], 0))
    mesh = Triangles(xy, vertices.reshape(-1, 3), (twins // 3).reshape(-1, 3), ahead, behind, homes, juts)
    return mesh, positions[:, 2]


def _twins(starts: Ints, ends: Ints) -> Ints:
    """For each side, the one that runs the other way; -1 if there is none."""
    sides, opposites = np.zeros((2, len(starts), 3), np.int64)
    sides[:, 0], sides[:, 1], opposites[:, 0], opposites[:, 1] = starts, ends, ends, starts
    found = first_equal(sides, opposites)
    return np.where(found[found] == np.arange(len(starts)), found, -1)


def rim_of(mesh: Triangles) -> tuple[Ints, Floats]:
    """The vertices on the rim, and the side (ax, ay, bx, by) ahead of each."""
    vertices = np.flatnonzero(mesh.ahead >= 0)
    return vertices, mesh.xy.take(np.column_stack([vertices, mesh.ahead[vertices]]), axis=0).reshape(-1, 4)
