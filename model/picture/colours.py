"""The colours of the canvas and of the data on it."""

import functools
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..world.entities import Entity

Colour = tuple[int, int, int, int]


def rgb(code: int, alpha: int = 255) -> Colour:
    return code >> 16, code >> 8 & 255, code & 255, alpha


def faded(colour: Colour, alpha: int) -> Colour:
    return colour[0], colour[1], colour[2], alpha


CLEAR = rgb(0, 0)
VOID = rgb(0x111318)
BLOCKED = rgb(0x181B22)
FLOOR = rgb(0x242A35)
NAVGRAPH = rgb(0x7E9CCB)
PLATFORM = rgb(0x2C3340)
LEDGE = rgb(0xA9B7CE)
AREA = rgb(0xB48EDA)
SLOW_AREA = rgb(0xB9854F)
WALL = rgb(0x707A8C)
LOW_COVER = rgb(0x9A8563)
SEE_THROUGH = rgb(0x35628F)
WALK_THROUGH = rgb(0x5C9468)

INK = rgb(0xE4E8EF)
DIM = rgb(0x939CAD)
BACKING = rgb(0x111318, 235)
ACCENT = rgb(0x5AA9FF)
GOOD = rgb(0x5FD3A6)
WARNING = rgb(0xF2BE5C)
BAD = rgb(0xFF7B72)
REJECTED = rgb(0xC9706B)
PIN = rgb(0xFF8FD8)
LINK = rgb(0x4FD6E0)
SECTION = rgb(0x98A3B8)
MOVE = rgb(0xFFA45C)
NOTE_INK = rgb(0xE6D690)
SHARED = rgb(0xC4A5F5)

# These are based on the Okabe-Ito set, which stays distinct with every common kind of colour blindness.
_DISTINCT = [rgb(code) for code in (0x56B4E9, 0xE69F00, 0xD98BB5, 0x2FBF91, 0xF0E442, 0xE8702A, 0x6D8DFF, 0xC9CED8)]

_SHADES = [rgb(code) for code in (0x7F9AD0, 0xC79A6B, 0x6FB897, 0xAE8CCB, 0xB5AD6A, 0xC47F8F)]

# These are evenly spaced samples of viridis (van der Walt and Smith, CC0), without its darkest tenth.
HEAT = [0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C, 0x22A884, 0x44BF70, 0x7AD151, 0xBDDF26, 0xFDE725]
CHANGE = [0x4DA3FF, 0x3E6EA8, 0x565C68, 0xB07F36, 0xFFAE34]


class Exact(tuple[int, int, int, int]):
    """A colour that stands for a value, and so is the same in both themes."""


# The first row is a colour's brightness in the dark theme, and the second its brightness in the light one.
_BRIGHTNESS = ((0, 20, 31, 50, 75, 105, 125, 160, 232, 255), (255, 254, 240, 219, 192, 160, 128, 96, 28, 12))
_IN_LIGHT = {
    VOID[:3]: (247, 248, 250),
    FLOOR[:3]: (236, 239, 244),
    BLOCKED[:3]: (212, 217, 226),
    WALL[:3]: (150, 159, 175),
    SECTION[:3]: (104, 114, 134),
    LOW_COVER[:3]: (205, 182, 143),
}


@functools.lru_cache(4096, typed=True)
def in_light(colour: Colour) -> Colour:
    """A dark theme's colour as the light theme shows it: with the same hue, and its brightness turned round."""
    if isinstance(colour, Exact):
        return colour
    channels = np.array(colour[:3], np.float64)
    was = float(channels @ (0.299, 0.587, 0.114))
    wanted = max(np.interp(was, *_BRIGHTNESS), min(np.ptp(channels), 98))  # A vivid colour must not turn black.
    turned = np.clip(wanted + (channels - was) * (0.8 if wanted > was else 1), 0, 255)
    red, green, blue = _IN_LIGHT.get(colour[:3]) or turned.round().astype(int).tolist()
    return red, green, blue, colour[3]


def distinct(index: int) -> Colour:
    """The colour of the entity at this place in its list."""
    return _DISTINCT[index % len(_DISTINCT)]


def shade(index: int) -> Colour:
    """The colour of the test, profile or action at this place in its list: quieter than any entity's."""
    return _SHADES[index % len(_SHADES)]


def ramp(stops: list[int], shares: Floats) -> Floats:
    """An RGBA row for each share from 0 to 1."""
    places, steps = np.linspace(0, 1, len(stops)), np.linspace(0, 1, 256)
    table = np.column_stack([np.interp(steps, places, channel) for channel in zip(*map(rgb, stops), strict=True)])
    return table.take((np.clip(shares, 0, 1) * 255).astype(np.int64), axis=0)


def entity_colours(entities: Sequence[Entity]) -> dict[str, Colour]:
    return {entity.id: distinct(index) for index, entity in enumerate(entities)}
