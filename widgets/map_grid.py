"""A decision map: a cell for each input state, in the winner's colour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..model.arrays import Ints
from ..model.declare.words import figure
from ..model.neuro.controller import Controller
from ..model.neuro.decision_map import DecisionMap
from ..model.picture.colours import BAD, DIM, INK, PIN, VOID, WARNING, faded, shade
from ..model.picture.marks import SMALL, Block, Dot, Mark, line, shortened, text
from ..model.world.units import XY
from . import theme

HEADER, SIDE = 19, 76


@dataclass(frozen=True)
class MapGrid:
    controller: Controller
    map: DecisionMap
    size: XY
    probe: Sequence[float]
    rival: Ints | None = None  # These are another controller's winners, as places among these actions.

    @property
    def _corner(self) -> XY:
        return SIDE * max(len(self.map.down), 1), HEADER * len(self.map.across)

    @property
    def _cell(self) -> XY:
        (left, top), (rows, columns) = self._corner, self.map.winners.shape
        return min((self.size[0] - left) / columns, 130), min((self.size[1] - top) / rows, 64)

    def cell_at(self, pixel: XY) -> tuple[int, int] | None:
        column, row = (int((pixel[k] - self._corner[k]) // self._cell[k]) for k in (0, 1))
        return (
            (row, column) if 0 <= row < self.map.winners.shape[0] and 0 <= column < self.map.winners.shape[1] else None
        )

    def middle(self, row: int, column: int) -> XY:
        return self._corner[0] + (column + 0.5) * self._cell[0], self._corner[1] + (row + 0.5) * self._cell[1]

    def marks(self) -> list[Mark]:
        cells = (mark for row, column in np.ndindex(self.map.winners.shape) for mark in self._cell_marks(row, column))
        return [*self._headers(), *cells]

    def _headers(self) -> Iterator[Mark]:
        (left, top), (width, height) = (self._corner, self._cell)
        states, names = (self.map.states, self.controller.input_names)
        for depth, index in enumerate(self.map.across):
            y, x = HEADER * depth, left
            yield text((left - 6, y + 8), shortened(names[index], SIDE - 8, SMALL), DIM, align=1)
            for key, run in groupby(tuple(state) for state in states[0][:, self.map.across[: depth + 1]].tolist()):
                span = width * len(list(run))
                yield Block((x, y), (x + span - 2, y + HEADER - 2), theme.RAISED, 2)
                yield text((x + span / 2, y + 8), figure(key[-1]), align=0.5)
                x += span
        for depth, index in enumerate(self.map.down):
            y = top
            for key, run in groupby(tuple(state) for state in states[:, 0][:, self.map.down[: depth + 1]].tolist()):
                span = height * len(list(run))
                yield Block((SIDE * depth, y), (SIDE * (depth + 1) - 2, y + span - 2), theme.RAISED, 2)
                name = shortened(names[index], SIDE - 34, SMALL) if len(names[index]) > 7 else names[index]
                words = f"{name} {figure(key[-1])}"
                yield text((SIDE * (depth + 0.5), y + span / 2 - 1), words, align=0.5)
                y += span

    def _cell_marks(self, row: int, column: int) -> Iterator[Mark]:
        (x, y), (width, height), found = self.middle(row, column), self._cell, self.map
        low, high = (x - width / 2, y - height / 2), (x + width / 2 - 2, y + height / 2 - 2)
        winner = int(found.winners[row, column])
        margin, taught = (float(found.margins[row, column]), int(found.taught[row, column]))
        yield Block(low, high, faded(shade(winner), int(45 + 115 * min(margin, 1))), 3)
        tall = height >= 34
        yield text((x - 1, y - 1 - 7 * tall), shortened(self.controller.actions[winner], width - 4, SMALL), align=0.5)
        if tall:
            yield text((x - 1, y + 8), f"by {margin:.2f}", faded(INK, 210), 13, 0.5)
        if taught >= 0:
            yield Dot((low[0] + 6, low[1] + 6), 3.5, INK if taught == winner else BAD, VOID, 1)
        elif found.unknown[row, column]:
            yield Dot((low[0] + 8, low[1] + 8), 6.5, VOID)
            yield text((low[0] + 8, low[1] + 8), "?", WARNING, 14, 0.5)
        corners = [low, (high[0], low[1]), high, (low[0], high[1])]
        if self.rival is not None and self.rival[row, column] != winner:
            yield line(corners, PIN, 2, closed=True)
        if np.allclose(found.states[row, column], self.probe):
            yield line(corners, INK, 2.5, closed=True)
