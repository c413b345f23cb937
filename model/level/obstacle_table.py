"""A level's obstacles as arrays, of which an edit redoes only the rows that it touches."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, count

import numpy as np

from ..arrays import Floats, rows
from .level import Obstacle
from .prisms import ring_edges

# These are the columns of `traits`.
SIDES, HEIGHT, BLOCKS_MOVEMENT, BLOCKS_SIGHT = range(4)


@dataclass(frozen=True, eq=False)
class ObstacleTable:
    obstacles: Sequence[Obstacle] = ()
    names: Sequence[str] = ()
    edges: list[Floats] = field(default_factory=list)
    joined_edges: Floats = field(default_factory=lambda: np.empty((0, 4)))
    traits: Floats = field(default_factory=lambda: np.empty((0, 4)))
    changed: Sequence[Floats] = ()  # These are the edges of each obstacle that came or went in the last update.

    def updated(self, obstacles: Sequence[Obstacle]) -> "ObstacleTable":
        """The table of these obstacles. The rows before the first change and after the last are kept."""
        first = _shared_start(self.obstacles, obstacles)
        shared_end = _shared_start(self.obstacles[first:][::-1], obstacles[first:][::-1])
        last, new = len(self.obstacles) - shared_end, obstacles[first : len(obstacles) - shared_end]
        old = dict(zip(map(id, self.obstacles[first:last]), self.edges[first:last], strict=True))
        came = {id(one): ring_edges(one.rings) for one in new if id(one) not in old}
        edges = [came[id(one)] if id(one) in came else old.pop(id(one)) for one in new]
        traits = [
            (len(sides), one.height, one.stops_walking, one.stops_sight) for one, sides in zip(new, edges, strict=True)
        ]
        start, end = (int(self.traits[:row, SIDES].sum()) for row in (first, last))
        return ObstacleTable(
            obstacles,
            [*self.names[:first], *(one.id for one in new), *self.names[last:]],
            [*self.edges[:first], *edges, *self.edges[last:]],
            np.concatenate([self.joined_edges[:start], *edges, self.joined_edges[end:]]),
            np.concatenate([self.traits[:first], rows(traits, 4), self.traits[last:]]),
            [*came.values(), *old.values()],
        )


def _shared_start(first: Sequence[Obstacle], second: Sequence[Obstacle]) -> int:
    """How many obstacles at the start of both lists are the very same objects."""
    return next(compress(count(), map(operator.is_not, first, second)), min(len(first), len(second)))
