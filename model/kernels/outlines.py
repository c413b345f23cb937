"""Many polygons as flat arrays, indexed by horizontal bands, and the questions asked of them."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Floats, Ints
from .compiler import helper, index, kernel
from .segments import squared_to_segment


class Outlines(NamedTuple):
    edges: Floats  # ax, ay, bx, by, with the polygon's inside on the left
    owners: Ints  # the polygon of each edge, ascending
    band_starts: Ints  # where each band begins in band_edges
    band_edges: Ints
    band_runs: Ints  # each band's first run; a run is one polygon's edges in one band
    run_starts: Ints  # where each run begins in band_edges
    run_spans: Floats  # the lowest and highest x of each run
    bottom: float
    bands_per_metre: float


def index_outlines(polygons: list[Floats]) -> Outlines:
    """Index polygons, each given as its edges."""
    edges = np.concatenate([np.empty((0, 4)), *polygons])
    owners = np.repeat(np.arange(len(polygons)), np.fromiter(map(len, polygons), np.int64))
    bands = min(1 + 2 * math.isqrt(len(edges)), 1024)
    bottom, top = (float(edges[:, 1].min()), float(edges[:, 1].max())) if polygons else (0.0, 1.0)
    per_metre = bands / max(top - bottom, EPSILON)
    return Outlines(edges, owners, *_sort_into_bands(edges, owners, bottom, per_metre, bands), bottom, per_metre)


@helper
def band_at(y: float, bottom: float, bands_per_metre: float, bands: int) -> int:
    return int(min(max((y - bottom) * bands_per_metre, 0.0), bands - 1.0))


@kernel
def _sort_into_bands(
    edges: Floats, owners: Ints, bottom: float, per_metre: float, bands: int
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """A counting sort of the edges into every band that they touch, and then the runs in each band."""
    starts, reach = np.empty(bands + 1, np.int64), np.empty((len(edges), 2), np.int64)
    for band in range(bands + 1):
        starts[band] = 0
    for e in range(len(edges)):
        reach[e, 0] = band_at(min(edges[e, 1], edges[e, 3]) - 2 * EPSILON, bottom, per_metre, bands)
        reach[e, 1] = band_at(max(edges[e, 1], edges[e, 3]) + 2 * EPSILON, bottom, per_metre, bands) + 1
        for band in range(reach[e, 0], reach[e, 1]):
            starts[band] += 1
    for band in range(bands):
        starts[band + 1] += starts[band]
    listed, run_starts = np.empty(starts[bands], np.int64), np.empty(starts[bands] + 1, np.int64)
    for e in range(len(edges) - 1, -1, -1):
        for band in range(reach[e, 0], reach[e, 1]):
            starts[band] -= 1
            listed[starts[band]] = e
    band_runs, spans, runs = np.empty(bands + 1, np.int64), np.empty((len(listed), 2)), 0
    for band in range(bands):
        band_runs[band] = runs
        for k in range(starts[band], starts[band + 1]):
            e = listed[k]
            if k == starts[band] or owners[e] != owners[listed[k - 1]]:
                run_starts[runs], spans[runs, 0], spans[runs, 1], runs = k, np.inf, -np.inf, runs + 1
            spans[runs - 1, 0] = min(spans[runs - 1, 0], min(edges[e, 0], edges[e, 2]) - 2 * EPSILON)
            spans[runs - 1, 1] = max(spans[runs - 1, 1], max(edges[e, 0], edges[e, 2]) + 2 * EPSILON)
    band_runs[bands], run_starts[runs] = runs, len(listed)
    return starts, listed, band_runs, run_starts, spans


@kernel
def highest_cover(outlines: Outlines, planes: Floats, xy: Floats, with_edges: bool) -> tuple[Floats, Ints]:
    """The highest polygon over each point, as its height and index; -inf and -1 where there is none.

    A polygon's plane is (x, y, z, slope in x, slope in y). Containment is by crossing parity, over only the
    edges in the point's band.
    """
    edges, owners, starts, band_edges, band_runs, run_starts, run_spans, bottom, per_metre = outlines
    heights, found = np.empty(len(xy)), np.empty(len(xy), np.int64)
    for point in range(len(xy)):
        x, y = xy[point, 0], xy[point, 1]
        band = band_at(y, bottom, per_metre, len(starts) - 1)
        best, best_owner = -np.inf, -1
        for run in range(index(band_runs[band]), index(band_runs[band + 1])):
            if (x < run_spans[run, 0]) | (x > run_spans[run, 1]):
                continue
            inside, owner = False, owners[band_edges[run_starts[run]]]
            for k in range(index(run_starts[run]), index(run_starts[run + index(1)])):
                e = index(band_edges[k])
                ax, ay, bx, by = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
                left = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
                on_line = abs(left) <= EPSILON * (abs(bx - ax) + abs(by - ay))
                if on_line and squared_to_segment(x, y, ax, ay, bx, by) <= EPSILON**2:
                    inside = with_edges
                    break
                inside ^= ((ay > y) != (by > y)) & ((left > 0) == (by > ay))
            rise = planes[owner, 3] * (x - planes[owner, 0]) + planes[owner, 4] * (y - planes[owner, 1])
            if inside and planes[owner, 2] + rise > best:
                best, best_owner = planes[owner, 2] + rise, owner
        heights[point], found[point] = best, best_owner
    return heights, found


@kernel
def edge_distances(outlines: Outlines, xy: Floats, reach: float) -> Floats:
    """The distance from each point to the nearest edge, at most `reach`. Bands are searched outward."""
    edges, _, starts, band_edges, _, _, _, bottom, per_metre = outlines
    distances = np.empty(len(xy))
    for point in range(len(xy)):
        x, y = xy[point, 0], xy[point, 1]
        home, squared = band_at(y, bottom, per_metre, len(starts) - 1), reach * reach
        for away in range(len(starts)):
            if away > 1 and ((away - 1) / per_metre) ** 2 > squared:
                break
            for band in range(home - away, home + away + 1, max(2 * away, 1)):
                if 0 <= band < len(starts) - 1:
                    for k in range(starts[band], starts[band + 1]):
                        e = band_edges[k]
                        to_edge = squared_to_segment(x, y, edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3])
                        squared = min(squared, to_edge)
        distances[point] = math.sqrt(squared)
    return distances
