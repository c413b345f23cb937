"""Where a grid's nodes are and which way they link."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...kernels.grid import Window
from ...world.units import Box
from ..navgraphs import GridNavigation

# Each step is followed by its opposite; 4 and 8 neighbours are the first 4 and 8.
_HALF = [(1, 0), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-1, 2), (-2, 1)]
STEPS = np.array([(sign * x, sign * y) for x, y in _HALF for sign in (1, -1)], dtype=np.int64)


@dataclass(frozen=True)
class Lattice:
    """Node number `row * columns + column` stands at (x0, y0) + (column, row) * cell."""

    x0: float
    y0: float
    cell: float
    columns: int
    rows: int
    neighbours: int

    @classmethod
    def of(cls, grid: GridNavigation, bounds: Box) -> "Lattice":
        cell, (columns, rows) = grid.cell, grid.cells_in(bounds)
        return cls(bounds[0] + cell / 2, bounds[1] + cell / 2, cell, int(columns), int(rows), grid.neighbours)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def steps(self) -> Ints:
        return STEPS[: self.neighbours]

    @property
    def offsets(self) -> Ints:
        """What each step adds to a node's number."""
        return self.steps[:, 0] + self.steps[:, 1] * self.columns

    def positions(self, nodes: NDArray[np.integer]) -> Floats:
        row, xy = nodes // self.columns, np.empty((len(nodes), 2))
        xy[:, 0], xy[:, 1] = self.x0 + (nodes - row * self.columns) * self.cell, self.y0 + row * self.cell
        return xy

    def nodes_in(self, window: Window) -> Ints:
        return (np.arange(window[1], window[3])[:, None] * self.columns + np.arange(window[0], window[2])).ravel()

    def positions_in(self, window: Window) -> Floats:
        return self.positions(self.nodes_in(window))

    def window_around(self, xy: Floats, margin: float) -> Window:
        (left, low), (right, high) = xy.min(axis=0).tolist(), xy.max(axis=0).tolist()

        def place(metres: float, count: int) -> int:
            return min(max(math.floor(metres / self.cell), 0), count)

        return (
            place(left - margin - self.x0, self.columns),
            place(low - margin - self.y0, self.rows),
            place(right + margin - self.x0 + 2 * self.cell, self.columns),
            place(high + margin - self.y0 + 2 * self.cell, self.rows),
        )
