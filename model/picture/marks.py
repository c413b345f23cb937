"""Lines, dots and text in pixels. The canvas draws them with Dear PyGui, and PNG files with Pillow."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..world.units import XY
from .colours import BACKING, CLEAR, INK, Colour
from .typefaces import font_for

# Text sizes are line heights, as in Dear PyGui.
TEXT, SMALL = 17, 15


class Line(NamedTuple):
    points: list[list[float]]
    colour: Colour
    width: float


class Patch(NamedTuple):
    """A filled convex polygon."""

    points: list[list[float]]
    colour: Colour


class Block(NamedTuple):
    """A filled rectangle."""

    low: XY
    high: XY
    colour: Colour
    rounding: float = 0


class Dot(NamedTuple):
    at: XY
    radius: float
    fill: Colour
    rim: Colour = CLEAR
    width: float = 1.5


class Text(NamedTuple):
    at: XY  # This is the top left corner.
    text: str
    colour: Colour
    size: int


Mark = Line | Patch | Block | Dot | Text


_letter_scale = 8.0  # Letters this large lose next to nothing by being fitted to whole pixels.


def fit_letters_to_pixels(scale: float) -> None:
    """Measure text as a window draws it that gives each letter a whole number of pixels, at this scale."""
    global _letter_scale
    _letter_scale = scale
    text_width.cache_clear()


@functools.lru_cache(4096)
def text_width(text: str, size: int = SMALL) -> float:
    scale = _letter_scale
    return font_for(text, round(scale * size)).getlength(text) / scale


def shortened(text: str, width: float, size: int = TEXT) -> str:
    """The text on one line, cut with an ellipsis to fit."""
    text = " ".join(text[:300].splitlines())
    if text_width(text, size) <= width:
        return text
    while text and text_width(text + "…", size) > width:
        text = text[: min(len(text) - 1, int(len(text) * width / text_width(text, size)) + 1)]
    return text + "…"


def line(points: ArrayLike, colour: Colour, width: float = 1.5, closed: bool = False) -> Line:
    corners = np.asarray(points, dtype=np.float64).tolist()
    return Line(corners + corners[:1] if closed else corners, colour, width)


def text(at: Sequence[float], words: str, colour: Colour = INK, size: int = SMALL, align: float = 0) -> Text:
    """Text centred on `at` in height. `align` is 0 for left, 0.5 for centred and 1 for right."""
    return Text((round(at[0] - align * text_width(words, size)), round(at[1] - size / 2)), words, colour, size)


def label(at: Sequence[float], words: str, colour: Colour = INK, align: float = 0.5) -> list[Mark]:
    """Text on a dark backing, readable over a heatmap."""
    mark = text(at, shortened(words, 320, SMALL), colour, SMALL, align)
    (x, y), width = mark.at, text_width(mark.text)
    return [Block((x - 4, y - 1), (x + width + 4, y + SMALL + 1), BACKING, 4), mark]


def cross(at: Sequence[float], half: float, colour: Colour, width: float = 1.5) -> list[Mark]:
    x, y = at
    return [line([(x - half, y - way * half), (x + half, y + way * half)], colour, width) for way in (1, -1)]
