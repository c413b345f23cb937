"""Rays against walls. A wall is a row (ax, ay, bx, by, top at a, top at b, slope of the top) with its
solid on the left.

Every solid has a plane for a top, so a ray that passes through one either crosses a wall below the wall's top
or has an end inside it. These kernels judge the walls; the caller judges the ends.
"""

import math

import numpy as np

from ..arrays import EPSILON, Bools, Floats
from .compiler import helper, index, kernel
from .segments import squared_to_segment


@helper
def _hit(ax: float, ay: float, az: float, bx: float, by: float, bz: float, x: float, y: float, z: float) -> float:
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
    caps its depth: what lies deeper is hidden untested. The rest get the exact test. A flat solid needs only its
    near walls if it is taller than the eye, and only its far walls if not, where a falling ray is lowest.
    """
    ox, oy, oz = eye[0], eye[1], eye[2]
    wedges = 4096 if len(targets) > 30_000 else 1024 if len(targets) > 1000 else 128
    reach, ceiling = 0.0, 0.0
    for t in range(len(targets)):
        reach = max(reach, (targets[t, 0] - ox) ** 2 + (targets[t, 1] - oy) ** 2)
        ceiling = max(ceiling, targets[t, 2] - oz)

    depth, starts = np.empty(wedges), np.empty(wedges + 1, np.int64)
    for wedge in range(wedges):
        depth[wedge], starts[wedge] = np.inf, 0
    kept, spans, count = np.empty((len(walls), 7)), np.empty((len(walls), 2), np.int64), 0
    for w in range(len(walls)):
        ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
        az, bz, nearest = walls[w, 4] - oz, walls[w, 5] - oz, squared_to_segment(0.0, 0.0, ax, ay, bx, by)
        side = ax * by - ay * bx  # positive for a far wall
        if nearest > reach + 1 or (walls[w, 6] == 0 and (side if az > EPSILON else -side) > 1e-6):
            continue
        kept[count, 0], kept[count, 1], kept[count, 2], kept[count, 3] = ax, ay, az, bx
        kept[count, 4], kept[count, 5], kept[count, 6] = by, bz, nearest
        first, last = min(_turn(ax, ay), _turn(bx, by)), max(_turn(ax, ay), _turn(bx, by))
        if last - first > 0.5:
            first, last = last, first + 1
        if nearest < 1e-8:
            first, last = 0.0, 1.0
        elif min(az, bz) > ceiling + 2 * EPSILON:
            farthest = max(ax * ax + ay * ay, bx * bx + by * by) * (1 + 1e-6) + 1e-6
            for k in range(int((first + 1e-5) * wedges) + 1, int((last - 1e-5) * wedges)):
                depth[index(k & (wedges - 1))] = min(depth[index(k & (wedges - 1))], farthest)
        spans[count, 0], spans[count, 1] = (
            int((first + 1 - 1e-5) * wedges),
            int((last + 1 + 1e-5) * wedges) + 1,
        )
        count += 1

    for w in range(count):
        for k in range(spans[w, 0], spans[w, 1]):
            starts[index(k & (wedges - 1))] += kept[w, 6] <= depth[index(k & (wedges - 1))]
    for wedge in range(1, wedges):
        starts[wedge] += starts[wedge - 1]
    starts[wedges] = starts[wedges - 1]
    listed = np.empty(starts[wedges], np.int64)
    for w in range(count):
        for k in range(spans[w, 0], spans[w, 1]):
            wedge = index(k & (wedges - 1))
            if kept[w, 6] <= depth[wedge]:
                starts[wedge] -= 1
                listed[index(starts[wedge])] = w

    clear = np.empty(len(targets), np.bool_)
    for t in range(len(targets)):
        x, y, z = targets[t, 0] - ox, targets[t, 1] - oy, targets[t, 2] - oz
        wedge, squared = int(_turn(x, y) * wedges) & (wedges - 1), x * x + y * y
        open_so_far = squared <= depth[index(wedge)]
        if open_so_far:
            for k in range(index(starts[index(wedge)]), index(starts[index(wedge + 1)])):
                w = index(listed[k])
                if kept[w, 6] <= squared + 1 and (
                    _hit(kept[w, 0], kept[w, 1], kept[w, 2], kept[w, 3], kept[w, 4], kept[w, 5], x, y, z) < 2
                ):
                    open_so_far = False
                    break
        clear[t] = open_so_far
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
