"""The links that the ground itself allows, before any obstacle."""

import numpy as np

from ..arrays import EPSILON, Floats, segment_distances
from ..kernels.grid import Links
from ..world.geometry import Geometry
from .lattice import Lattice

# The ground is compared this far (in links) on each side of a platform's edge.
_PROBE = 1e-6


def terrain_links(lattice: Lattice, geometry: Geometry) -> Links:
    """Every link that stays on the grid and crosses no ledge. A slope, however steep, is no ledge."""
    links = np.zeros(lattice.shape, np.uint16)
    for bit, (right, up) in enumerate(lattice.steps.tolist()):
        links[_with_neighbour(up, lattice.rows), _with_neighbour(right, lattice.columns)] |= 1 << bit
    for edge in geometry.platforms.outlines.edges:
        _cut_at_ledge(links.ravel(), lattice, geometry, edge[:2], edge[2:])
    return links


def _with_neighbour(step: int, count: int) -> slice:
    return slice(max(-step, 0), max(count - max(step, 0), 0))


def _cut_at_ledge(links: Links, lattice: Lattice, geometry: Geometry, start: Floats, end: Floats) -> None:
    reach = 2.25 * lattice.cell
    nodes = lattice.nodes_in(lattice.window_around(np.array([start, end]), reach))
    nodes = nodes[segment_distances(lattice.positions(nodes), start, end) <= reach]
    xy, steps, edge = lattice.positions(nodes), lattice.steps * lattice.cell, end - start
    with np.errstate(divide="ignore", invalid="ignore"):  # a link along the edge does not cross it
        turn = _cross(steps, edge)
        along_link = _cross(start - xy, edge)[:, None] / turn
        along_edge = _cross((start - xy)[:, None], steps) / turn
    node, bit = np.nonzero(
        (np.abs(along_link - 0.5) <= 0.5 + EPSILON) & (np.abs(along_edge - 0.5) <= 0.5 + EPSILON)
    )
    shares = np.clip(along_link[node, bit] + np.array([[-_PROBE], [0], [_PROBE]]), 0, 1)
    heights = geometry.ground((xy[node] + shares[..., None] * steps[bit]).reshape(-1, 2)).reshape(3, -1)
    ledge = np.abs(np.diff(heights, axis=0)).max(axis=0) > geometry.level.navigation.max_step + 10 * _PROBE
    np.bitwise_and.at(links, nodes[node[ledge]], ~(1 << bit[ledge]).astype(np.uint16))


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
