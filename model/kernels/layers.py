"""Searching among nodes and triangles that lie above one another."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON, Bools, Floats, Ints
from .compiler import helper, index, kernel, prefetch
from .floors import Columns
from .segments import offset_to_segment, squared_to_segment

_ON_THE_EDGE = 1e-7
AHEAD = 8  # A loop asks for the memory of the point that is so many further on.


class Bins(NamedTuple):
    """Nodes or triangles, sorted into the squares round a lattice's columns. `corners` has one or three for each."""

    columns: Columns
    firsts: Ints
    items: Ints
    corners: Floats


@kernel
def sort_into_squares(first: Ints, last: Ints, count: int, columns: Columns) -> tuple[Ints, Ints]:
    """A counting sort of items into their squares. `first` and `last` have a row of places and a row of rows."""
    firsts = np.empty(columns.across * columns.rows + 1, np.int64)
    for square in range(len(firsts)):
        firsts[square] = 0
    for item in range(count):
        for row in range(first[1, item], last[1, item] + 1):
            for place in range(first[0, item], last[0, item] + 1):
                firsts[index(row * columns.across + place)] += 1
    for square in range(len(firsts) - 1):
        firsts[square + 1] += firsts[square]
    items = np.empty(firsts[-1], np.int64)
    for item in range(count - 1, -1, -1):
        for row in range(first[1, item], last[1, item] + 1):
            for place in range(first[0, item], last[0, item] + 1):
                square = index(row * columns.across + place)
                firsts[square] -= 1
                items[index(firsts[square])] = item
    return firsts, items


@helper
def square_at(columns: Columns, x: float, y: float) -> tuple[int, int]:
    x0, y0, cell, across, rows = columns
    return int(min(max((x - x0) / cell + 0.5, 0.0), across - 1.0)), int(
        min(max((y - y0) / cell + 0.5, 0.0), rows - 1.0)
    )


@kernel
def entries_at(bins: Bins, points: Floats) -> Ints:
    """Where the items of each point's square begin and end, and `AHEAD` spare rows.

    Scattered points mostly wait for memory. In a loop of its own, those waits overlap.
    """
    entries = np.empty((len(points) + AHEAD, 2), np.int64)
    for point in range(len(points)):
        place, row = square_at(bins.columns, points[point, 0], points[point, 1])
        square = row * bins.columns.across + place
        entries[point, 0], entries[point, 1] = bins.firsts[index(square)], bins.firsts[index(square + 1)]
    for spare in range(len(points), len(entries)):
        entries[spare, 0] = 0
    return entries


@helper
def _is_far_from(corners: Floats, triangle: int, x: float, y: float) -> bool:
    """A quick test that a point is clearly outside a triangle in plan, whichever way that turns."""
    t = index(triangle)
    ax, ay, bx, by = corners[t, 0, 0] - x, corners[t, 0, 1] - y, corners[t, 1, 0] - x, corners[t, 1, 1] - y
    cx, cy = corners[t, 2, 0] - x, corners[t, 2, 1] - y
    ab, bc, ca = ax * by - ay * bx, bx * cy - by * cx, cx * ay - cy * ax
    clearly = 2 * _ON_THE_EDGE * (abs(ax) + abs(ay) + abs(bx) + abs(by) + abs(cx) + abs(cy))
    return (min(min(ab, bc), ca) < -clearly) & (max(max(ab, bc), ca) > clearly)


@kernel
def triangles_at(bins: Bins, xy: Floats) -> Ints:
    """The first triangle that each point is in or on, in plan; -1 if there is none. Triangles turn left."""
    found, corners, entries = np.empty(len(xy), np.int64), bins.corners, entries_at(bins, xy)
    for point in range(len(xy)):
        x, y, found[point] = xy[point, 0], xy[point, 1], -1
        prefetch(bins.items, entries[point + AHEAD, 0])
        for entry in range(index(entries[point, 0]), index(entries[point, 1])):
            t = bins.items[entry]
            if _is_far_from(corners, t, x, y):
                continue
            ax, ay, bx, by = corners[t, 0, 0] - x, corners[t, 0, 1] - y, corners[t, 1, 0] - x, corners[t, 1, 1] - y
            cx, cy = corners[t, 2, 0] - x, corners[t, 2, 1] - y
            if min(min(ax * by - ay * bx, bx * cy - by * cx), cx * ay - cy * ax) <= 0:
                away = min(squared_to_segment(0.0, 0.0, ax, ay, bx, by), squared_to_segment(0.0, 0.0, bx, by, cx, cy))
                if min(away, squared_to_segment(0.0, 0.0, cx, cy, ax, ay)) > EPSILON**2:
                    continue
            found[point] = t
            break
    return found


