"""Many polygons as flat arrays, indexed by horizontal bands and cells along those, and the questions asked of them."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints
from .compiler import helper, index, kernel
from .segments import offset_to_segment, squared_between_segments, squared_to_segment, wholly_beside

# A spot may lie on a blocker's own side, so the way to it is tested this far.
_ALMOST = 1 - 1e-6
# This stands in for an endless reach, which has no cell.
_FAR = 1e30


class Outlines(NamedTuple):
    edges: Floats  # A row is ax, ay, bx, by, with the polygon's inside on the left.
    owners: Ints  # Each edge has its polygon's index, in ascending order.
    band_starts: Ints  # Each band begins at this index of band_edges.
    band_edges: Ints
    band_runs: Ints  # Each band has its first run. A run is one polygon's edges in one band.
    run_starts: Ints  # Each run begins at this index of band_edges.
    run_spans: Floats  # Each run has its lowest and highest x.
    bottom: float
    bands_per_metre: float
    cell_starts: Ints  # Each cell, which is a column of a band, begins at this index of cell_runs.
    cell_runs: Ints
    left: float
    columns_per_metre: float
    columns: int


def index_outlines(edges: Floats, sides: Ints) -> Outlines:
    """Index polygons, given as all their edges and how many of those each has."""
    owners = np.arange(len(sides)).repeat(sides)
    bands = min(1 + 2 * math.isqrt(len(edges)), 1024)
    bottom, top = (float(edges[:, 1].min()), float(edges[:, 1].max())) if len(edges) else (0.0, 1.0)
    per_metre = bands / max(top - bottom, EPSILON)
    in_bands = sort_into_bands(edges, owners, bottom, per_metre, bands)
    return Outlines(edges, owners, *in_bands, bottom, per_metre, *sort_into_cells(in_bands[2], in_bands[4]))


@helper
def band_at(y: float, bottom: float, bands_per_metre: float, bands: int) -> int:
    """The band at a y or, in the same way, the column at an x."""
    return int(min(max((y - bottom) * bands_per_metre, 0.0), bands - 1.0))


@kernel
def sort_into_bands(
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
def sort_into_cells(band_runs: Ints, spans: Floats) -> tuple[Ints, Ints, float, float, int]:
    """A counting sort of the runs into the cells that they touch. Where runs are long, so are cells."""
    bands, runs, left, right, summed = len(band_runs) - 1, band_runs[-1], np.inf, -np.inf, 0.0
    for run in range(runs):
        left, right = min(left, spans[run, 0]), max(right, spans[run, 1])
        summed = summed + spans[run, 1] - spans[run, 0]
    columns = 1 + int(min(2 * runs * (right - left) / summed, bands)) if runs else 1
    left, per_metre = (left, columns / (right - left)) if runs else (0.0, 0.0)
    starts, reach = np.empty(bands * columns + 1, np.int64), np.empty((runs, 2), np.int64)
    for cell in range(len(starts)):
        starts[cell] = 0
    for band in range(bands):
        for run in range(band_runs[band], band_runs[band + 1]):
            reach[run, 0] = band * columns + band_at(spans[run, 0], left, per_metre, columns)
            reach[run, 1] = band * columns + band_at(spans[run, 1], left, per_metre, columns) + 1
            for cell in range(index(reach[run, 0]), index(reach[run, 1])):
                starts[cell] += 1
    for cell in range(len(starts) - 1):
        starts[cell + 1] += starts[cell]
    listed = np.empty(starts[-1], np.int64)
    for run in range(runs - 1, -1, -1):
        for cell in range(index(reach[run, 0]), index(reach[run, 1])):
            starts[cell] -= 1
            listed[index(starts[cell])] = run
    return starts, listed, left, per_metre, columns


@helper
def _band(outlines: Outlines, y: float) -> int:
    return band_at(y, outlines.bottom, outlines.bands_per_metre, len(outlines.band_starts) - 1)


@helper
def _cell(outlines: Outlines, band: int, x: float) -> int:
    return band * outlines.columns + band_at(x, outlines.left, outlines.columns_per_metre, outlines.columns)


@kernel
def highest_cover(outlines: Outlines, planes: Floats, xy: Floats, with_edges: bool) -> tuple[Floats, Ints]:
    """The highest polygon over each point, as its height and index; -inf and -1 where there is none.

    A polygon's plane is (x, y, z, slope in x, slope in y). Containment is by crossing parity, over only the
    runs in the point's cell.
    """
    edges, band_edges, run_starts = outlines.edges, outlines.band_edges, outlines.run_starts
    heights, found = np.empty(len(xy)), np.empty(len(xy), np.int64)
    for point in range(len(xy)):
        x, y, best, best_owner = xy[point, 0], xy[point, 1], -np.inf, -1
        cell = _cell(outlines, _band(outlines, y), x)
        for place in range(index(outlines.cell_starts[index(cell)]), index(outlines.cell_starts[index(cell + 1)])):
            run, inside = index(outlines.cell_runs[place]), False
            if (x < outlines.run_spans[run, 0]) | (x > outlines.run_spans[run, 1]):
                continue
            for k in range(index(run_starts[run]), index(run_starts[run + index(1)])):
                e = index(band_edges[k])
                ax, ay, bx, by = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
                left = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
                on_line = abs(left) <= EPSILON * (abs(bx - ax) + abs(by - ay))
                if on_line and squared_to_segment(x, y, ax, ay, bx, by) <= EPSILON**2:
                    inside = with_edges
                    break
                inside ^= ((ay > y) != (by > y)) & ((left > 0) == (by > ay))
            if inside:
                owner = outlines.owners[band_edges[run_starts[run]]]
                rise = planes[owner, 3] * (x - planes[owner, 0]) + planes[owner, 4] * (y - planes[owner, 1])
                if planes[owner, 2] + rise > best:
                    best, best_owner = planes[owner, 2] + rise, owner
        heights[point], found[point] = best, best_owner
    return heights, found


@helper
def meets_an_edge(outlines: Outlines, x: float, y: float, to_x: float, to_y: float) -> bool:
    edges, starts = outlines.edges, outlines.cell_starts
    for band in range(_band(outlines, min(y, to_y)), _band(outlines, max(y, to_y)) + 1):
        first, last = _cell(outlines, band, min(x, to_x)), _cell(outlines, band, max(x, to_x))
        for place in range(starts[first], starts[last + 1]):
            run = outlines.cell_runs[place]
            for k in range(outlines.run_starts[run], outlines.run_starts[run + 1]):
                e = index(outlines.band_edges[index(k)])
                ax, ay, bx, by = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
                apart = wholly_beside(x, y, to_x, to_y, ax, ay, bx, by) | wholly_beside(
                    ax, ay, bx, by, x, y, to_x, to_y
                )
                if not apart and squared_between_segments(x, y, to_x, to_y, ax, ay, bx, by) <= EPSILON**2:
                    return True
    return False


@kernel
def edges_near(outlines: Outlines, left: float, low: float, right: float, high: float) -> Ints:
    """Each edge that touches a box, and some that are near it. An edge is taken in the first of its bands."""
    first, last, edges, spans = _band(outlines, low), _band(outlines, high), outlines.edges, outlines.run_spans
    found, count = np.empty(outlines.band_starts[last + 1] - outlines.band_starts[first], np.int64), 0
    for band in range(first, last + 1):
        for run in range(index(outlines.band_runs[band]), index(outlines.band_runs[band + 1])):
            if (spans[run, 0] <= right) & (spans[run, 1] >= left):
                for k in range(index(outlines.run_starts[run]), index(outlines.run_starts[run + index(1)])):
                    e = found[index(count)] = outlines.band_edges[k]
                    count += max(_band(outlines, min(edges[index(e), 1], edges[index(e), 3])), first) == band
    return found[:count]


@kernel
def nearest_edges(
    outlines: Outlines, xy: Floats, reach: float, blockers: Outlines, may_cross: Bools
) -> tuple[Ints, Floats]:
    """The nearest edge within reach of each point (-1 if there is none), and the nearest spot on it.

    Bands are searched outward, each in the cells that could hold a nearer edge. A spot across a blocker does not count.
    Ties go to the lowest y, then x.
    """
    edges, starts, band_edges = outlines.edges, outlines.band_starts, outlines.band_edges
    found, spots = np.empty(len(xy), np.int64), np.empty((len(xy), 2))
    for point in range(len(xy)):
        x, y = xy[point, 0], xy[point, 1]
        home, best, least, best_x, best_y = _band(outlines, y), -1, reach, 0.0, 0.0
        for away in range(len(starts)):
            if (away - 1) / outlines.bands_per_metre > least + EPSILON:
                break
            for band in range(home - away, home + away + 1, max(2 * away, 1)):
                if not 0 <= band < len(starts) - 1:
                    continue
                first, last = _cell(outlines, band, x - min(least, _FAR)), _cell(outlines, band, x + min(least, _FAR))
                for place in range(outlines.cell_starts[first], outlines.cell_starts[last + 1]):
                    run = outlines.cell_runs[place]
                    if max(outlines.run_spans[run, 0] - x, x - outlines.run_spans[run, 1]) > least + EPSILON:
                        continue
                    for k in range(outlines.run_starts[run], outlines.run_starts[run + 1]):
                        e = band_edges[k]
                        dx, dy = offset_to_segment(x, y, edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3])
                        if dx * dx + dy * dy > (least + EPSILON) ** 2:
                            continue
                        distance = math.sqrt(dx * dx + dy * dy)
                        lower = dy < best_y - EPSILON or (dy < best_y + EPSILON and dx < best_x)
                        if (best < 0 or distance < least - EPSILON or lower) and (
                            may_cross[point] or not meets_an_edge(blockers, x, y, x + dx * _ALMOST, y + dy * _ALMOST)
                        ):
                            best, least, best_x, best_y = e, distance, dx, dy
        found[point], spots[point, 0], spots[point, 1] = best, x + best_x, y + best_y
    return found, spots


@kernel
def weighted_cover(outlines: Outlines, firsts: Ints, weights: Floats, segments: Floats) -> Floats:
    """The share of each segment that lies inside each polygon, times its weight, summed. Its edges begin at `firsts`.

    Along the segment's line, each edge that leaves a polygon adds how far along it is, and each that enters takes it.
    """
    edges, covered, last_met = outlines.edges, np.empty(len(segments)), np.empty(len(weights), np.int64)
    for owner in range(len(weights)):
        last_met[owner] = -1
    for s in range(len(segments)):
        x, y, to_x, to_y, covered[s] = segments[s, 0], segments[s, 1], segments[s, 2], segments[s, 3], 0.0
        dx, dy = to_x - x, to_y - y
        for band in range(_band(outlines, min(y, to_y)), _band(outlines, max(y, to_y)) + 1):
            first, last = _cell(outlines, band, min(x, to_x)), _cell(outlines, band, max(x, to_x))
            for place in range(outlines.cell_starts[first], outlines.cell_starts[last + 1]):
                owner = outlines.owners[outlines.band_edges[outlines.run_starts[outlines.cell_runs[place]]]]
                if last_met[owner] == s:
                    continue
                last_met[owner] = s
                for e in range(firsts[owner], firsts[owner + 1]):
                    ax, ay, bx, by = edges[e, 0] - x, edges[e, 1] - y, edges[e, 2] - x, edges[e, 3] - y
                    a_side, b_side = dx * ay - dy * ax, dx * by - dy * bx
                    if (a_side > 0) != (b_side > 0):
                        along = min(max((ax * by - ay * bx) / (b_side - a_side), 0.0), 1.0)
                        covered[s] += weights[owner] * (along if b_side > 0 else -along)
    return covered
