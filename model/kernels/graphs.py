"""A priority queue of nodes, shortest paths along listed links, and finding equal rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .compiler import helper, index, kernel


class Arcs(NamedTuple):
    """Each way that a link can be walked. Those that leave node n begin at `firsts[n]`."""

    firsts: Ints
    ends: Ints
    links: Ints


@helper
def _before(keys: Floats, ties: Ints, node: int, other: int) -> bool:
    a, b = index(node), index(other)
    return (keys[a] < keys[b]) | ((keys[a] == keys[b]) & (ties[a] < ties[b]))


@helper
def enqueue(heap: Ints, places: Ints, keys: Floats, ties: Ints, size: int, node: int) -> int:
    """Add a node to a binary heap, or move it up since its key fell. Give the new size. A node outside has place -1."""
    at = places[node]
    if at < 0:
        at, size = size, size + 1
    while at > 0 and _before(keys, ties, node, heap[index((at - 1) >> 1)]):
        above = heap[index((at - 1) >> 1)]
        heap[index(at)], places[index(above)], at = above, at, (at - 1) >> 1
    heap[index(at)], places[node] = node, at
    return size


@helper
def dequeue(heap: Ints, places: Ints, keys: Floats, ties: Ints, size: int) -> int:
    """Take out the first node, which leaves `size` of them."""
    first, node, at = heap[0], heap[size], 0
    while 2 * at + 1 < size:
        below = 2 * at + 1
        below += _before(keys, ties, heap[index(below + 1)], heap[index(below)])
        if not _before(keys, ties, heap[index(below)], node):
            break
        heap[index(at)], places[index(heap[index(below)])], at = heap[index(below)], at, below
    heap[index(at)], places[node], places[first] = node, at, -1
    return first


@kernel
def shortest_walks(arcs: Arcs, weights: Floats, is_open: Bools, source: int, limit: float) -> tuple[Floats, Ints, Ints]:
    """Dijkstra over the open links, up to `limit`: each node's distance and parent, and the order of those reached.

    Of equal walks, the one that was found first wins.
    """
    count = len(arcs.firsts) - 1
    distance, parent, order = np.empty(count), np.empty(count, np.int64), np.empty(count, np.int64)
    heap, places, found = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    for node in range(count):
        distance[node], places[node] = np.inf, -1
    distance[source], parent[source], found[source], heap[0] = 0.0, source, 0, source
    size, settled, gains = 1, 0, 0
    while size:
        size -= 1
        node = order[settled] = dequeue(heap, places, distance, found, size)
        settled += 1
        for arc in range(index(arcs.firsts[node]), index(arcs.firsts[node + 1])):
            other, total = arcs.ends[arc], distance[node] + weights[arc]
            if total < distance[index(other)] and total <= limit and is_open[arcs.links[arc]]:
                gains += 1
                distance[other], parent[other], found[other] = total, node, gains
                size = enqueue(heap, places, distance, found, size, other)
    return distance, parent, order[:settled]


@helper
def _slot_of(slots: Ints, listed: Ints, a: int, b: int, c: int) -> int:
    """Where a row is in a hash table of places in `listed`, or else the empty slot that it would take."""
    mixed = ((a * 0x1E3779B97F4A7C15 + b) * 0x3F58476D1CE4E5B9 + c) * 0x14D049BB133111EB
    slot = (mixed >> 32) & (len(slots) - 1)
    while slots[index(slot)] >= 0:
        row = index(slots[index(slot)])
        if (listed[row, 0] == a) & (listed[row, 1] == b) & (listed[row, 2] == c):
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def first_equal(listed: Ints, wanted: Ints) -> Ints:
    """For each wanted row of three numbers, the first listed one that equals it; -1 if there is none."""
    size = 2
    while size < 4 * len(listed):
        size *= 2
    slots, found = np.empty(size, np.int64), np.empty(len(wanted), np.int64)
    for slot in range(size):
        slots[slot] = -1
    for row in range(len(listed) - 1, -1, -1):
        slots[_slot_of(slots, listed, listed[row, 0], listed[row, 1], listed[row, 2])] = row
    for row in range(len(wanted)):
        found[row] = slots[_slot_of(slots, listed, wanted[row, 0], wanted[row, 1], wanted[row, 2])]
    return found
