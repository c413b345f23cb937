"""Finding the floors of a triangle mesh on a lattice of columns, and the walls between them.

The triangles are cut along the lines that join the columns' middles. What lies under a column is its samples, which
are listed column by column from `firsts`, the lowest first. The four ways from a sample are +x, -x, +y and -y.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .compiler import helper, kernel
from .paths import Nodes

_SLACK = 1e-4  # Models are stored in single precision.


class Columns(NamedTuple):
    """Column number `row * across + place` stands at (x0, y0) + (place, row) * cell."""

    x0: float
    y0: float
    cell: float
    across: int
    rows: int


@helper
def _cut(triangles: Floats, t: int, axis: int, at: float) -> tuple[float, float, float, float]:
    """Where a triangle meets the line along `axis` whose other coordinate is `at`: (u, z) of its two ends, in order."""
    u0, z0, u1, z1 = math.inf, 0.0, -math.inf, 0.0
    for a in range(3):
        b = (a + 1) % 3
        va, vb = triangles[t, a, 1 - axis], triangles[t, b, 1 - axis]
        if (va <= at) != (vb <= at):
            share = (at - va) / (vb - va)
            u = triangles[t, a, axis] + share * (triangles[t, b, axis] - triangles[t, a, axis])
            z = triangles[t, a, 2] + share * (triangles[t, b, 2] - triangles[t, a, 2])
            if u < u0:
                u0, z0 = u, z
            if u >= u1:
                u1, z1 = u, z
    return u0, z0, u1, z1


@helper
def _lines(triangles: Floats, t: int, axis: int, origin: float, cell: float, count: int) -> tuple[int, int]:
    """The first line that a triangle spans along an axis, and one past the last."""
    a, b, c = triangles[t, 0, axis], triangles[t, 1, axis], triangles[t, 2, axis]
    return _between(min(min(a, b), c), max(max(a, b), c), origin, cell, count)


@helper
def _between(low: float, high: float, origin: float, cell: float, count: int) -> tuple[int, int]:
    first, last = np.ceil((low - origin) / cell - 1e-7), np.floor((high - origin) / cell + 1e-7)
    return int(min(max(first, 0.0), count)), int(max(min(last + 1.0, count), 0.0))


@kernel
def sample_floors(triangles: Floats, chosen: Ints, lift: Floats, columns: Columns) -> tuple[Ints, Floats, Ints]:
    """`firsts`, and each sample's height and triangle. A triangle's `lift` breaks ties between those that coincide."""
    x0, y0, cell, across, rows = columns
    firsts, heights, owners = np.empty(across * rows + 2, np.int64), np.empty(0), np.empty(0, np.int64)
    for column in range(len(firsts)):
        firsts[column] = 0
    for counting in (True, False):
        for t in chosen:
            first_row, end_row = _lines(triangles, t, 1, y0, cell, rows)
            for row in range(first_row, end_row):
                u0, z0, u1, z1 = _cut(triangles, t, 0, y0 + row * cell)
                first, end = _between(u0, u1, x0, cell, across)
                for place in range(first, end):
                    column = row * across + place
                    if counting:
                        firsts[column + 2] += 1
                    else:
                        share = min(max((x0 + place * cell - u0) / max(u1 - u0, 1e-12), 0.0), 1.0)
                        heights[firsts[column + 1]], owners[firsts[column + 1]] = z0 + share * (z1 - z0), t
                        firsts[column + 1] += 1
        if counting:
            for column in range(across * rows):
                firsts[column + 2] += firsts[column + 1]
            heights, owners = np.empty(firsts[-1]), np.empty(firsts[-1], np.int64)
    for column in range(across * rows):
        first, gap = firsts[column], firsts[column + 1] - firsts[column]
        while gap > 1:  # A Shell sort is quick for a few samples, and bearable for very many.
            gap = max(gap // 3, 1)
            for sample in range(first + gap, firsts[column + 1]):
                z, t, at = heights[sample], owners[sample], sample
                while at - gap >= first and heights[at - gap] + lift[owners[at - gap]] > z + lift[t]:
                    heights[at], owners[at], at = heights[at - gap], owners[at - gap], at - gap
                heights[at], owners[at] = z, t
    return firsts[:-1], heights, owners


@kernel
def join_floors(columns: Columns, firsts: Ints, z: Floats, slopes: Floats, roomy: Bools, step: float) -> Nodes:
    """For each roomy sample, the one that it can step to in each way, or -1. The slope at either end is no step."""
    _, _, cell, across, rows = columns
    beside = np.empty((len(z), 4), np.int32)
    for sample in range(len(z)):
        for way in range(4):
            beside[sample, way] = -1
    for column in range(across * rows):
        for axis in range(2):
            other = column + (across if axis else 1)
            if other >= across * rows or (axis == 0 and other % across == 0):
                continue
            for a in range(firsts[column], firsts[column + 1]):
                best, least = -1, step + _SLACK
                for b in range(firsts[other], firsts[other + 1] if roomy[a] else 0):
                    here, there = z[b] - z[a] - slopes[a, axis] * cell, z[b] - z[a] - slopes[b, axis] * cell
                    jump = 0.0 if here * there < 0 else min(abs(here), abs(there))
                    if roomy[b] and jump <= least and beside[b, 2 * axis + 1] < 0:
                        best, least = b, jump
                if best >= 0:
                    beside[a, 2 * axis], beside[best, 2 * axis + 1] = best, a
    return beside


@helper
def _within(cut: tuple[float, float, float, float], low: float, high: float) -> tuple[float, float]:
    """The stretch of a cut that lies between two heights. With none, it ends before it starts."""
    u0, z0, u1, z1 = cut
    if max(z0, z1) <= low or min(z0, z1) >= high:
        return math.inf, -math.inf
    if z0 == z1:
        return u0, u1
    a, b = (low - z0) / (z1 - z0), (high - z0) / (z1 - z0)
    return u0 + max(min(a, b), 0.0) * (u1 - u0), u0 + min(max(a, b), 1.0) * (u1 - u0)


@kernel
def find_walls(
    triangles: Floats, columns: Columns, firsts: Ints, z: Floats, beside: Nodes, step: float, height: float
) -> tuple[Floats, Nodes]:
    """How far each sample is, in each way, from a triangle between a step and `height` above it, and which that is.

    It looks as far as the next column, and gives infinity and -1 if there is none.
    """
    x0, y0, cell, across, rows = columns
    free, walls = np.empty((len(z), 4)), np.empty((len(z), 4), np.int32)
    for sample in range(len(z)):
        for way in range(4):
            free[sample, way], walls[sample, way] = np.inf, -1
    for t in range(len(triangles)):
        for axis in range(2):
            along, aside, places, lines = (y0, x0, rows, across) if axis else (x0, y0, across, rows)
            first_line, end_line = _lines(triangles, t, 1 - axis, aside, cell, lines)
            for line in range(first_line, end_line):
                cut = _cut(triangles, t, axis, aside + line * cell)
                first, end = _between(cut[0] - cell, cut[2] + cell, along, cell, places)
                top, bottom = max(cut[1], cut[3]), min(cut[1], cut[3])
                for place in range(first, end):
                    column, u = place * across + line if axis else line * across + place, along + place * cell
                    for sample in range(firsts[column], firsts[column + 1]):
                        for way in range(2 * axis, 2 * axis + 2 if z[sample] + step < top else 0):
                            base = max(z[sample], z[beside[sample, way]]) if beside[sample, way] >= 0 else z[sample]
                            if base + height > bottom:
                                start, stop = _within(cut, base + step + _SLACK, base + height - _SLACK)
                                near, far = (u - stop, u - start) if way & 1 else (start - u, stop - u)
                                if far >= -1e-9 and near <= min(cell + 1e-9, free[sample, way]):
                                    free[sample, way], walls[sample, way] = max(near, 0.0), t
    return free, walls


@kernel
def spread_marks(beside: Nodes, positions: Floats, seeds: Ints, marks: Floats, limit: float) -> tuple[Floats, Ints]:
    """For each sample, how far in plan the nearest mark is of a seed that it is joined to, and which; up to `limit`.

    A mark is (x, y, z), and does not count for a sample that is higher.
    """
    count = len(positions)
    distance, nearest, queued = np.empty(count), np.empty(count, np.int64), np.empty(count, np.bool_)
    for sample in range(count):
        distance[sample], nearest[sample], queued[sample] = np.inf, -1, False
    queue, size, head, tail = np.empty(count + 1, np.int64), count + 1, -len(seeds), 0
    while head != tail:
        is_seed = head < 0
        source = seeds[head] if is_seed else queue[head]
        mark, head = (len(seeds) + head, head + 1) if is_seed else (nearest[source], (head + 1) % size)
        queued[source] &= is_seed
        for way in range(1 if is_seed else 4):
            sample = source if is_seed else beside[source, way]
            if sample >= 0 and (is_seed or positions[sample, 2] < marks[mark, 2]):
                away = math.sqrt(
                    (positions[sample, 0] - marks[mark, 0]) ** 2 + (positions[sample, 1] - marks[mark, 1]) ** 2
                )
                if away < distance[sample] - 1e-9:
                    distance[sample], nearest[sample] = away, mark
                    if away <= limit and not queued[sample]:
                        queue[tail], tail, queued[sample] = sample, (tail + 1) % size, True
    return distance, nearest


@kernel
def label_parts(beside: Nodes, used: Bools) -> Ints:
    """The same number, from 0 up, for the used samples that are joined; -1 for the others."""
    labels, pending, count = np.empty(len(used), np.int64), np.empty(len(used), np.int64), 0
    for sample in range(len(used)):
        labels[sample] = -1
    for seed in range(len(used)):
        if used[seed] and labels[seed] < 0:
            labels[seed], pending[0], waiting = count, seed, 1
            while waiting:
                waiting -= 1
                sample = pending[waiting]
                for way in range(min(beside.shape[1], 4)):
                    other = beside[sample, way]
                    if other >= 0 and used[other] and labels[other] < 0:
                        labels[other], pending[waiting], waiting = count, other, waiting + 1
            count += 1
    return labels