@helper
def _spot_on(corners: Floats, item: int, x: float, y: float) -> tuple[float, float, float]:
    """The spot of a node or a triangle that is nearest in plan."""
    ax, ay, az = corners[item, 0, 0], corners[item, 0, 1], corners[item, 0, 2]
    if corners.shape[1] == 1:
        return ax, ay, az
    bx, by, cx, cy = (
        corners[item, 1, 0] - ax,
        corners[item, 1, 1] - ay,
        corners[item, 2, 0] - ax,
        corners[item, 2, 1] - ay,
    )
    px, py, area = x - ax, y - ay, bx * cy - by * cx
    u, v = (px * cy - py * cx) / area, (bx * py - by * px) / area
    if min(min(u, v), 1 - u - v) < 0:
        dx, dy = offset_to_segment(px, py, 0.0, 0.0, bx, by)
        for ex, ey in (offset_to_segment(px, py, bx, by, cx, cy), offset_to_segment(px, py, cx, cy, 0.0, 0.0)):
            if ex * ex + ey * ey < dx * dx + dy * dy:
                dx, dy = ex, ey
        x, y, px, py = x + dx, y + dy, px + dx, py + dy
        u, v = (px * cy - py * cx) / area, (bx * py - by * px) / area
    return x, y, az + u * (corners[item, 1, 2] - az) + v * (corners[item, 2, 2] - az)


@kernel
def floors_under(bins: Bins, points: Floats, step: float) -> Floats:
    """The highest triangle at most a step above each point, or else the lowest; NaN where there is none."""
    heights, entries = np.empty(len(points)), entries_at(bins, points)
    for point in range(len(points)):
        x, y, top, highest, lowest = points[point, 0], points[point, 1], points[point, 2] + step, -math.inf, math.inf
        prefetch(bins.items, entries[point + AHEAD, 0])
        for entry in range(index(entries[point, 0]), index(entries[point, 1])):
            item = bins.items[entry]
            if _is_far_from(bins.corners, item, x, y):
                continue
            near_x, near_y, z = _spot_on(bins.corners, item, x, y)
            if abs(near_x - x) + abs(near_y - y) <= _ON_THE_EDGE:
                highest, lowest = max(highest, z) if z <= top else highest, min(lowest, z)
        heights[point] = highest if highest > -math.inf else lowest if lowest < math.inf else math.nan
    return heights


@kernel
def nearest_spots(
    bins: Bins, allowed: Bools, points: Floats, reach: float, climb: float, count: int
) -> tuple[Ints, Floats]:
    """The `count` allowed items that are nearest in 3D to each point, in order, and the spot on each; then -1.

    A spot is within `reach` in plan, and above or below the point by at most `climb` plus that distance.
    """
    cell, across, rows = bins.columns.cell, bins.columns.across, bins.columns.rows
    found, spots, away = np.empty((len(points), count), np.int64), np.empty((len(points), count, 3)), np.empty(count)
    for point in range(len(points)):
        x, y, z, held, ring = points[point, 0], points[point, 1], points[point, 2], 0, 0
        for at in range(count):
            found[point, at], spots[point, at, 0], spots[point, at, 1], spots[point, at, 2] = -1, 0.0, 0.0, 0.0
        home_place, home_row = square_at(bins.columns, x, y)
        while ring < max(rows, across) and (ring - 1) * cell <= (min(away[-1], reach) if held == count else reach):
            for row in range(max(home_row - ring, 0), min(home_row + ring + 1, rows)):
                stride = 1 if abs(row - home_row) == ring else 2 * ring
                for place in range(home_place - ring, min(home_place + ring + 1, across), stride):
                    square = row * across + max(place, 0)
                    for entry in range(bins.firsts[square], bins.firsts[square + 1] if place >= 0 else 0):
                        item = bins.items[entry]
                        sx, sy, sz = _spot_on(bins.corners, item, x, y)
                        plan = math.sqrt((sx - x) ** 2 + (sy - y) ** 2)
                        if not allowed[item] or plan > reach + EPSILON or abs(sz - z) > climb + plan:
                            continue
                        # A triangle is in many squares, and counts in the one that holds its spot.
                        if bins.corners.shape[1] == 3 and square_at(bins.columns, sx, sy) != (place, row):
                            continue
                        distance, at = math.sqrt(plan * plan + (sz - z) ** 2), held
                        while at and distance < away[at - 1] + (EPSILON if item < found[point, at - 1] else -EPSILON):
                            if at < count:
                                away[at], found[point, at] = away[at - 1], found[point, at - 1]
                            at -= 1
                        if at < count:
                            away[at], found[point, at], held = distance, item, min(held + 1, count)
            ring += 1
        for at in range(held):
            spots[point, at, 0], spots[point, at, 1], spots[point, at, 2] = _spot_on(
                bins.corners, found[point, at], x, y
            )
    return found, spots
