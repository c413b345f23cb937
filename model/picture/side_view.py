"""One row of an option's points seen from the south, with the way from each to its node."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..declare.words import amount
from ..query.trace import DUPLICATE, NOT_PROJECTED, Trace
from ..world.units import Position
from . import colours
from .colours import faded
from .marks import Block, Dot, Mark, cross, line, text

if TYPE_CHECKING:
    from ..level.world import LevelWorld

MOST_POINTS, LEFT, TALLIES = 600, 44, 250


class Tally(NamedTuple):
    """What became of the points that were generated at one height."""

    height: float
    landed: int
    duplicates: int
    without_a_node: int


@dataclass(frozen=True, eq=False)
class SideView:
    trace: Trace
    world: "LevelWorld"
    near: Position | None  # The row nearest to this is shown, or else the middle one.

    @cached_property
    def row(self) -> Ints:
        ys = self.trace.generated[:, 1]
        y = ys[np.abs(ys - (ys.mean() if self.near is None else self.near[1])).argmin()]
        row = np.flatnonzero(np.isclose(ys, y))
        return row[:: -(-len(row) // MOST_POINTS)]

    @property
    def ends(self) -> Floats:
        """The row's two ends in plan, a little past its points."""
        points, margin = self.trace.generated[self.row], max(self.trace.points.spacing, 0.5)
        return np.array([[points[:, 0].min() - margin, points[0, 1]], [points[:, 0].max() + margin, points[0, 1]]])

    def tallies(self) -> list[Tally]:
        """They count the whole of each layer, and not only this row."""
        heights, layers = np.unique(self.trace.generated[:, 2].round(6), return_inverse=True)
        ranked = self.trace.ranked
        kinds = ranked.placed(), ranked.fates == DUPLICATE, ranked.fates == NOT_PROJECTED
        counts = (np.bincount(layers[kind], minlength=len(heights)).tolist() for kind in kinds)
        return list(map(Tally, heights.tolist(), *counts))

    def marks(self, width: float, height: float) -> Iterator[Mark]:
        right, foot = max(width - TALLIES, LEFT + 40), height - 8
        along = np.linspace(self.ends[0], self.ends[1], int(right - LEFT))
        ground, generated = self.world.ground(along), self.trace.generated
        low, high = min(ground.min(), generated[:, 2].min()) - 0.5, max(ground.max(), generated[:, 2].max()) + 0.5

        def xs(x: Floats) -> Floats:
            return np.interp(x, self.ends[:, 0], (LEFT, right))

        def ys(z: Floats) -> Floats:
            return np.interp(z, (low, high), (foot, 4))

        tops = np.fmax(self.world.geometry.blockers.top(along, np.nan), ground)
        for profile, colour in ((tops, faded(colours.WALL, 130)), (ground, colours.PLATFORM)):
            levels = ys(profile).round()
            starts = np.flatnonzero(np.diff(levels, prepend=-1)).tolist()
            for start, end in zip(starts, [*starts[1:], len(levels)], strict=True):
                yield Block((LEFT + start, float(levels[start])), (LEFT + end, height), colour)
        yield line(np.column_stack([xs(along[:, 0]), ys(ground)]), colours.LEDGE)
        starts, nodes = (
            np.column_stack([xs(one[self.row, 0]), ys(one[self.row, 2])])
            for one in (generated, self.trace.points.positions)
        )
        yield from _point_marks(starts, nodes, self.trace.ranked.fates[self.row])
        last = np.inf
        for tally in self.tallies():
            if (y := float(ys(np.array(tally.height)))) < last - 14:
                yield from _tally_marks(tally, right + 12, last := y)


def _point_marks(starts: Floats, nodes: Floats, fates: Ints) -> Iterator[Mark]:
    """The ways of duplicates go underneath, since they run along those of the points that took the node."""
    for place in np.argsort(fates != DUPLICATE, kind="stable").tolist():
        (x, y), (node_x, node_y) = starts[place].tolist(), nodes[place].tolist()
        if fates[place] == NOT_PROJECTED:
            yield from cross((x, y), 3.5, colours.REJECTED)
        elif fates[place] == DUPLICATE:
            yield line([(x, y), (node_x, node_y)], faded(colours.DIM, 70), 1)
            yield Dot((x, y), 2.5, colours.DIM)
        else:
            yield line([(x, y), (node_x, node_y)], colours.WARNING)
            yield Dot((x, y), 3.5, colours.VOID, colours.WARNING)
            yield Dot((node_x, node_y), 4, colours.GOOD)


def _tally_marks(tally: Tally, left: float, y: float) -> Iterator[Mark]:
    yield text((LEFT - 6, y), amount(tally.height, "m", 3), colours.DIM, align=1)
    yield text((left, y), f"{tally.landed:,} land", colours.GOOD)
    yield text((left + 62, y), f"{tally.duplicates:,} duplicate", colours.DIM)
    yield text((left + 152, y), f"{tally.without_a_node:,} no node", colours.REJECTED)
