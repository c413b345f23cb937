"""Chokepoints: narrow gaps with no short way round."""

import math

import numpy as np
import shapely

from ...arrays import Bools, Floats, components, crosses, lengths, nearest_on_segments, sums_to_root
from ...kernels.geodesics import Triangles
from ...world.thinning import thinned
from ..geometry import Geometry
from ..navgraphs import Navigation
from ..prisms import Prisms
from ..shapes import dots_of, lines_of
from .triangulation import Tiling, rim_of, stitched

# The wall on either side must go on for this many times the widest chokepoint. That rules out crates and alcoves.
LEAST_DETOUR = 4
_SLACK = 1e-6


def gaps_in(geometry: Geometry) -> Floats:
    return gaps_of(stitched(Tiling(geometry).triangles), geometry.level.navigation)


def gaps_of(mesh: Triangles, navigation: Navigation) -> Floats:
    """Segments (ax, ay, bx, by), each from a jutting corner to the rim opposite, the narrowest first.

    A gap is narrowest where no wall is nearer to its middle than its two ends are.
    """
    (vertices, rim), widest = rim_of(mesh), navigation.chokepoint_width - 2 * navigation.agent_radius
    corners = np.flatnonzero(mesh.juts[vertices])
    if widest <= 0 or not len(corners):
        return np.empty((0, 4))
    sides = shapely.STRtree(lines_of(rim))
    corner, side = sides.query(dots_of(rim[corners, :2]), "dwithin", widest + _SLACK)
    corner = corners[corner]
    here = rim[corner, :2]
    there = nearest_on_segments(here, rim[side, :2], rim[side, 2:])

    rings, along, perimeters = _rings(mesh, vertices, lengths(rim[:, 2:] - rim[:, :2]))
    apart = np.abs(along[corner] - along[side] - lengths(there - rim[side, :2]))
    detour = np.where(
        rings[corner] == rings[side],
        np.minimum(apart, perimeters[corner] - apart),
        np.minimum(perimeters[corner], perimeters[side]),
    )
    in_front = crosses(rim[side, 2:] - rim[side, :2], here - there) > 0
    gaps = np.hstack([here, there])[in_front & (detour >= LEAST_DETOUR * navigation.chokepoint_width)]
    middles, widths, walls = (gaps[:, :2] + gaps[:, 2:]) / 2, lengths(gaps[:, 2:] - gaps[:, :2]), Prisms.of_lines(rim)
    is_narrowest = lengths(walls.nearest(middles, widest)[1] - middles) > widths / 2 - _SLACK
    is_narrowest &= Prisms.flat([""], [rim]).cover(middles)
    return _thinned(gaps[is_narrowest], widths[is_narrowest] + 2 * navigation.agent_radius)


def _rings(mesh: Triangles, vertices: np.ndarray, sizes: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """For each vertex of the rim: which closed ring it is on, how far along it, and the ring's length."""
    before = np.searchsorted(vertices, mesh.behind[vertices])
    rings, steps = components(len(vertices), np.arange(len(vertices)), before), sizes[before]
    firsts = np.unique(rings, return_index=True)[1]
    before[firsts], steps[firsts] = firsts, 0
    return rings, sums_to_root(before, steps), np.bincount(rings, sizes).astype(np.float64)[rings]


def _thinned(gaps: Floats, widths: Floats) -> Floats:
    """The gaps without near twins. A doorway has a gap at each corner, and one stands for all within its width."""
    order = np.argsort(widths.round(6), kind="stable")
    middles, room = (gaps[order, :2] + gaps[order, 2:]) / 2, np.nextafter(math.sqrt(2) * widths[order], np.inf)
    return gaps[order[thinned(middles, room, len(gaps))]]


def crossed_by(gaps: Floats, links: Floats) -> tuple[Bools, Bools]:
    """Which gaps a link goes through, and which links go through a gap."""
    lines = shapely.STRtree(lines_of(links))
    gap, link = lines.query(lines_of(gaps), "dwithin", _SLACK)
    return np.isin(np.arange(len(gaps)), gap), np.isin(np.arange(len(links)), link)
