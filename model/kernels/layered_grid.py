"""Linking, finding and searching the nodes of a grid whose floors lie above one another."""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from .compiler import index, kernel, lowest_bit, prefetch
from .layers import AHEAD, Bins, entries_at, square_at
from .paths import LEAST_GAIN, Nodes

# Rays are cast in single precision, so a triangle this near counts as in their way.
_MARGIN = 2e-3


@kernel
def link_nodes(beside: Nodes, used: Bools, parts: Ints) -> Nodes:
    """The used samples as nodes, with a column of neighbours for each row of `parts`; -1 for none.

    The first four are the steps of `beside`. Each later one is two earlier steps, and is open if both orders are.
    """
    numbers, count = np.empty(len(used) + 1, np.int32), 0
    for sample in range(len(used)):
        numbers[sample], count = count if used[sample] else -1, count + used[sample]
    numbers[len(used)] = -1
    table = np.empty((count, len(parts)), np.int32)
    for sample in range(len(used)):
        for way in range(4 if used[sample] else 0):
            table[numbers[sample], way] = numbers[beside[sample, way]]
    for first, end in ((4, min(8, len(parts))), (8, len(parts))):
        for node in range(count):
            for way in range(first, end):
                a, b = table[node, parts[way, 0]], table[node, parts[way, 1]]
                is_open = a >= 0 and b >= 0 and table[a, parts[way, 1]] == table[b, parts[way, 0]]
                table[node, way] = table[a, parts[way, 1]] if is_open else -1
    return table


@kernel
def rule_out_crowded(bins: Bins, triangles: Floats, knee: float, slack: float, is_open: Bools) -> bool:
    """A node stays open if no triangle meets its cell at `knee` above it, give or take `slack`.

    It gives up, and says so, where long slanting triangles would make this slower than casting rays.
    """
    columns, nodes = bins.columns, bins.corners
    wide, tall = columns.cell / 2 + _MARGIN, slack + _MARGIN
    work = 100 * (len(bins.firsts) + len(triangles))
    for t in range(len(triangles)):
        x, y, z = triangles[t, 0, 0], triangles[t, 0, 1], triangles[t, 0, 2]
        ax, ay, az = triangles[t, 1, 0] - x, triangles[t, 1, 1] - y, triangles[t, 1, 2] - z
        bx, by, bz = triangles[t, 2, 0] - x, triangles[t, 2, 1] - y, triangles[t, 2, 2] - z
        nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        reach = wide * (abs(nx) + abs(ny)) + tall * abs(nz)
        left, low = square_at(columns, x + min(min(ax, bx), 0.0) - _MARGIN, y + min(min(ay, by), 0.0) - _MARGIN)
        right, high = square_at(columns, x + max(max(ax, bx), 0.0) + _MARGIN, y + max(max(ay, by), 0.0) + _MARGIN)
        bottom, top = min(min(az, bz), 0.0) - tall, max(max(az, bz), 0.0) + tall
        work -= (right - left + 1) * (high - low + 1)
        if work < 0:
            return False
        for row in range(low * columns.across, (high + 1) * columns.across, columns.across):
            for node in range(index(bins.firsts[row + left]), index(bins.firsts[row + right + 1])):
                up = nodes[node, 0, 2] + knee - z
                off_plane = nx * (nodes[node, 0, 0] - x) + ny * (nodes[node, 0, 1] - y) + nz * up
                is_open[node] &= (up < bottom) | (up > top) | (abs(off_plane) > reach)
    return True


