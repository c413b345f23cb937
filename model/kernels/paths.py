"""Shortest paths on a grid navgraph."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .compiler import index, kernel, lowest_bit, prefetch
from .grid import LinkBits

Nodes = NDArray[np.int32]

LEAST_GAIN = 1e-11  # A walk must be shorter by this much, so that rounding never decides between equal ones.


@kernel
def flood(
    links: LinkBits, offsets: Ints, spans: Floats, costs: Floats, ring: int, source: int, goals: Ints, limit: float
) -> tuple[Floats, Nodes, Nodes, bool]:
    """Dijkstra from one node, in cells, until all goals are reached or `limit` is passed.

    Gives each node's distance and parent, which are final for the nodes in the returned order, and whether the limit
    cut it short. A link costs its span times the mean of its ends' `costs`, if there are any. All 16 `offsets` of a
    node that is reached must be in the arrays, linked or not. Node 0 is never waited for.

    The queue is a `ring` of buckets one cell wide: no link is shorter, so all in a bucket are final together. A bucket
    is a linked list of entries, stale ones included. Its nodes first find the links that might gain, in a pass
    without branches, and then follow only those.
    """
    count, weighted = len(links), len(costs) > 0
    distance, is_goal, gains = np.empty(count), np.empty(count, np.bool_), np.empty(count, np.int32)
    parent, order, heads = np.empty(count, np.int32), np.empty(count + 1, np.int32), np.empty(ring, np.int32)
    entries = np.empty((count * min(ring, 16) + 1, 2), np.int32)  # An entry is a node and the next entry.
    for node in range(count):
        distance[node], is_goal[node] = np.inf, node == 0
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
            node = order[index(place)]
            here, bits, waiting = distance[index(node)] + LEAST_GAIN, 0, waiting - is_goal[index(node)]
            for k in range(16):
                bits |= (here + spans[k] < distance[index(node + offsets[k])]) << k
            gains[index(place - first)] = bits & links[index(node)]
        for place in range(first, settled):
            node, bits = order[index(place)], np.int64(gains[index(place - first)])
            here = distance[index(node)]
            while bits:
                k, bits = index(lowest_bit(bits)), bits & (bits - 1)
                other = index(node + offsets[k])
                total = here + (spans[k] * (costs[index(node)] + costs[other]) / 2 if weighted else spans[k])
                if total + LEAST_GAIN < distance[other]:
                    if distance[other] >= int(total) + 1:
                        into = index(int(total) & (ring - 1))
                        entries[index(pushed), 0], entries[index(pushed), 1] = other, heads[into]
                        heads[into], pushed = pushed, pushed + 1
                        prefetch(links, other)
                        prefetch(is_goal, other)
                        prefetch(distance, node + 3 * offsets[k])
                    distance[other], parent[other] = total, node
        bucket += 1
    return distance, parent, order[:settled], popped < pushed and waiting != 0
