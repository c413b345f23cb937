"""Rays against walls. A wall is a row (ax, ay, bx, by, top at a, top at b, slope of the top) with its
solid on the left.

Every solid has a plane for a top, so a ray that passes through one either crosses a wall below the wall's top
or has an end inside it. These kernels judge the walls; the caller judges the ends.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..arrays import EPSILON, Bools, Floats, Ints
from .compiler import helper, index, kernel
from .outlines import Outlines, edges_near
from .segments import squared_to_segment

Spot = tuple[float, float, float]
Cells = NDArray[np.int32]

_RINGS = 62  # Each ring is a bit of one integer.
_MAYBE, _HIDDEN = 0, 1  # These are the columns of a shadow map.
# The shadow map leaves this much, in metres and in turns, to the exact test. It is far wider than rounding.
_MARGIN = 1e-5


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


@helper
def _box(spots: Floats) -> tuple[float, float, float, float, float, float]:
    """The lowest x, y and z, then the highest; all 0 for no spots."""
    left, low, floor = right, high, ceiling = (spots[0, 0], spots[0, 1], spots[0, 2]) if len(spots) else (0.0, 0.0, 0.0)
    for k in range(len(spots)):
        left, low, floor = min(left, spots[k, 0]), min(low, spots[k, 1]), min(floor, spots[k, 2])
        right, high, ceiling = max(right, spots[k, 0]), max(high, spots[k, 1]), max(ceiling, spots[k, 2])
    return left, low, floor, right, high, ceiling


@helper
def _rings(first: float, last: float) -> int:
    """A bit for each ring from the first up to, but not including, the last. Both are rounded down."""
    low = int(min(max(first, 0.0), _RINGS))
    return (1 << max(int(min(max(last, 0.0), _RINGS)), low)) - (1 << low)


@helper
def _shadow(near: float, far: float, low: float, high: float, floor: float, ceiling: float) -> tuple[int, int]:
    """The rings in which a wall may hide a target, and those in which it hides all that are straight behind it.

    The wall is `near` to `far` rings away and its top is `low` to `high`. Targets are `floor` to `ceiling` high.
    Heights are from the eye. The shadow of a wall below the eye ends where falling rays begin to pass over it.
    """
    maybe = _rings(near, max(far * floor / high, 0.0) + 1 if high < 0 else np.inf)
    if low > 0:
        return maybe, _rings(far * max(ceiling / low, 1.0) + 1, np.inf)
    return maybe, _rings(far + 1, near * ceiling / low if low < 0 else 0.0)


@helper
def _map_shadows(
    walls: Floats, near_walls: Ints, eye: Spot, scale: float, floor: float, ceiling: float, shadow_map: Ints, kept: Ints
) -> int:
    """Mark in each wedge the rings that may be hidden and those that are. List the walls that matter, and count them.

    A flat solid needs only its near walls if it is taller than the eye, and only its far walls if not, where a
    falling ray is lowest. A row of `kept` is the wall, its first wedge, one past its last, and its rings.
    """
    (ox, oy, oz), wedges, count = eye, len(shadow_map), 0
    for wedge in range(wedges):
        shadow_map[wedge, _MAYBE], shadow_map[wedge, _HIDDEN] = 0, 0
    for place in range(len(near_walls)):
        w = index(near_walls[place])
        ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
        az, side = walls[w, 4] - oz, ax * by - ay * bx  # The side is positive for a far wall.
        kept[count, 0] = w
        count += (walls[w, 6] != 0) | ((side if az > EPSILON else -side) <= 1e-6)
    for row in range(count):
        w = index(kept[row, 0])
        ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
        low, high = min(walls[w, 4], walls[w, 5]) - oz - _MARGIN, max(walls[w, 4], walls[w, 5]) - oz + _MARGIN
        near = math.sqrt(squared_to_segment(0.0, 0.0, ax, ay, bx, by))
        far = math.sqrt(max(ax * ax + ay * ay, bx * bx + by * by))
        maybe, hidden = _shadow((near - _MARGIN) * scale, (far + _MARGIN) * scale, low, high, floor, ceiling)
        first, last = min(_turn(ax, ay), _turn(bx, by)), max(_turn(ax, ay), _turn(bx, by))
        if last - first > 0.5:
            first, last = last, first + 1
        if near < 1e-4:
            first, last, hidden = 0.0, 1.0, 0
        begin, end = int((first + 1 - _MARGIN) * wedges), int((last + 1 + _MARGIN) * wedges) + 1
        inner, outer = int((first + 1 + _MARGIN) * wedges), int((last + 1 - _MARGIN) * wedges)
        for k in range(begin, end):
            shadow_map[index(k & (wedges - 1)), _MAYBE] |= maybe
            shadow_map[index(k & (wedges - 1)), _HIDDEN] |= hidden * ((inner < k) & (k < outer))
        kept[row, 1], kept[row, 2], kept[row, 3] = begin, end, maybe
    return count


@helper
def _read_shadows(cells: Cells, shadow_map: Ints, clear: Bools, loose: Cells, starts: Cells, doubts: Cells) -> None:
    """Read each target off the shadow map. List those that it leaves in doubt by wedge, with each wedge's start."""
    count = 0
    for wedge in range(len(starts)):
        starts[wedge] = 0
    for t in range(len(cells)):
        wedge, ring = index(cells[t] >> 6), cells[t] & 63
        clear[t], loose[index(count)] = ~shadow_map[wedge, _HIDDEN] >> ring & 1, t
        count += (shadow_map[wedge, _MAYBE] & ~shadow_map[wedge, _HIDDEN]) >> ring & 1
    for k in range(count):
        starts[index(cells[index(loose[k])] >> 6)] += 1
    for wedge in range(len(shadow_map)):
        starts[wedge + 1] += starts[wedge]
    for k in range(count):
        wedge = index(cells[index(loose[k])] >> 6)
        starts[wedge] -= 1
        doubts[index(starts[wedge])] = loose[k]


