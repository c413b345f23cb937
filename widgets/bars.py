"""Rows of horizontal bars on one scale. Each is thin, under its words, which so never cross its edge."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..model.picture.colours import DIM, INK, Colour
from ..model.picture.marks import SMALL, Block, Mark, line, shortened, text
from . import theme

ROW_HEIGHT = 21


class Bar(NamedTuple):
    size: float  # NaN draws no bar.
    colour: Colour
    words: str
    words_colour: Colour = INK


class BarRow(NamedTuple):
    label: str
    bars: Sequence[Bar]  # They stand side by side, one under each heading.
    colour: Colour = INK


def bar_table(
    headings: Sequence[tuple[str, Colour]], rows: Sequence[BarRow], width: float, label_width: float, full: float = 1e-9
) -> list[Mark]:
    sizes = [bar.size for row in rows for bar in row.bars if math.isfinite(bar.size)]
    low, high = min([0, *sizes]), max([full, *sizes])
    pitch = (width - label_width) / len(headings)
    scale = (pitch - 6) / (high - low)
    marks: list[Mark] = [
        text((label_width + pitch * place + 4, 9), words, colour) for place, (words, colour) in enumerate(headings)
    ]
    for number, row in enumerate(rows, 1):
        top = ROW_HEIGHT * number
        marks.append(text((0, top + 9), shortened(row.label, label_width - 6, SMALL), row.colour))
        for place, bar in enumerate(row.bars):
            left = label_width + pitch * place
            zero = left - low * scale
            marks.append(Block((left, top), (left + pitch - 6, top + 19), theme.FIELD, 3))
            if math.isfinite(bar.size):
                start, end = sorted((zero, zero + bar.size * scale))
                marks.append(Block((start, top + 15), (end, top + 19), bar.colour, 1))
                marks += [line([(zero, top + 14), (zero, top + 20)], DIM, 1)] if low < 0 else []
            marks.append(text((left + 4, top + 7), shortened(bar.words, pitch - 12, SMALL), bar.words_colour))
    return marks


def table_height(rows: Sequence[BarRow]) -> int:
    return ROW_HEIGHT * (len(rows) + 1)
