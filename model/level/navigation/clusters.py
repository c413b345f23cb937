"""The union of many outlines, kept as clusters of those that touch, so that a change redoes only its own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, components
from ..faces import Shapes

# With more pairs of boxes than this, a tree is quicker than comparing them all.
_MOST_PAIRS = 100_000


def overlapping(boxes: Floats, others: Floats) -> Bools:
    """Whether each box (xmin, ymin, xmax, ymax) touches any of the others."""
    if len(boxes) * len(others) > _MOST_PAIRS:
        touching = shapely.STRtree(np.asarray(shapely.box(*boxes.T))).query(np.asarray(shapely.box(*others.T)))[1]
        return np.bincount(touching, minlength=len(boxes)) > 0
    (left, low, right, high), (west, south, east, north) = boxes.T, others.T[..., None]
    return ((left <= east) & (right >= west) & (low <= north) & (high >= south)).any(axis=0)


@dataclass(frozen=True, eq=False)
class Clusters:
    """It comes out the same to the last digit, whatever it was updated from."""

    # Each outline is kept under its id, with the shape that stands for it.
    shapes: dict[int, tuple[shapely.Geometry, shapely.Geometry]] = field(default_factory=dict)
    members: list[list[int]] = field(default_factory=list)
    unions: Shapes = field(default_factory=lambda: np.empty(0, object))
    boxes: Floats = field(default_factory=lambda: np.empty((0, 4)))
    changes: Floats = field(default_factory=lambda: np.empty((0, 4)))  # These are the boxes of all that came or went.

    def updated(self, outlines: Shapes, widen: Callable[[Shapes], Shapes], plain: Shapes) -> "Clusters":
        """The clusters of some outlines, once they are widened, and of some `plain` ones."""
        wide, narrow = ([one for one in some.tolist() if id(one) not in self.shapes] for some in (outlines, plain))
        came = np.concatenate([widen(np.array(wide, object)), np.array(narrow, object)])
        new = {id(one): (one, shape) for one, shape in zip(wide + narrow, came, strict=True)}
        gone = self.shapes.keys() - map(id, chain(outlines.tolist(), plain.tolist()))
        changed = np.array([*came, *(self.shapes[key][1] for key in gone)], object)
        is_stale = overlapping(self.boxes, shapely.bounds(changed))
        shapes = self.shapes | new
        for key in gone:
            del shapes[key]
        stale, kept = np.flatnonzero(is_stale).tolist(), np.flatnonzero(~is_stale)
        loose = [*new, *(key for place in stale for key in self.members[place] if key not in gone)]
        parts = np.array([shapes[key][1] for key in loose], object)
        groups = _touching(parts)
        unions = np.array([shapely.union_all(parts[one]) if len(one) > 1 else parts[one[0]] for one in groups], object)
        boxes = shapely.bounds(unions)
        return Clusters(
            shapes,
            [*(self.members[place] for place in kept.tolist()), *([loose[k] for k in one] for one in groups)],
            np.concatenate([self.unions[kept], unions]),
            np.concatenate([self.boxes[kept], boxes]),
            np.concatenate([self.boxes[stale], boxes]),
        )

    def parts_near(self, boxes: Floats) -> Shapes:
        """The union's polygons that may touch any of the boxes."""
        parts = shapely.get_parts(self.unions[overlapping(self.boxes, boxes)])
        return parts[_order_of(parts)]


def _order_of(shapes: Shapes) -> Ints:
    """An order that depends only on where the shapes are."""
    return np.lexsort([shapely.length(shapes), *shapely.bounds(shapes).T])


def _touching(shapes: Shapes) -> list[Ints]:
    """The places of the shapes, in groups that chains of touching ones join."""
    if len(shapes) < 2:
        return list(np.arange(len(shapes))[:, None])
    order = _order_of(shapes)
    labels = components(len(shapes), *shapely.STRtree(shapes).query(shapes, "intersects"))[order]
    return np.split(order[labels.argsort(kind="stable")], np.cumsum(np.bincount(labels))[:-1])
