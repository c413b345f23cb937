"""Floating cards of text: tooltips, the hover card and messages."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.picture.colours import DIM, INK, Colour, rgb
from ..model.picture.marks import SMALL, Block, Mark, shortened, text, text_width
from ..model.world.units import XY
from . import theme
from .controls import wrapped

LINE = SMALL + 3


class CardRow(NamedTuple):
    """One cell runs across the card. Several line up in columns, all but the first to the right."""

    cells: Sequence[str]
    colour: Colour = INK


def card(rows: Sequence[CardRow], near: XY, within: XY) -> list[Mark]:
    """The card stands beside the pointer, and is kept inside an area."""
    rows = [CardRow([shortened(cell, 420, SMALL) for cell in cells], colour) for cells, colour in rows]
    table = [cells for cells, _ in rows if len(cells) > 1]
    widths = [max(map(text_width, cells)) + 14 for cells in zip(*table, strict=True)]
    width = max(sum(widths) - 14, *(text_width(cells[0]) for cells, _ in rows)) + 20
    height = LINE * len(rows) + 12
    left = near[0] + 16 if near[0] + 16 + width < within[0] else max(near[0] - 12 - width, 0)
    top = near[1] + 18 if near[1] + 18 + height < within[1] else max(near[1] - 8 - height, 0)
    marks: list[Mark] = [
        Block((left - 1, top - 1), (left + width + 1, top + height + 1), theme.HOVER, 6),
        Block((left, top), (left + width, top + height), rgb(0x14171E), 5),
    ]
    for number, (cells, colour) in enumerate(rows):
        y = top + 6 + LINE * (number + 0.5)
        marks.append(text((left + 10, y), cells[0], colour))
        for place, cell in enumerate(cells[1:], 1):
            marks.append(text((left + width - 10 - sum(widths[place + 1 :]), y), cell, colour, align=1))
    return marks


def tooltip(words: str, near: XY, within: XY) -> list[Mark]:
    first, _, rest = words.partition("\n")
    rows = [CardRow([one]) for one in wrapped(first, 320)] + [CardRow([one], DIM) for one in wrapped(rest, 320)]
    return card(rows, near, within)


def banner(words: str, colour: Colour, width: float, top: float = 10) -> list[Mark]:
    """The message is centred at the top of an area."""
    lines = [shortened(one, width - 60, SMALL) for one in wrapped(words, width - 60)[:6]] or [""]
    half, bottom = max(map(text_width, lines)) / 2 + 12, top + LINE * len(lines) + 12
    return [
        Block((width / 2 - half - 1, top - 1), (width / 2 + half + 1, bottom + 1), colour, 6),
        Block((width / 2 - half, top), (width / 2 + half, bottom), rgb(0x14171E), 5),
        *(text((width / 2, top + 6 + LINE * (number + 0.5)), one, align=0.5) for number, one in enumerate(lines)),
    ]
