"""Joining faces that touch, or nearly touch, without sharing corners."""

from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Ints, components, lengths
from ...declare.errors import check_limit
from ...level.faces import face_outlines
from .polygons import WELD_DECIMALS, Mesh

PAIR_LIMIT = 3_000_000

# Surfaces closer than this, one above the other, are the same floor.
SAME_FLOOR = 0.05


class Gap(NamedTuple):
    """How far apart two faces may be and still join."""

    across: float
    up: float


TOUCHING = Gap(2 * 10.0**-WELD_DECIMALS, SAME_FLOOR)


def mended(mesh: Mesh, gap: Gap, regions: Ints | None = None) -> Mesh:
    """The mesh with cracks closed and T-junctions joined. Given each face's region, only different regions join."""
    regions = np.arange(len(mesh.faces)) if regions is None else regions
    return stitched(_snapped(mesh, gap, regions), gap, regions)


def without_cracks(mesh: Mesh, gap: Gap) -> Mesh:
    """The mesh with near corners made one, but with its T-junctions left apart."""
    return _snapped(mesh.welded(), gap, np.arange(len(mesh.faces)))


def stitched(mesh: Mesh, gap: Gap = TOUCHING, regions: Ints | None = None) -> Mesh:
    """The mesh with each corner that lies on another face's open edge added to that edge, so that they join."""
    open_edges = _open_edges(mesh)
    corners = np.unique(mesh.edges[open_edges])
    lines = shapely.linestrings(mesh.vertices[mesh.edges[open_edges]])
    edge, corner = _near(np.asarray(lines), _points(mesh, corners), gap.across)
    edge, corner = open_edges[edge], corners[corner]
    start, end = mesh.vertices[mesh.edges[edge].T]
    along, offset = end - start, mesh.vertices[corner] - start
    share = (offset * along)[:, :2].sum(axis=1) / np.maximum(lengths(along[:, :2]) ** 2, 1e-18)
    on = (share > 1e-9) & (share < 1 - 1e-9) & (np.abs(offset[:, 2] - share * along[:, 2]) <= gap.up)
    if regions is not None:
        on &= ~_is_in(mesh, regions, corner, regions[mesh.owners[edge]])
    faces = list(mesh.faces)
    places = np.arange(len(mesh.edges)) - np.searchsorted(mesh.owners, mesh.owners)
    for at, _, added in sorted(zip(edge[on].tolist(), share[on], corner[on].tolist(), strict=True), reverse=True):
        face, after = faces[mesh.owners[at]], places[at] + 1
        if added not in face:
            faces[mesh.owners[at]] = (*face[:after], added, *face[after:])
    for face in _spoilt(mesh, Mesh(mesh.vertices, faces)):
        faces[face] = mesh.faces[face]
    return Mesh(mesh.vertices, faces)


def _snapped(mesh: Mesh, gap: Gap, regions: Ints) -> Mesh:
    """The mesh with near corners of open edges made one, unless that would spoil a face."""
    corners = np.unique(mesh.edges[_open_edges(mesh)])
    first, second = corners[_near(points := _points(mesh, corners), points, gap.across)]
    some_region = np.zeros(len(mesh.vertices), np.int64)
    some_region[mesh.edges[:, 0]] = regions[mesh.owners]
    near = (first < second) & (np.abs(mesh.vertices[first, 2] - mesh.vertices[second, 2]) <= gap.up)
    near &= ~_is_in(mesh, regions, first, some_region[second]) & ~_is_in(mesh, regions, second, some_region[first])
    first, second = first[near], second[near]
    while len(first):
        clusters = components(len(mesh.vertices), first, second)
        places = np.unique(clusters, return_index=True)[1][clusters].tolist()
        snapped = Mesh(mesh.vertices, [tuple(places[corner] for corner in face) for face in mesh.faces])
        spoilt = mesh.edges[np.isin(mesh.owners, _spoilt(mesh, snapped)), 0]
        if not len(spoilt):
            return snapped
        kept = ~np.isin(clusters[first], clusters[spoilt])
        first, second = first[kept], second[kept]
    return mesh


def _open_edges(mesh: Mesh) -> Ints:
    return np.flatnonzero(np.bincount(mesh.edge_numbers)[mesh.edge_numbers] == 1)


def _points(mesh: Mesh, vertices: Ints) -> np.ndarray:
    return np.asarray(shapely.points(mesh.vertices[vertices]))


def _near(shapes: np.ndarray, points: np.ndarray, distance: float) -> Ints:
    """Two rows: the places of the shapes and points that are this near in plan."""
    tree, found, count = shapely.STRtree(points), [np.empty((2, 0), np.int64)], 0
    for start in range(0, len(shapes), 200):  # A pile of faces has very many pairs, so batches stop early.
        found.append(tree.query(shapes[start : start + 200], "dwithin", distance) + np.array([[start], [0]]))
        check_limit(count := count + found[-1].shape[1], PAIR_LIMIT, "pairs of corners and sides that meet in plan")
    return np.concatenate(found, axis=1)


def _is_in(mesh: Mesh, regions: Ints, vertices: Ints, wanted: Ints) -> Bools:
    """Whether each vertex is a corner of a face in the wanted region."""
    return np.isin(wanted * len(mesh.vertices) + vertices, regions[mesh.owners] * len(mesh.vertices) + mesh.edges[:, 0])


def _spoilt(before: Mesh, after: Mesh) -> list[int]:
    """The faces that have lost a corner, or come to cross themselves."""
    lost, changed = [], []
    for face, (old, new) in enumerate(zip(before.faces, after.faces, strict=True)):
        if old != new and len(set(old)) >= 3:
            (lost if len(set(new)) < len(set(old)) else changed).append(face)
    was_simple, is_simple = (
        shapely.is_valid(face_outlines(mesh.vertices, [mesh.faces[face] for face in changed]))
        for mesh in (before, after)
    )
    return [*lost, *compress(changed, was_simple & ~is_simple)]
