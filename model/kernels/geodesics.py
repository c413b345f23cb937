"""True shortest paths across a mesh of triangles.

A shortest path bends only round corners that jut into the mesh. So this is Dijkstra over those corners, where a
corner's neighbours are whatever it sees in the wedge that its parent could not: between straight on and its wall.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .compiler import helper, index, kernel, whole
from .graphs import dequeue, enqueue


class Triangles(NamedTuple):
    """Side k of a triangle runs from its corner k to the next, with the inside on the left."""

    xy: Floats
    corners: Ints
    neighbours: Ints  # Each side has the triangle across it, or -1.
    ahead: Ints  # Each vertex has the next along the rim, or -1 if it is not on the rim.
    behind: Ints
    homes: Ints  # A vertex on the rim has the triangle whose side leads to the vertex ahead.
    juts: Bools


# A lead must be this many metres, so that rounding never drops a shortest path.
_LEAST_LEAD = 0.01

# A wedge is the directions from a first one, turning left by less than half a turn, to a second.
Wedge = tuple[float, float, float, float]


@helper
def _holds(wedge: Wedge, x: float, y: float) -> bool:
    rx, ry, lx, ly = wedge
    slack = -1e-10 * (abs(x) + abs(y))
    return (rx * y - ry * x >= slack * (abs(rx) + abs(ry))) & (x * ly - y * lx >= slack * (abs(lx) + abs(ly)))


@helper
def _common(wedge: Wedge, other: Wedge) -> Wedge:
    """Where two wedges overlap. If they do not, it has no width."""
    (rx, ry, lx, ly), (ax, ay, bx, by) = wedge, other
    if rx * ay - ry * ax >= 0 and ax * ly - ay * lx >= 0:
        rx, ry = ax, ay
    elif ax * ry - ay * rx < 0 or rx * by - ry * bx < 0:
        return 0.0, 0.0, 0.0, 0.0
    return (rx, ry, bx, by) if bx * ly - by * lx > 0 else (rx, ry, lx, ly)


@helper
def _is_open(wedge: Wedge) -> bool:
    return wedge[0] * wedge[3] - wedge[1] * wedge[2] > 0


@helper
def _is_nearer_by_an_end(side: Wedge, x: float, y: float, end: float, lead: float) -> bool:
    """Whether the spot of a side in the direction (x, y) is nearer by way of one end, 0 or 1, that has a lead."""
    ax, ay, bx, by = side
    ex, ey = bx - ax, by - ay
    share = (ax * y - ay * x) / (x * ey - y * ex)
    here = math.sqrt((ax + share * ex) ** 2 + (ay + share * ey) ** 2)
    nearer = lead + here > abs(share - end) * math.sqrt(ex * ex + ey * ey) + _LEAST_LEAD
    return nearer & (share >= -1e-9) & (share <= 1 + 1e-9)


@helper
def _look(views: Floats, count: int, triangle: int, entry: int, wedge: Wedge) -> int:
    """Put a wedge on the stack, if it has any width, with the triangle and the side that it enters, or -1 for none."""
    at = index(count)
    views[at, 0], views[at, 1], views[at, 2], views[at, 3] = wedge
    views[at, 4], views[at, 5] = triangle, entry
    return count + (_is_open(wedge) & (count + 1 < len(views)))


@helper
def _look_round(views: Floats, count: int, triangle: int, wedge: Wedge) -> int:
    rx, ry, lx, ly = wedge
    if not _is_open(wedge) and rx * ly - ry * lx > 1e-9 * (rx * lx + ry * ly):
        # A walk along a crack turns right round its end, which takes two wedges.
        count, wedge = _look(views, count, triangle, whole(-1), (rx, ry, -ry, rx)), (-ry, rx, lx, ly)
    return _look(views, count, triangle, whole(-1), wedge)


@kernel
def geodesics(
    mesh: Triangles, xy: Floats, probes: Floats, home: int, firsts: Ints, limit: float
) -> tuple[Floats, Ints]:
    """The distance and parent of every node, final for the goals within `limit` and for the nodes on their paths.

    The nodes in `xy` are the vertices, the start (in the triangle `home`), then the goals: those in triangle t begin at
    `firsts[t]`. Sight is judged by `probes`, which lie a hair inside their triangles.
    """
    _, corners, neighbours, ahead, behind, homes, juts = mesh
    start, views = len(ahead), np.empty((2 * len(corners) + 8, 6))
    distance, parent, places = np.empty(len(xy)), np.empty(len(xy), np.int64), np.empty(len(xy), np.int64)
    heap, numbers = np.empty(len(xy), np.int64), np.empty(len(xy), np.int64)
    for node in range(len(xy)):
        distance[node], parent[node], places[node], numbers[node] = np.inf, start, -1, node
    distance[start], heap[0], size = 0.0, start, 1
    count = _look(views, whole(0), home, whole(-1), (1.0, 0.0, -1.0, 1.0))
    count = _look(views, count, home, whole(-1), (-1.0, 1.0, -1.0, -1.0))
    count = _look(views, count, home, whole(-1), (-1.0, -1.0, 1.0, 0.0))
    waiting, farthest = len(xy) - start - 1, 0.0
    while size:
        size -= 1
        root = dequeue(heap, places, distance, numbers, size)
        walked, x, y, root_x, root_y = distance[root], probes[root, 0], probes[root, 1], xy[root, 0], xy[root, 1]
        if walked > limit or (not waiting and walked >= farthest):
            break
        at_least = walked - abs(x - root_x) - abs(y - root_y)
        if root != start:
            on_x, on_y, a, b = x - probes[parent[root], 0], y - probes[parent[root], 1], ahead[root], behind[root]
            count = _look_round(views, count, homes[root], (on_x, on_y, xy[b, 0] - x, xy[b, 1] - y))
            count = _look_round(views, count, homes[root], (xy[a, 0] - x, xy[a, 1] - y, on_x, on_y))
        while count:
            count -= 1
            at = index(count)
            wedge = views[at, 0], views[at, 1], views[at, 2], views[at, 3]
            triangle, entry = whole(views[at, 4]), whole(views[at, 5])
            for goal in range(index(firsts[index(triangle)]), index(firsts[index(triangle + 1)])):
                squared = (xy[goal, 0] - root_x) ** 2 + (xy[goal, 1] - root_y) ** 2
                may_gain = squared < (distance[goal] - walked + _LEAST_LEAD) ** 2
                if may_gain & _holds(wedge, probes[goal, 0] - x, probes[goal, 1] - y):
                    total, is_new = walked + math.sqrt(squared), distance[goal] == np.inf
                    waiting, farthest = waiting - is_new, max(farthest, total * is_new)
                    if total < distance[goal]:
                        distance[goal], parent[goal] = total, root
            # The side that the wedge came in by, and its two corners, have been dealt with.
            for k in range(entry + 2 if entry >= 0 else 0, entry + 3 if entry >= 0 else 3):
                a = corners[index(triangle), index(k) % index(3)]
                ax, ay = xy[index(a), 0], xy[index(a), 1]
                total = walked + math.sqrt((ax - root_x) ** 2 + (ay - root_y) ** 2)
                if (total < distance[index(a)]) & juts[index(a)] & _holds(wedge, ax - x, ay - y):
                    distance[a], parent[a] = total, root
                    size = enqueue(heap, places, distance, numbers, size, a)
            for turn in range(entry + 1, entry + 3 if entry >= 0 else 3):
                k = index(turn) % index(3)
                a, b = corners[index(triangle), k], corners[index(triangle), index(turn + 1) % index(3)]
                side = xy[index(a), 0] - x, xy[index(a), 1] - y, xy[index(b), 0] - x, xy[index(b), 1] - y
                # Round the corner itself, nothing narrows the wedge.
                through = rx, ry, lx, ly = wedge if b == root else _common(wedge, side)
                beyond = neighbours[index(triangle), k]
                if (beyond >= 0) & ((b == root) | _is_open(side)) & _is_open(through):
                    # No shortest path crosses a side if all that is seen of it is nearer by way of one of its ends.
                    is_beaten = _is_nearer_by_an_end(side, lx, ly, 0.0, at_least - distance[index(a)])
                    is_beaten |= _is_nearer_by_an_end(side, rx, ry, 1.0, at_least - distance[index(b)])
                    if (b == root) | ~is_beaten:
                        way_in = (corners[index(beyond), 1] == b) + 2 * (corners[index(beyond), 2] == b)
                        count = _look(views, count, beyond, way_in, through)
    return distance, parent