@kernel
def own_nodes_of(
    bins: Bins, is_open: Bools, points: Floats, starts: Floats, knee: float, slack: float, reach: float
) -> tuple[Ints, Floats]:
    """The open node of each point's own cell and where it is, if no other can be nearer; else -1.

    It must be within `reach`, and the point's height in `starts` within `slack` of its knee.
    """
    found, spots, nodes = np.empty(len(points), np.int64), np.empty((len(points), 2)), bins.corners
    cell, entries = bins.columns.cell, entries_at(bins, points)
    for point in range(len(points)):
        x, y, z, best, rivals = points[point, 0], points[point, 1], points[point, 2], -1, 0
        prefetch(nodes, 3 * entries[point + AHEAD, 0])
        for node in range(entries[point, 0], entries[point, 1]):
            dx, dy, dz = nodes[index(node), 0, 0] - x, nodes[index(node), 0, 1] - y, nodes[index(node), 0, 2] - z
            off_centre, away = max(abs(dx), abs(dy)), math.sqrt(dx * dx + dy * dy + dz * dz)
            # The next cell's node is farther in plan by more than this one's height makes up for.
            is_nearest = (dz * dz < cell * (cell - 2 * off_centre - 1e-6)) & (away < reach)
            is_clear = is_open[index(node)] & (abs(z + dz + knee - starts[point]) <= slack)
            best, rivals = node if is_nearest & is_clear else best, rivals + (away < cell)
        found[point] = best = best if rivals == 1 else -1
        spots[point, 0], spots[point, 1] = (nodes[best, 0, 0], nodes[best, 0, 1]) if best >= 0 else (x, y)
    return found, spots


@kernel
def flood_nodes(
    table: Nodes, spans: Floats, costs: Floats, ring: int, source: int, goals: Ints, limit: float
) -> tuple[Floats, Nodes, Nodes]:
    """As `paths.flood`, for nodes whose neighbours are in a table. Only the nodes in the returned order are final."""
    (count, ways), weighted = table.shape, len(costs) > 0
    padded, is_goal, gains = np.empty(count + 1), np.empty(count, np.bool_), np.empty(count, np.int32)
    parent, order, heads = np.empty(count, np.int32), np.empty(count + 1, np.int32), np.empty(ring, np.int32)
    entries = np.empty((count * min(ring, 16) + 1, 2), np.int32)  # An entry is a node and the next entry.
    distance, padded[0] = padded[1:], -np.inf  # Nothing gains by way of node -1.
    for node in range(count):
        distance[node], is_goal[node] = np.inf, False
    for bucket in range(ring):
        heads[bucket] = -1
    waiting = 0 if len(goals) else -1
    for goal in goals:
        waiting += not is_goal[index(goal)]
        is_goal[index(goal)] = True

    distance[source], parent[source], entries[0, 0], entries[0, 1], heads[0] = 0.0, source, source, -1, 0
    pushed, popped, settled, bucket = 1, 0, 0, 0
    while popped < pushed and waiting != 0 and bucket <= limit:
        first, entry, heads[bucket & (ring - 1)] = settled, heads[bucket & (ring - 1)], -1
        while entry >= 0:
            node, entry, popped = entries[index(entry), 0], entries[index(entry), 1], popped + 1
            order[index(settled)] = node
            settled += distance[index(node)] >= bucket
        for place in range(first, settled):
            node = index(order[index(place)])
            here, bits, waiting = distance[node] + LEAST_GAIN, 0, waiting - is_goal[node]
            for four in range(0, ways, 4):
                for k in range(4):
                    way = index(four + k)
                    bits |= (here + spans[way] < padded[index(table[node, way] + 1)]) << (four + k)
            gains[index(place - first)] = bits
        for place in range(first, settled):
            node, bits = index(order[index(place)]), np.int64(gains[index(place - first)])
            here = distance[node]
            while bits:
                way, bits = index(lowest_bit(bits)), bits & (bits - 1)
                other = index(table[node, way])
                total = here + (spans[way] * (costs[node] + costs[other]) / 2 if weighted else spans[way])
                if total + LEAST_GAIN < distance[other]:
                    if distance[other] >= int(total) + 1:
                        into = index(int(total) & (ring - 1))
                        entries[index(pushed), 0], entries[index(pushed), 1] = other, heads[into]
                        heads[into], pushed = pushed, pushed + 1
                        prefetch(table, other * index(ways))
                        prefetch(table, other * index(ways) + index(ways - 1))
                    distance[other], parent[other] = total, node
        bucket += 1
    return distance, parent, order[:settled]
