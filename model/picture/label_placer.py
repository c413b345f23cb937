"""Placing labels clear of each other, and of the marks that matter."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..world.units import XY
from . import colours
from .marks import SMALL, Mark, label, text_width

Taken = tuple[float, float, float, float]  # These are a middle, half a width and half a height.
_HALF_HEIGHT, _PADDING = SMALL / 2 + 1, 4


class LabelPlacer:
    """Remembers the boxes that are taken on screen."""

    def __init__(self, taken: Iterable[Taken] = ()) -> None:
        self.taken = list(taken)

    def keep_clear(self, spots: Iterable[Sequence[float]], radius: float) -> None:
        self.taken += [(x, y, radius, radius) for x, y in spots]

    def take(self, words: str, spots: Sequence[XY], needed: bool = True) -> XY | None:
        """The first of the spots where the words cover nothing. If they are needed, they may go further away."""
        half = text_width(words) / 2 + _PADDING
        free = (
            (x, y)
            for x, y in chain(spots, _around(spots[0], half) if needed else ())
            if all(abs(y - v) >= _HALF_HEIGHT + h or abs(x - u) >= half + w for u, v, w, h in self.taken)
        )
        if (spot := next(free, spots[0] if needed else None)) is not None:
            self.taken.append((*spot, half, _HALF_HEIGHT))
        return spot

    def label(self, words: str, spots: Sequence[XY], colour: colours.Colour, needed: bool = True) -> list[Mark]:
        return label(spot, words, colour) if (spot := self.take(words, spots, needed)) else []


def _around(spot: XY, half: float) -> Iterator[XY]:
    for lines in (0, 1, -1, 2, -2, 3, -3):
        yield from ((spot[0] + aside * half, spot[1] + 2 * _HALF_HEIGHT * lines) for aside in (0, 1, -1))
