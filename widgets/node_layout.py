"""Where nodes go, and how much of each is shown, so that all of them fit their pane."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ..model.declare.errors import JsonPath
from ..model.world.units import XY
from .controls import wrapped, wrapped_to
from .node_card import Node, Shape

MARGIN, GAP, ROW_GAP = 10, 14, 6
NARROWEST, NARROWEST_IN_DETAIL, WIDEST = 92, 124, 240
LOWEST_STRIP, USUAL_STRIP, HIGHEST_STRIP, MOST_LINES = 28, 40, 110, 6


class Layout(NamedTuple):
    nodes: list[Node]  # Their rows and columns are those on screen.
    shape: Shape
    words: dict[JsonPath, list[str]]
    starts: list[tuple[int, int]]  # Each row on screen shows this row of nodes, from this column on.
    tops: list[float]  # The last is the foot of them all.
    is_whole: bool  # Nothing was left out for lack of room.

    @property
    def pitch(self) -> float:
        return self.shape.width + GAP

    @property
    def extent(self) -> XY:
        return 2 * MARGIN + (max(node.column for node in self.nodes) + 1) * self.pitch - GAP, self.tops[-1]


def laid_out(nodes: Sequence[Node], size: XY, in_detail: bool) -> Layout:
    """Long rows go on below, and words and then pictures give way. In detail nothing does, and the pane scrolls."""
    columns, room = max(node.column for node in nodes) + 1, size[0] - 2 * MARGIN + GAP
    if not in_detail and columns > (most := max(int(room // (NARROWEST + GAP)), 3)):
        # The fewest columns that need no more rows leave the nodes widest.
        columns = min(range(3, most + 1), key=lambda count: len(_starts(nodes, count)))
    width = min(max(room // columns - GAP, NARROWEST_IN_DETAIL if in_detail else NARROWEST), WIDEST)
    nodes, starts = _wrapped(nodes, columns)
    rows = [[node for node in nodes if node.row == row] for row in range(len(starts))]
    bare = Shape(width, 0, 0)
    needs = [max((len(wrapped(one.words, bare.inner)) + bool(one.badge) for one in row), default=0) for row in rows]
    usual = USUAL_STRIP * any(node.has_strip for node in nodes)
    highest = max(min(HIGHEST_STRIP, int(bare.inner / 2)), usual) if usual else 0

    def heights(shape: Shape) -> list[float]:
        return [shape.height(need) + ROW_GAP for need in needs]

    def spare(shape: Shape) -> int:
        return int((size[1] - ROW_GAP - sum(heights(shape))) // len(rows))

    shapes = [Shape(width, usual, lines) for lines in range(MOST_LINES, 1, -1)]
    shapes += [Shape(width, min(usual, LOWEST_STRIP), 0), bare]
    shape = next((one for one in shapes if in_detail or spare(one) >= 0), bare)
    shape = shape._replace(strip=shape.strip and min(shape.strip + max(spare(shape), 0), highest))
    words = {one.id: _lines(one, shape, min(needs[one.row], shape.most_lines)) for one in nodes}
    tops = list(accumulate(heights(shape), initial=float(ROW_GAP)))
    return Layout(nodes, shape, words, starts, tops, shape.most_lines >= min(max(needs), MOST_LINES))


def _per_line(row: int, columns: int) -> int:
    """The sink stands at the end of the first row."""
    return max(columns - (row == 0), 1)


def _starts(nodes: Sequence[Node], columns: int) -> list[tuple[int, int]]:
    lasts = {node.row: node.column for node in sorted(nodes, key=lambda one: one.column) if node.gives}
    rows = range(max(node.row for node in nodes) + 1)
    return [(row, first) for row in rows for first in range(0, lasts.get(row, 0) + 1, _per_line(row, columns))]


def _wrapped(nodes: Sequence[Node], columns: int) -> tuple[list[Node], list[tuple[int, int]]]:
    starts = _starts(nodes, columns)

    def placed(node: Node) -> Node:
        if not node.gives:
            last_line = sum(row == 0 for row, _ in starts) - 1
            return replace(node, row=last_line, column=min(node.column, _per_line(0, columns)))
        column = node.column % _per_line(node.row, columns)
        return replace(node, row=starts.index((node.row, node.column - column)), column=column)

    return list(map(placed, nodes)), starts


def _lines(node: Node, shape: Shape, count: int) -> list[str]:
    """With its badge they are `count` lines, since a row's nodes are equally tall."""
    count = max(count - bool(node.badge), 1)
    lines = wrapped_to(node.words, shape.inner, count)
    return [line or " " for line in lines] + [" "] * (count - len(lines))
