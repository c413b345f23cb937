"""Placing labels clear of each other."""

from collections.abc import Iterable, Sequence

from ..world.units import XY
from . import colours
from .marks import Mark, label, text_width


class LabelPlacer:
    """Remembers the spots that are taken on screen, each one line high, as its middle and half its width."""

    def __init__(self, taken: Iterable[tuple[float, float, float]] = ()) -> None:
        self.taken = list(taken)

    def take(self, words: str, spots: Sequence[XY], needed: bool = True) -> XY | None:
        """The first of the spots where the words cover nothing. If they are needed, any will do."""
        half = text_width(words) / 2
        free = ((x, y) for x, y in spots if all(abs(y - v) > 16 or abs(x - u) > half + w + 4 for u, v, w in self.taken))
        if (spot := next(free, spots[0] if needed else None)) is not None:
            self.taken.append((*spot, half))
        return spot

    def label(self, words: str, spots: Sequence[XY], colour: colours.Colour, needed: bool = True) -> list[Mark]:
        return label(spot, words, colour) if (spot := self.take(words, spots, needed)) else []
