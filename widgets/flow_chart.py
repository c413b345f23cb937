"""Boxes in columns, joined from left to right. Each can be lit, and clicked."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..model.picture.colours import ACCENT, DIM, INK, Colour, faded
from ..model.picture.marks import SMALL, TEXT, Block, Mark, Patch, line, shortened, text, text_width
from ..model.world.units import XY, Box
from . import theme
from .controls import column, note, pane, sketch
from .inputs import Pointer
from .view import Element

HEADER, TALL, SHORT, SPACE, GUTTER, WIDEST, CAPTION = 20, 42, 24, 5, 34, 260, 22


class Card(NamedTuple):
    id: Hashable
    title: str
    words: str  # A card without these is one line high.
    colour: Colour
    lit: bool
    open: Callable[[], object]
    hint: str  # This is shown while the pointer is over it.
    value: str = ""
    share: float | None = None  # This much of a bar along its foot is filled.


class FlowChart:
    def __init__(self) -> None:
        self.boxes: dict[Hashable, Box] = {}
        self._over: Hashable = None

    def element(
        self, columns: Mapping[str, Sequence[Card]], links: Sequence[tuple[Hashable, Hashable]], size: XY, caption: str
    ) -> Element:
        cards = {card.id: card for stack in columns.values() for card in stack}
        height = HEADER + max(sum(_height(card) + SPACE for card in stack) for stack in columns.values())
        width = size[0] - 18 * (height > size[1] - CAPTION)
        pitch = min((width + GUTTER - 2) / len(columns), WIDEST + GUTTER)
        self.boxes, titles = {}, []
        for place, (title, stack) in enumerate(columns.items()):
            left, top = round(1 + place * pitch), HEADER
            titles.append(text((left, 8), title, DIM))
            for card in stack:
                self.boxes[card.id] = (left, top, round(left + pitch - GUTTER), top + _height(card))
                top += _height(card) + SPACE

        def pointed(event: Pointer) -> None:
            x, y = event.at
            under = (key for key, box in self.boxes.items() if box[0] <= x <= box[2] and box[1] <= y <= box[3])
            self._over = None if event.kind == "leave" else next(under, None)
            if event.kind == "release" and not event.dragged and self._over in cards:
                chosen, self._over = cards[self._over], None  # The chart may be gone before the pointer leaves it.
                chosen.open()

        wires = [mark for ends in links for mark in self._wire(*(cards[end] for end in ends))]
        faces = [mark for card in cards.values() for mark in _face(card, self.boxes[card.id], card.id == self._over)]
        drawing = sketch(width, height, titles, wires, faces, pointer=pointed, name="chart")
        words = shortened(cards[self._over].hint if self._over in cards else caption, size[0] - 10, SMALL)
        room = pane(drawing, height=int(size[1] - CAPTION), theme=theme.flush())
        return column(room, note(words, size[0], name="chart/caption"))

    def _wire(self, source: Card, sink: Card) -> Iterator[Mark]:
        start, end, is_lit = self.boxes[source.id], self.boxes[sink.id], source.lit and sink.lit
        (x0, y0), (x1, y1) = (start[2], (start[1] + start[3]) / 2), (end[0], (end[1] + end[3]) / 2)
        along, colour = np.linspace(0, 1, 12), sink.colour if is_lit else theme.HOVER
        curve = np.column_stack([x0 + (x1 - 7 - x0) * along, y0 + (y1 - y0) * along**2 * (3 - 2 * along)])
        yield line(curve, colour, 2.5 if is_lit else 1.5)
        yield Patch([[x1 - 8, y1 - 4], [x1 - 1, y1], [x1 - 8, y1 + 4]], colour)


def _height(card: Card) -> int:
    return TALL if card.words else SHORT


def _face(card: Card, box: Box, is_hovered: bool) -> Iterator[Mark]:
    left, top, right, bottom = box
    rim = ACCENT if is_hovered else card.colour if card.lit else theme.BORDER
    yield Block((left - 1, top - 1), (right + 1, bottom + 1), rim, 6)
    yield Block((left + 1, top + 1), (right - 1, bottom - 1), theme.PANEL, 4)
    yield Block((left + 1, top + 1), (right - 1, bottom - 1), faded(card.colour, 60 if card.lit else 10), 4)
    room, ink = right - left - 16, INK if card.lit else DIM
    yield text((left + 8, top + 11), shortened(card.title, room - text_width(card.value) - 4), ink, TEXT)
    yield text((right - 8, top + 12), card.value, ink, align=1)
    yield text((left + 8, top + 29), shortened(card.words, room, SMALL), ink)
    if card.share is not None:
        filled = (right - left - 8) * min(max(card.share, 0), 1)
        yield Block((left + 4, bottom - 4), (left + 4 + filled, bottom - 2), card.colour)
