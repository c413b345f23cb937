"""Where the ground itself cannot be walked, before any obstacle."""

import numpy as np
import shapely

from ...arrays import EPSILON, Floats, crosses, lengths, segment_distances
from ...kernels.grid import LinkBits
from ..faces import heights_on
from ..geometry import Geometry
from ..prisms import Prisms
from ..shapes import lines_of
from .lattice import Lattice

# The surfaces that meet at a platform's edge are looked for this many metres to each side of it.
_PROBE = 1e-7
# On a link that almost follows the edge, a probe goes no further than this share of the link.
_LONGEST_PROBE = 1e-3
# Rounding may add this much to the height of a step.
_SLACK = 1e-5
# A barrier stands this far outside its platform.
_OUTSIDE = 1e-5


def terrain_links(lattice: Lattice, geometry: Geometry) -> LinkBits:
    """Every link that stays on the grid and crosses no ledge. A slope, however steep, is no ledge."""
    links = np.zeros(lattice.shape, np.uint16)
    for bit, (right, up) in enumerate(lattice.steps.tolist()):
        links[_with_neighbour(up, lattice.rows), _with_neighbour(right, lattice.columns)] |= 1 << bit
    for edge in geometry.platforms.outlines.edges:
        _cut_at_ledge(links.ravel(), lattice, geometry, edge[:2], edge[2:])
    return links


def _with_neighbour(step: int, count: int) -> slice:
    return slice(max(-step, 0), max(count - max(step, 0), 0))


def _cut_at_ledge(links: LinkBits, lattice: Lattice, geometry: Geometry, start: Floats, end: Floats) -> None:
    reach = 2.25 * lattice.cell
    nodes = lattice.nodes_in(lattice.window_around(np.array([start, end]), reach))
    nodes = nodes[segment_distances(lattice.positions(nodes), start, end) <= reach]
    xy, steps, edge = lattice.positions(nodes), lattice.steps * lattice.cell, end - start
    with np.errstate(divide="ignore", invalid="ignore"):  # A link along the edge does not cross it.
        turn = crosses(steps, edge)
        along_link = crosses(start - xy, edge)[:, None] / turn
        along_edge = crosses((start - xy)[:, None], steps) / turn
    node, bit = np.nonzero((np.abs(along_link - 0.5) <= 0.5 + EPSILON) & (np.abs(along_edge - 0.5) <= 0.5 + EPSILON))
    share = along_link[node, bit]
    probe = np.minimum(_PROBE * np.hypot(*edge) / np.abs(turn[bit]), _LONGEST_PROBE)
    spots = xy[node] + np.clip([share - probe, share, share + probe], 0, 1)[..., None] * steps[bit]
    heights = [_surface_at(spots[1], geometry, found_at=side) for side in spots]
    ledge = np.abs(np.diff(heights, axis=0)).max(axis=0) > geometry.level.navigation.max_step + _SLACK
    np.bitwise_and.at(links, nodes[node[ledge]], ~(1 << bit[ledge]).astype(np.uint16))


def ledge_lines(geometry: Geometry) -> Floats:
    """The stretches of the platforms' edges where the ground jumps by more than a step, as (ax, ay, bx, by)."""
    noded = shapely.get_parts(shapely.union_all(lines_of(geometry.platforms.outlines.edges)))
    xy, lines = shapely.get_coordinates(noded, return_index=True)
    starts, ends = xy[:-1][lines[1:] == lines[:-1]], xy[1:][lines[1:] == lines[:-1]]
    middles, along = (starts + ends) / 2, ends - starts
    aside = along[:, ::-1] * (1, -1) * (10 * _PROBE / lengths(along))[:, None]
    first, last = (
        _surface_at(end, geometry, middles + aside) - _surface_at(end, geometry, middles - aside)
        for end in (starts, ends)
    )
    step, stretches = geometry.level.navigation.max_step + _SLACK, []
    for way in (1, -1):  # The jump changes evenly along a stretch, and either side may be the higher.
        a, b = way * first - step, way * last - step
        turn = starts + along * np.divide(a, a - b, out=np.zeros(len(a)), where=(a > 0) != (b > 0))[:, None]
        stretch = np.hstack([np.where(a[:, None] > 0, starts, turn), np.where(b[:, None] > 0, ends, turn)])
        stretches.append(stretch[(a > 0) | (b > 0)])
    return np.concatenate(stretches)


def ledge_barriers(geometry: Geometry) -> Prisms:
    """The ledges, moved out by a hair, so that a spot on a platform's very edge is on the side whose height it has."""
    if not (level := geometry.level).platforms:
        return Prisms.of_lines(np.empty((0, 4)))
    grown = [
        one.model_copy(update={"polygon": one.outline().buffer(_OUTSIDE, join_style="mitre").exterior.coords[:-1]})
        for one in level.platforms
    ]
    return Prisms.of_lines(ledge_lines(Geometry(level.model_copy(update={"platforms": tuple(grown)}), geometry)))


def _surface_at(xy: Floats, geometry: Geometry, found_at: Floats) -> Floats:
    """The ground at `found_at`, continued to `xy`, so that its slope adds nothing to a step there."""
    owners = geometry.surfaces.highest(found_at)[1]
    return np.where(owners < 0, 0.0, heights_on(geometry.surfaces.planes[owners], xy))
