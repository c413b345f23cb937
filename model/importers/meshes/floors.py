"""Faces that overlap in plan: on different floors a band of heights can part them, and on one they need a trim."""

import math
from collections import defaultdict

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...declare.errors import check_limit
from .mending import PAIR_LIMIT, SAME_FLOOR, stitched
from .polygons import WELD_DECIMALS, Mesh

Band = tuple[float, float]

MOST_BANDS = 8


def overlaps(mesh: Mesh) -> tuple[Ints, Ints]:
    """The pairs of faces that overlap in plan: those on different floors, and those on the same."""
    outlines, found, count = mesh.outlines, [], 0
    tree = shapely.STRtree(outlines)
    for start in range(0, len(outlines), 50):  # A pile of faces has very many pairs, so batches stop early.
        near = tree.query(outlines[start : start + 50]).T + np.array([start, 0])
        found.append(near[near[:, 0] < near[:, 1]])
        count += len(found[-1])
        check_limit(count, PAIR_LIMIT, "pairs of faces that lie near each other in plan")
    pairs = np.concatenate(found)
    pairs = pairs[shapely.relate_pattern(outlines[pairs[:, 0]], outlines[pairs[:, 1]], "2********")]
    shared = shapely.intersection(*outlines[pairs.T])
    has_area = shapely.area(shared) > 1e-12
    pairs = pairs[has_area]
    spots, pair_of = shapely.get_coordinates(shared[has_area], return_index=True)
    slopes = _slopes(mesh)
    first, second = (_heights(mesh, slopes, faces, spots) for faces in pairs[pair_of].T)
    is_stacked = np.bincount(pair_of, np.abs(first - second) > SAME_FLOOR, len(pairs)) > 0
    return pairs[is_stacked], pairs[~is_stacked]


def floor_bands(mesh: Mesh, stacked: Ints) -> list[Band]:
    """Bands that hold no stacked pair, largest first. Each is as wide as it can be, so ramps are in several."""
    if not len(stacked):
        return []
    heights, step_of = np.unique(mesh.middles, return_inverse=True)
    areas = np.bincount(step_of, shapely.area(mesh.outlines))
    # A band from each height must stop before the first height that completes a pair.
    starts, stops = np.arange(len(heights)), np.full(len(heights), len(heights))
    np.minimum.at(stops, *np.sort(step_of[stacked]).T)
    stops = np.minimum.accumulate(stops[::-1])[::-1]
    unseen, chosen = areas.copy(), []
    while len(chosen) < MOST_BANDS:
        below = np.concatenate([[0], np.cumsum(unseen)])
        gains = below[stops] - below[starts]
        if gains.max() <= 0:
            break
        start = int(gains.argmax())
        chosen.append((start, stops[start]))
        unseen[start : stops[start]] = 0
    chosen.sort(key=lambda span: -areas[span[0] : span[1]].sum())
    fence = np.concatenate([[-math.inf], heights, [math.inf]]).tolist()
    lows = [0.0 - _short(-fence[start + 1], -fence[start]) for start, _ in chosen]
    return [(low, _short(fence[stop], fence[stop + 1])) for low, (_, stop) in zip(lows, chosen, strict=True)]


def _short(least: float, below: float) -> float:
    """The number with the fewest decimals from `least` up to, but not including, `below`."""
    for decimals in range(WELD_DECIMALS):
        if least <= (number := math.ceil(round(least * 10**decimals, 6)) / 10**decimals) < below:
            return number
    return least


def trimmed(mesh: Mesh) -> Mesh:
    """The mesh without overlaps. Of two faces on one floor, the later gives way, and its rest is joined on."""
    earlier = defaultdict(list)
    for first, second in overlaps(mesh)[1].tolist():
        earlier[second].append(first)
    parts, slopes = [mesh.only([face not in earlier for face in range(len(mesh.faces))])], _slopes(mesh)
    for face, others in earlier.items():
        rest = Mesh.covering(mesh.outlines.item(face).difference(shapely.union_all(mesh.outlines[others])))
        rest.vertices[:, 2] = _heights(mesh, slopes, np.full(len(rest.vertices), face), rest.vertices[:, :2])
        parts.append(rest)
    return stitched(_levelled(Mesh.joined(parts)).welded())


def _levelled(mesh: Mesh) -> Mesh:
    """Each vertex at the height of the first one at its spot in plan, if that is on its floor."""
    plan = np.round(mesh.vertices[:, :2], WELD_DECIMALS) + 0.0
    _, first, same = np.unique(plan, axis=0, return_index=True, return_inverse=True)
    own, usual = mesh.vertices[:, 2], mesh.vertices[first[same.ravel()], 2]
    return Mesh(np.column_stack([plan, np.where(np.abs(own - usual) <= SAME_FLOOR, usual, own)]), mesh.faces)


def _slopes(mesh: Mesh) -> Floats:
    normals = mesh.normals()
    return -normals[:, :2] / normals[:, 2:]


def _heights(mesh: Mesh, slopes: Floats, faces: Ints, spots: Floats) -> Floats:
    """The height of each face's plane at its spot."""
    return mesh.centres[faces, 2] + ((spots - mesh.centres[faces, :2]) * slopes[faces]).sum(axis=1)
