"""Rays against walls. A wall is a row (ax, ay, bx, by, top at a, top at b) with its solid on the left.

Every solid has a plane for a top, so a ray that passes through one either crosses a wall below the wall's top
or has an end inside it. These kernels judge the walls; the caller judges the ends.
"""

import math

import numpy as np

from ..arrays import EPSILON, Bools, Floats
from .compiler import helper, kernel
from .segments import squared_to_segment


@helper
def _hit(
    ax: float, ay: float, az: float, bx: float, by: float, bz: float, x: float, y: float, z: float
) -> float:
    """How far along the ray from the origin to (x, y, z) it meets the wall from a to b; inf if it does not."""
    ex, ey = bx - ax, by - ay
    turn = x * ey - y * ex
    if abs(turn) < 1e-14:
        return np.inf
    along_ray, along_wall = (ax * ey - ay * ex) / turn, (ax * y - ay * x) / turn
    # Walls reach a hair past their ends, so that no ray slips between two that touch.
    overshoot = max(-along_wall, along_wall - 1)
    if overshoot > 0 and overshoot**2 * (ex * ex + ey * ey) > EPSILON**2:
        return np.inf
    # An end that rests against a wall is blocked only on the side of the solid.
    nudged = along_ray + math.copysign(EPSILON, -turn) / math.sqrt(x * x + y * y)
    if 0 < nudged < 1 and along_ray * z < az + along_wall * (bz - az) - EPSILON:
        return along_ray
    return np.inf


@helper
def _turn(x: float, y: float) -> float:
    """A cheap stand-in for the angle of (x, y), rising from 0 to 1 over a full turn."""
    share = y / max(abs(x) + abs(y), 1e-300)
    return (2 - share if x < 0 else (share if y >= 0 else 4 + share)) / 4


@kernel
def clear_rays(walls: Floats, eye: Floats, targets: Floats) -> Bools:
    """Whether the ray from the eye to each target meets no wall.

    Walls are sorted into wedges around the eye. A wall that is taller than every ray and spans a whole wedge
    caps its depth: what lies deeper is hidden untested. The rest get the exact test.
    """
    ox, oy, oz = eye[0], eye[1], eye[2]
    wedges = 2048 if len(targets) > 2000 else 256
    reach, ceiling = 0.0, oz
    for t in range(len(targets)):
        reach = max(reach, (targets[t, 0] - ox) ** 2 + (targets[t, 1] - oy) ** 2)
        ceiling = max(ceiling, targets[t, 2])

    depth, starts = np.empty(wedges), np.empty(wedges + 1, np.int64)
    for wedge in range(wedges):
        depth[wedge], starts[wedge] = np.inf, 0
    nearest, spans = np.empty(len(walls)), np.empty((len(walls), 2), np.int64)
    for w in range(len(walls)):
        ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
        nearest[w] = squared_to_segment(0.0, 0.0, ax, ay, bx, by)
        if nearest[w] > reach + 1:
            spans[w, 0], spans[w, 1] = 0, 0
        elif nearest[w] < 1e-8:
            spans[w, 0], spans[w, 1] = 0, wedges
        else:
            first, last = _turn(ax, ay), _turn(bx, by)
            first, last = min(first, last), max(first, last)
            if last - first > 0.5:
                first, last = last, first + 1
            spans[w, 0], spans[w, 1] = int((first + 1 - 1e-5) * wedges), int((last + 1 + 1e-5) * wedges) + 1
            if min(walls[w, 4], walls[w, 5]) > ceiling + 2 * EPSILON:
                farthest = max(ax * ax + ay * ay, bx * bx + by * by) * (1 + 1e-6) + 1e-6
                for k in range(int((first + 1e-5) * wedges) + 1, int((last - 1e-5) * wedges)):
                    depth[k & (wedges - 1)] = min(depth[k & (wedges - 1)], farthest)

    for w in range(len(walls)):
        for k in range(spans[w, 0], spans[w, 1]):
            starts[k & (wedges - 1)] += nearest[w] <= depth[k & (wedges - 1)]
    for wedge in range(1, wedges):
        starts[wedge] += starts[wedge - 1]
    starts[wedges] = starts[wedges - 1]
    listed = np.empty(starts[wedges], np.int64)
    for w in range(len(walls)):
        for k in range(spans[w, 0], spans[w, 1]):
            if nearest[w] <= depth[k & (wedges - 1)]:
                starts[k & (wedges - 1)] -= 1
                listed[starts[k & (wedges - 1)]] = w

    clear = np.empty(len(targets), np.bool_)
    for t in range(len(targets)):
        x, y, z = targets[t, 0] - ox, targets[t, 1] - oy, targets[t, 2] - oz
        wedge, squared = int(_turn(x, y) * wedges) & (wedges - 1), x * x + y * y
        clear[t] = squared <= depth[wedge]
        k = starts[wedge]
        while clear[t] and k < starts[wedge + 1]:
            w = listed[k]
            if nearest[w] <= squared + 1:
                ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
                clear[t] = _hit(ax, ay, walls[w, 4] - oz, bx, by, walls[w, 5] - oz, x, y, z) == np.inf
            k += 1
    return clear


@kernel
def first_wall(walls: Floats, eye: Floats, target: Floats) -> tuple[int, float]:
    """The first wall that one ray meets and how far along the ray; -1 if it meets none."""
    ox, oy, oz = eye[0], eye[1], eye[2]
    x, y, z = target[0] - ox, target[1] - oy, target[2] - oz
    found, nearest = -1, np.inf
    for w in range(len(walls)):
        ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
        along = _hit(ax, ay, walls[w, 4] - oz, bx, by, walls[w, 5] - oz, x, y, z)
        if along < nearest:
            found, nearest = w, along
    return found, nearest
