"""Sorting nodes and triangles into squares, so that kernels find those near a point."""

import math

import numpy as np

from ...arrays import Floats, places_in_runs
from ...kernels.floors import Columns
from ...kernels.layers import Bins

_MARGIN = 1e-6
# Squares grow until the average triangle is in no more than this many.
_MOST_ENTRIES_EACH = 12


def binned(corners: Floats, least_side: float = 0.0) -> Bins:
    """`corners` has one corner for each node, or three for each triangle."""
    corners = np.ascontiguousarray(corners)
    plan = corners[..., :2].transpose(1, 0, 2) if len(corners) else np.zeros((1, 1, 2))
    margin = _MARGIN if corners.shape[1] == 3 else 0.0
    lows, highs = np.minimum.reduce(list(plan)) - margin, np.maximum.reduce(list(plan)) + margin
    low = np.array([column.min() for column in lows.T])
    size = np.array([column.max() for column in highs.T]) - low
    side = max(math.sqrt(size.prod() / (4 * len(lows))), size.max() / (4 * len(lows)), least_side, 1e-3)
    while True:
        first, last = (((ends - low) / side + 0.5).astype(np.int64) for ends in (lows, highs))
        spans = last - first + 1
        if (counts := spans[:, 0] * spans[:, 1]).sum() <= _MOST_ENTRIES_EACH * len(counts) + 50_000:
            break
        side *= 1.5
    across, rows = ((size / side + 0.5).astype(np.int64) + 1).tolist()
    items = np.repeat(np.arange(len(corners)), counts[: len(corners)])
    up, right = np.divmod(places_in_runs(counts[: len(corners)]), spans[items, 0])
    squares = (first[items, 1] + up) * across + first[items, 0] + right
    firsts = np.concatenate([[0], np.cumsum(np.bincount(squares, minlength=across * rows))])
    columns = Columns(float(low[0]), float(low[1]), float(side), across, rows)
    return Bins(columns, firsts, items[np.argsort(squares, kind="stable")], corners)