@kernel
def clear_rays(outlines: Outlines, walls: Floats, eyes: Floats, targets: Floats) -> Bools:
    """Whether the ray from each eye to each target meets no wall. The walls are the edges of the outlines.

    The plan around an eye is cut into wedges and rings, and each wall's shadow is mapped on those. That settles most
    targets. Each wall then gives the exact test to the rest, in its own wedges and rings.
    """
    count = len(targets)
    xs, ys, (left, low, floor, right, high, ceiling) = np.empty(count), np.empty(count), _box(targets)
    for t in range(count):
        xs[t], ys[t] = targets[t, 0], targets[t, 1]
    wedges = 4096 if count > 30_000 else 1024 if count > 1000 else 128
    clear, shadow_map = np.empty((len(eyes), count), np.bool_), np.empty((wedges, 2), np.int64)
    cells, loose, doubts = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    starts = np.empty(wedges + 1, np.int32)
    west, south, _, east, north, _ = _box(eyes)
    near_walls = edges_near(
        outlines, min(left, west) - 0.01, min(low, south) - 0.01, max(right, east) + 0.01, max(high, north) + 0.01
    )
    kept = np.empty((len(near_walls), 4), np.int64)
    for e in range(len(eyes) if count else 0):
        ox, oy, oz, seen = eyes[e, 0], eyes[e, 1], eyes[e, 2], clear[e]
        wide, deep = max(ox - left, right - ox), max(oy - low, high - oy)
        scale = (_RINGS - 1) / math.sqrt(wide * wide + deep * deep + 1)
        for t in range(count):
            x, y = xs[t] - ox, ys[t] - oy
            wedge, ring = np.int32(_turn(x, y) * wedges), np.int32(math.sqrt(x * x + y * y) * scale)
            cells[t] = (wedge & (wedges - 1)) << 6 | ring & 63
        kept_count = _map_shadows(walls, near_walls, (ox, oy, oz), scale, floor - oz, ceiling - oz, shadow_map, kept)
        _read_shadows(cells, shadow_map, seen, loose, starts, doubts)
        for row in range(kept_count):
            w, begin, end, rings = kept[row, 0], kept[row, 1], kept[row, 2], kept[row, 3]
            ax, ay, bx, by = walls[w, 0] - ox, walls[w, 1] - oy, walls[w, 2] - ox, walls[w, 3] - oy
            while begin < end:  # This repeats where the wall lies across the first wedge.
                first = begin & (wedges - 1)
                last = min(first + end - begin, wedges)
                for k in range(index(starts[first]), index(starts[last])):
                    t = index(doubts[k])
                    if seen[t] & rings >> (cells[t] & 63):
                        x, y, z = xs[t] - ox, ys[t] - oy, targets[t, 2] - oz
                        seen[t] = _hit(ax, ay, walls[w, 4] - oz, bx, by, walls[w, 5] - oz, x, y, z) > 2
                begin += last - first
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
