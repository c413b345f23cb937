"""What a recording's answers show of a level that is not at hand."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, lengths
from ..recording.reader import Recording
from ..recording.recorded_world import Answered
from ..world.contract import NO_SPOT
from ..world.units import Box
from .decided import Decided
from .inspection import Inspection

UNKNOWN, BLOCKED, WALKABLE = 0, 1, 2
MOST_ACROSS = 120


class Ground(Inspection):
    """A grid in plan. A square is walkable if anything was ever found or stood in it."""

    def __init__(self, recording: Recording, bounds: Box) -> None:
        super().__init__(recording)
        cell = max(math.ceil(max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / MOST_ACROSS), 1)
        self._corner, self._cell = np.array(bounds[:2]), cell
        self.squares = np.zeros(np.ceil((bounds[2:] - self._corner) / cell).astype(np.int64)[::-1], np.int8)

    def inspect(self, decided: Decided, answers: Sequence[Answered]) -> None:
        self._mark(decided.block.positions(decided.frame.cast)[1], WALKABLE)
        for one in answers:
            if one.question in ("project", "walk_ends"):
                landed, spots = one.parts
                self._mark(landed[spots != NO_SPOT], WALKABLE)
                self._mark(
                    one.points[(spots == NO_SPOT) | (lengths((landed - one.points)[:, :2]) > self._cell)], BLOCKED
                )
            elif one.question in ("reachable", "paths", "cover"):
                self._mark(one.parts[0], WALKABLE)
            elif one.question == "project_on_island":
                self._mark(one.parts[0][one.parts[1] != NO_SPOT], WALKABLE)

    def _mark(self, positions: Floats, state: int) -> None:
        places = np.floor((positions[:, :2] - self._corner) / self._cell)
        x, y = places[((places >= 0) & (places < self.squares.shape[::-1])).all(axis=1)].astype(np.int64).T
        self.squares[y, x] = np.maximum(self.squares[y, x], state)

    def boxes(self, state: int) -> Floats:
        """The squares in that state, with those in one row joined: (xmin, ymin, xmax, ymax) for each run."""
        edges: Ints = np.diff((self.squares == state).astype(np.int64), axis=1, prepend=0, append=0)
        (y, first), last = np.nonzero(edges > 0), np.nonzero(edges < 0)[1]
        return np.column_stack([first, y, last, y + 1]).astype(np.float64) * self._cell + np.tile(self._corner, 2)
