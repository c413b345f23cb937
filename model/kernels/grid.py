"""Baking a grid navgraph and projecting onto it.

A node's links are the bits of one integer, a bit for each of `steps` (columns, rows). `frame` is the position
of the first node and the cell size.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..arrays import EPSILON, Bools, Floats, Ints
from .compiler import helper, index, kernel
from .outlines import Outlines, meets_an_edge
from .segments import offset_to_segment, squared_between_segments

LinkBits = NDArray[np.uint16]
Frame = tuple[float, float, float]
Window = tuple[int, int, int, int]  # A window is its first column and row, and one past the last of each.


@kernel
def carve(
    walkable: Bools, links: LinkBits, steps: Ints, frame: Frame, window: Window, edges: Floats, radius: float
) -> None:
    """Within the window, remove the nodes and links that come within the radius of any edge."""
    (x0, y0, cell), (first_column, first_row, end_column, end_row) = frame, window
    blocked, reach = (radius + EPSILON) ** 2, radius + 2.25 * cell
    for e in range(len(edges)):
        ax, ay, bx, by = edges[e, 0], edges[e, 1], edges[e, 2], edges[e, 3]
        left, right = (min(ax, bx) - reach - x0) / cell, (max(ax, bx) + reach - x0) / cell
        low, high = (min(ay, by) - reach - y0) / cell, (max(ay, by) + reach - y0) / cell
        for row in range(max(int(low), first_row), min(int(high) + 1, end_row)):
            for column in range(max(int(left), first_column), min(int(right) + 1, end_column)):
                if not walkable[row, column]:
                    continue
                x, y = x0 + column * cell, y0 + row * cell
                dx, dy = offset_to_segment(x, y, ax, ay, bx, by)
                squared = dx * dx + dy * dy
                if squared <= blocked:
                    walkable[row, column], links[row, column] = False, 0
                elif squared <= reach * reach:
                    # A link that makes less headway toward the edge than this cannot come near it.
                    headway = (squared - (radius + 1e-6) * math.sqrt(squared)) / cell
                    for k in range(len(steps)):
                        if steps[k, 0] * dx + steps[k, 1] * dy >= headway and links[row, column] >> k & 1:
                            to_x, to_y = x0 + (column + steps[k, 0]) * cell, y0 + (row + steps[k, 1]) * cell
                            if squared_between_segments(x, y, to_x, to_y, ax, ay, bx, by) <= blocked:
                                links[row, column] ^= 1 << k


@kernel
def own_nodes(walkable: Bools, frame: Frame, xy: Floats, reach: float) -> tuple[Ints, Floats, Ints]:
    """The node of each point's own cell (the lower one on a border) and where it is.

    Last come the points for which that will not do, since it is blocked or out of reach.
    """
    x0, y0, cell = frame
    rows, columns = walkable.shape
    nodes, spots, rest, count = np.empty(len(xy), np.int64), np.empty((len(xy), 2)), np.empty(len(xy), np.int64), 0
    for point in range(len(xy)):
        x, y = xy[point, 0] - x0, xy[point, 1] - y0
        column = int(min(max((x - EPSILON) / cell + 0.5, 0.0), columns - 1.0))
        row = int(min(max((y - EPSILON) / cell + 0.5, 0.0), rows - 1.0))
        near = (x - column * cell) ** 2 + (y - row * cell) ** 2 <= reach * reach
        nodes[point], spots[point, 0], spots[point, 1] = row * columns + column, x0 + column * cell, y0 + row * cell
        rest[index(count)] = point
        count += not near & walkable[index(row), index(column)]
    return nodes, spots, rest[:count]


@helper
def _nearest_node(
    walkable: Bools, frame: Frame, blockers: Outlines, free: float, x: float, y: float, reach: float
) -> int:
    """The nearest node, searched for in rings of cells outward. Up to `free`, nothing is in the way."""
    x0, y0, cell = frame
    rows, columns = walkable.shape
    home_column = int(min(max((x - x0) / cell + 0.5, 0.0), columns - 1.0))
    home_row = int(min(max((y - y0) / cell + 0.5, 0.0), rows - 1.0))
    off_centre = min(max(abs(x - x0 - home_column * cell), abs(y - y0 - home_row * cell)), cell / 2)
    best, least, ring = -1, reach, 0
    while ring < max(rows, columns) and ring * cell - off_centre <= least + 1e-6:
        for row in range(max(home_row - ring, 0), min(home_row + ring + 1, rows)):
            column, stride = home_column - ring, 1 if abs(row - home_row) == ring else 2 * ring
            while column <= min(home_column + ring, columns - 1):
                to_x, to_y, node = x0 + column * cell, y0 + row * cell, row * columns + column
                squared = (to_x - x) ** 2 + (to_y - y) ** 2
                # One test of three things costs less than three that are hard to foresee.
                if (column >= 0) & walkable[index(row), index(max(column, 0))] & (squared <= (least + 1e-6) ** 2):
                    distance = math.sqrt(squared)
                    wins = (distance <= least - EPSILON) | (
                        (distance <= least + EPSILON) & ((best < 0) | (node < best))
                    )
                    if wins and (distance <= free or not meets_an_edge(blockers, x, y, to_x, to_y)):
                        best, least = node, distance
                column += stride
        ring += 1
    return best


@kernel
def nearest_nodes(
    walkable: Bools, frame: Frame, blockers: Outlines, free: Floats, xy: Floats, reach: float
) -> tuple[Ints, Floats]:
    """The nearest walkable node within reach of each point, and where it is; -1 if there is none.

    A node across a blocker does not count, unless it is within the point's `free` distance. The lowest wins a tie.
    """
    x0, y0, cell = frame
    nodes, spots = np.empty(len(xy), np.int64), np.empty((len(xy), 2))
    for point in range(len(xy)):
        nodes[point] = _nearest_node(walkable, frame, blockers, free[point], xy[point, 0], xy[point, 1], reach)
        row, column = divmod(nodes[point], walkable.shape[1])
        spots[point, 0], spots[point, 1] = x0 + column * cell, y0 + row * cell
    return nodes, spots


@kernel
def label_islands(walkable: Bools, links: LinkBits, offsets: Ints) -> Ints:
    """The same number for nodes that are linked, counted from 0; -1 where there is no node. The arrays are flat."""
    labels, pending, count = np.empty(len(links), np.int64), np.empty(len(links), np.int64), 0
    for node in range(len(links)):
        labels[node] = -1
    for seed in range(len(links)):
        if walkable[seed] and labels[seed] < 0:
            labels[seed], pending[0], waiting = count, seed, 1
            while waiting:
                waiting -= 1
                node = pending[waiting]
                for k in range(len(offsets)):
                    if links[node] >> k & 1 and labels[node + offsets[k]] < 0:
                        labels[node + offsets[k]], pending[waiting], waiting = count, node + offsets[k], waiting + 1
            count += 1
    return labels
