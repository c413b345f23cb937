"""True shortest paths across a mesh of triangles.

A shortest path bends only round corners that jut into the mesh. So this is Dijkstra over those corners, where a
corner's neighbours are whatever it sees in the wedge that its parent could not: between straight on and its wall.
"""

import heapq
import math
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .compiler import helper, kernel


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
    return rx * y - ry * x >= slack * (abs(rx) + abs(ry)) and x * ly - y * lx >= slack * (abs(lx) + abs(ly))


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
def _is_beaten(side: Wedge, through: Wedge, walked: float, to_first: Any, to_second: Any) -> bool:
    """Whether all that is seen of a side is nearer by way of one of its ends, so that no shortest path goes this way.

    Each end's lead is least at the far limit of what is seen.
    """
    (ax, ay, bx, by), (rx, ry, lx, ly) = side, through
    ex, ey = bx - ax, by - ay
    span = math.sqrt(ex * ex + ey * ey)
    for x, y, start, rest in ((lx, ly, 0.0, to_first), (rx, ry, 1.0, to_second)):
        share = (ax * y - ay * x) / (x * ey - y * ex)
        if -1e-9 <= share <= 1 + 1e-9:
            here = math.sqrt((ax + share * ex) ** 2 + (ay + share * ey) ** 2)
            if walked + here > rest + abs(share - start) * span + _LEAST_LEAD:
                return True
    return False


@kernel
def geodesics(
    mesh: Triangles, xy: Floats, probes: Floats, home: int, firsts: Ints, limit: float
) -> tuple[Floats, Ints]:
    """The distance and parent of every node, final for the goals within `limit` and for the nodes on their paths.

    The nodes in `xy` are the vertices, the start (in the triangle `home`), then the goals: those in triangle t begin at
    `firsts[t]`. Sight is judged by `probes`, which lie a hair inside their triangles.
    """
    _, corners, neighbours, ahead, behind, homes, juts = mesh
    start = len(ahead)
    distance, parent = np.full(len(xy), np.inf), np.full(len(xy), start)
    distance[start], queue = 0.0, [(0.0, start)]
    views = [(home, (1.0, 0.0, -1.0, 1.0)), (home, (-1.0, 1.0, -1.0, -1.0)), (home, (-1.0, -1.0, 1.0, 0.0))]
    waiting, farthest = len(xy) - start - 1, 0.0
    while queue:
        walked, root = heapq.heappop(queue)
        if walked > limit or (not waiting and walked >= farthest):
            break
        x, y = probes[root, 0], probes[root, 1]
        at_least = walked - abs(x - xy[root, 0]) - abs(y - xy[root, 1])
        if root != start and walked == distance[root]:
            on_x, on_y, a, b = x - probes[parent[root], 0], y - probes[parent[root], 1], ahead[root], behind[root]
            for wedge in ((on_x, on_y, xy[b, 0] - x, xy[b, 1] - y), (xy[a, 0] - x, xy[a, 1] - y, on_x, on_y)):
                rx, ry, lx, ly = wedge
                if _is_open(wedge):
                    views.append((homes[root], wedge))
                elif rx * ly - ry * lx > 1e-9 * (rx * lx + ry * ly):
                    # A walk along a crack turns right round its end, which takes two wedges.
                    views.append((homes[root], (rx, ry, -ry, rx)))
                    views.append((homes[root], (-ry, rx, lx, ly)))
        while views:
            triangle, wedge = views.pop()
            for k in range(-3, firsts[triangle + 1] - firsts[triangle]):
                node = corners[triangle, k] if k < 0 else firsts[triangle] + k
                if (k >= 0 or juts[node]) and _holds(wedge, probes[node, 0] - x, probes[node, 1] - y):
                    total = walked + math.sqrt((xy[node, 0] - xy[root, 0]) ** 2 + (xy[node, 1] - xy[root, 1]) ** 2)
                    if total < distance[node]:
                        if k < 0:
                            heapq.heappush(queue, (total, node))
                        elif distance[node] == np.inf:
                            waiting, farthest = waiting - 1, max(farthest, total)
                        distance[node], parent[node] = total, root
            for k in range(3):
                a, b, beyond = corners[triangle, k], corners[triangle, (k + 1) % 3], neighbours[triangle, k]
                side = xy[a, 0] - x, xy[a, 1] - y, xy[b, 0] - x, xy[b, 1] - y
                if beyond >= 0 and (b == root or _is_open(side)):
                    # Round the corner itself, nothing narrows the wedge.
                    through = wedge if b == root else _common(wedge, side)
                    if _is_open(through) and (
                        b == root or not _is_beaten(side, through, at_least, distance[a], distance[b])
                    ):
                        views.append((beyond, through))
    return distance, parent
