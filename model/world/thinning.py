"""Keeping points that are far enough from those kept before them."""

import numpy as np

from ..arrays import Floats, Ints, lengths

# The squares that points are sorted into are numbered in 64 bits, so there are no more than this along a side.
_MOST_SQUARES = 2**30


def thinned(xy: Floats, room: Floats | float, most: int) -> Ints:
    """The places of up to `most` points, in order. Each that is kept rules out those nearer to it than its `room`."""
    room, tried = np.broadcast_to(room, len(xy)), 256 * most
    while len(kept := _first_come(xy[:tried], room[:tried], most)) < most and tried < len(xy):
        tried *= 8
    return kept


def _first_come(xy: Floats, room: Floats, most: int) -> Ints:
    """The points are sorted into squares as wide as the most room, so each has only nine of those to look in."""
    if not len(xy) or room.max() <= 0:
        return np.arange(min(len(xy), most))
    offsets = (xy - xy.min(axis=0))[:, :2]
    column, row = (offsets / (1.001 * max(room.max(), offsets.max() / _MOST_SQUARES))).astype(np.int64).T
    width = column.max() + 3
    squares, around = row * width + column, np.add.outer([-width, 0, width], [-1, 2]).ravel()
    order = np.argsort(squares)
    in_order, kept, free = squares[order], [], bytearray(b"\1" * len(xy))
    is_free, place = np.frombuffer(free, np.bool_), 0
    while place >= 0 and len(kept) < most:
        kept.append(place)
        a, b, c, d, e, f = in_order.searchsorted(squares[place] + around).tolist()
        near = np.concatenate([order[a:b], order[c:d], order[e:f]])
        is_free[near[lengths(xy[near] - xy[place]) < room[place]]] = False
        place = free.find(1, place + 1)
    return np.array(kept, np.int64)
