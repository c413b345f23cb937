"""Sorting nodes and triangles into squares, so that kernels find those near a point."""

import math

import numpy as np

from ..arrays import Floats
from ..kernels.floors import Columns
from ..kernels.layers import Bins, sort_into_squares

_MARGIN = 1e-6
# Squares grow until the average triangle is in no more than this many.
_MOST_ENTRIES_EACH = 12


def binned(corners: Floats, least_squares: int = 1) -> Bins:
    """`corners` has one corner for each node, or three for each triangle."""
    corners = np.ascontiguousarray(corners)
    # numpy is far quicker along long rows, so these are by corner, by axis and then by item.
    plan = corners[..., :2].transpose(1, 2, 0).copy() if len(corners) else np.zeros((1, 2, 1))
    margin = _MARGIN if corners.shape[1] == 3 else 0.0
    lows, highs, count = plan.min(axis=0) - margin, plan.max(axis=0) + margin, plan.shape[2]
    low = lows.min(axis=1, keepdims=True)
    width, depth = (highs.max(axis=1) - low[:, 0]).tolist()
    squares = max(4 * count, least_squares)
    side = max(math.sqrt(width * depth / squares), max(width, depth) / squares, 1e-3)
    most_entries = _MOST_ENTRIES_EACH * max(count, least_squares) + 50_000
    while True:
        first, last = (((ends - low) / side + 0.5).astype(np.int64) for ends in (lows, highs))
        if (last[0] - first[0] + 1) @ (last[1] - first[1] + 1) <= most_entries:
            break
        side *= 1.5
    columns = Columns(low.item(0), low.item(1), side, int(width / side + 0.5) + 1, int(depth / side + 0.5) + 1)
    return Bins(columns, *sort_into_squares(first, last, len(corners), columns), corners)
