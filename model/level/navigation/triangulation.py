"""The ground that an agent can stand on, as joined triangles."""

import math
from typing import Any

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, components, crosses
from ...kernels.geodesics import Triangles
from ..faces import Shapes, heights_on, planes_through, triangles_of
from ..geometry import Geometry
from ..shapes import lines_of
from .ledges import ledge_lines

# A ledge is cut out as a strip this far to each side.
_LEDGE = 1e-3
# Corners this near are one. The odd offset keeps round numbers away from where rounding turns.
_WELD, _OFFSET = 1e-6, 0.3719
_CORNERS_PER_TILE = 60


def triangulate(geometry: Geometry) -> Triangles:
    """The imported faces, or else the whole level, less all that is in an agent's way."""
    cut = in_the_way(geometry)
    if geometry.floor is None:
        return stitched(triangles_of(_minus(_tiles(geometry), cut))[0])
    faces = geometry.floor.triangles
    return stitched(cut_out(faces, np.asarray(shapely.intersects(cut, shapely.polygons(faces[..., :2]))), cut))


def cut_out(faces: Floats, touched: Bools, cut: shapely.Geometry) -> Floats:
    """The triangles, with a shape taken out of those that it touches."""
    pieces, owners = triangles_of(_minus(np.asarray(shapely.polygons(faces[touched, :, :2])), cut))
    pieces[..., 2] = heights_on(planes_through(faces[touched])[owners, None], pieces[..., :2])
    return np.concatenate([faces[~touched], pieces])


def widened(outlines: Any, radius: float) -> Any:
    """A corner is cut off where the radius ends."""
    return shapely.buffer(outlines, radius, join_style="mitre", mitre_limit=1.05)


def in_the_way(geometry: Geometry) -> shapely.Geometry:
    """The obstacles, widened by the agent's radius, and the ledges."""
    parts = [widened(geometry.blocker_outlines, geometry.level.navigation.agent_radius)]
    if geometry.level.platforms:
        parts.append(shapely.buffer(lines_of(ledge_lines(geometry)), _LEDGE, cap_style="square"))
    cut = shapely.union_all(np.concatenate(parts))
    shapely.prepare(cut)
    return cut


def _tiles(geometry: Geometry) -> Shapes:
    """The level cut into tiles, since filling a polygon takes time by the square of its corners."""
    xmin, ymin, xmax, ymax = geometry.level.bounds
    wanted = len(geometry.blockers.outlines.edges) / _CORNERS_PER_TILE
    side = math.sqrt((xmax - xmin) * (ymax - ymin) / min(max(wanted, 1), 1024))
    xs, ys = (
        np.linspace(low, high, min(max(round((high - low) / side), 1), 64) + 1)
        for low, high in ((xmin, xmax), (ymin, ymax))
    )
    return np.ravel(shapely.box(xs[:-1], ys[:-1, None], xs[1:], ys[1:, None]))


def _minus(polygons: Shapes, cut: shapely.Geometry) -> Shapes:
    parts = shapely.get_parts(cut)
    polygon, part = shapely.STRtree(parts).query(polygons)
    nearby = np.full(len(polygons), shapely.Polygon(), object)
    shapely.multipolygons(parts[part], indices=polygon, out=nearby)
    return np.asarray(shapely.difference(polygons, nearby))


def stitched(triangles: Floats) -> Triangles:
    return stitched_with_heights(triangles)[0]


def stitched_with_heights(triangles: Floats) -> tuple[Triangles, Floats]:
    """Triangles joined along shared sides, and each vertex's z. Two that share only a corner stay apart."""
    keys = np.floor(triangles.reshape(-1, 3) / _WELD + _OFFSET)
    _, firsts, welded = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    welded = welded.reshape(-1, 3)
    starts = welded[(welded != np.roll(welded, 1, axis=1)).all(axis=1)].ravel()
    following = np.roll(np.arange(len(starts)).reshape(-1, 3), -1, axis=1).ravel()
    twins = _twins(starts, starts[following])

    inner, rim = np.flatnonzero(twins >= 0), np.flatnonzero(twins < 0)
    vertices = components(len(starts), inner, following[twins[inner]])
    positions = np.empty((vertices.max(initial=-1) + 1, 3))
    positions[vertices] = triangles.reshape(-1, 3)[firsts[starts]]
    xy = positions[:, :2].copy()
    ahead, behind, homes = (np.full(len(xy), -1) for _ in range(3))
    a, b = vertices[rim], vertices[following[rim]]
    ahead[a], behind[b], homes[a] = b, a, rim // 3
    out, back = xy[ahead] - xy, xy[behind] - xy
    # The end of a crack juts too.
    juts = (ahead >= 0) & (crosses(out, back) < 1e-9 * (out * back).sum(axis=1).clip(min=0))
    mesh = Triangles(xy, vertices.reshape(-1, 3), (twins // 3).reshape(-1, 3), ahead, behind, homes, juts)
    return mesh, positions[:, 2]


def _twins(starts: Ints, ends: Ints) -> Ints:
    """For each side, the one that runs the other way; -1 if there is none."""
    keys, wanted = starts << 32 | ends, ends << 32 | starts
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where((keys[found] == wanted) & (found[found] == np.arange(len(keys))), found, -1)


def rim_of(mesh: Triangles) -> tuple[Ints, Floats]:
    """The vertices on the rim, and the side (ax, ay, bx, by) ahead of each."""
    vertices = np.flatnonzero(mesh.ahead >= 0)
    return vertices, np.hstack([mesh.xy[vertices], mesh.xy[mesh.ahead[vertices]]])
