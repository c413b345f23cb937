"""Buttons that show an icon. Each icon is a few marks in a square of 20 pixels."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import dearpygui.dearpygui as dpg
import numpy as np
from PIL import Image

from ..model.picture.colours import CLEAR, INK, faded, rgb
from ..model.picture.marks import Dot, Line, Mark, Patch
from ..model.picture.pillow_marks import draw_marks
from . import theme
from .screen import SCREEN
from .view import Element, Item, element

SIDE, _DRAWN_AT = 20, 4
_WHITE = rgb(0xFFFFFF)


def _pairs(numbers: Sequence[float]) -> list[list[float]]:
    return (np.reshape(numbers, (-1, 2)) * _DRAWN_AT).tolist()


def _line(*numbers: float, width: float = 1.5) -> Mark:
    return Line(_pairs(numbers), _WHITE, width * _DRAWN_AT)


def _loop(*numbers: float) -> Mark:
    return _line(*numbers, *numbers[:4])


def _fill(*numbers: float, alpha: int = 255) -> Mark:
    return Patch(_pairs(numbers), faded(_WHITE, alpha))


def _shape(*numbers: float) -> list[Mark]:
    return [_fill(*numbers, alpha=80), _loop(*numbers)]


def _dot(x: float, y: float, radius: float, alpha: int = 255) -> Mark:
    return Dot((x * _DRAWN_AT, y * _DRAWN_AT), radius * _DRAWN_AT, faded(_WHITE, alpha), _WHITE, 1.5 * _DRAWN_AT)


def _arc(x: float, y: float, radius: float, start: float, end: float, width: float = 1.5) -> Mark:
    angles = np.radians(np.linspace(start, end, 16))
    return _line(*np.column_stack([x + radius * np.cos(angles), y - radius * np.sin(angles)]).flat, width=width)


_ICONS: dict[str, list[Mark]] = {
    "select": [_fill(5, 2, 16, 12, 11, 12.3, 13.5, 17.3, 11, 18.5, 8.6, 13.4, 5, 17)],
    "why?": [_arc(10, 6.5, 3.8, 180, -60, 2), _line(12, 9.7, 10, 11, 10, 13.5, width=2), _dot(10, 16.8, 0.6)],
    "entity": [_dot(10, 6, 2.5), _fill(3.5, 18, 4.5, 13.5, 8, 11, 12, 11, 15.5, 13.5, 16.5, 18)],
    "box": _shape(3, 4, 17, 4, 17, 16, 3, 16),
    "wall": [_line(3, 17, 6, 6, 18, 4, width=3.2)],
    "round": [_dot(10, 10, 7, 80)],
    "polygon": _shape(9, 3, 17, 7, 15, 16, 6, 17, 3, 9),
    "hole": [_line(10, 4, 16, 4, 16, 16, 4, 16, 4, 4, 10, 4, width=4)],
    "area": [_loop(3, 4, 17, 4, 17, 16, 3, 16), _line(3, 11, 10, 4), _line(5, 16, 17, 4), _line(12, 16, 17, 11)],
    "platform": [_line(1, 16, 19, 16), *_shape(5, 16, 5, 8, 15, 8, 15, 16)],
    "ramp": _shape(2, 16, 17, 5, 17, 16),
    "route": [_line(4, 16, 7, 7, 12, 13, 16, 5), _dot(4, 16, 1.3), _fill(18, 1.5, 18, 8, 12.5, 5)],
    "waypoint": [_loop(4, 15, 10, 4, 16, 15), _dot(4, 15, 1.7), _dot(10, 4, 1.7), _dot(16, 15, 1.7)],
    "link": [
        _arc(10, 12, 6.5, 180, 10),
        _fill(13, 10.5, 19.6, 10, 16.6, 15),
        _line(1, 17, 6, 17),
        _line(14, 17, 19, 17),
    ],
    "ruler": [_loop(2, 6, 18, 6, 18, 14, 2, 14), *(_line(x, 6, x, 10, width=1.2) for x in (6, 10, 14))],
    "expect": [_dot(10, 10, 7.3, 0), _line(6.3, 10, 9, 13, 14, 7, width=2)],
    "note": [
        _loop(3, 4, 17, 4, 17, 14, 9, 14, 6, 17.5, 6, 14, 3, 14),
        _line(6, 7.5, 14, 7.5),
        _line(6, 10.5, 11, 10.5),
    ],
    "snap": [_line(*ends, width=1.2) for at in (6, 14) for ends in [(at, 2, at, 18), (2, at, 18, at)]]
    + [_dot(14, 6, 2)],
    "lock": [
        _fill(4, 9, 16, 9, 16, 18, 4, 18),
        _arc(10, 6.5, 3.5, 0, 180),
        _line(6.5, 6, 6.5, 9),
        _line(13.5, 6, 13.5, 9),
    ],
}


@functools.cache
def _texture(icon: str, side: int) -> Item:
    """It is white, and its button tints it."""
    large = Image.new("RGB", (SIDE * _DRAWN_AT, SIDE * _DRAWN_AT))
    draw_marks(large, _ICONS[icon])
    pixels = np.ones((side, side, 4), np.float32)
    pixels[..., 3] = np.asarray(large.convert("L").resize((side, side), Image.Resampling.LANCZOS)) / 255
    return dpg.add_static_texture(side, side, pixels.ravel().tolist(), parent=dpg.add_texture_registry())


def icon_toggle(icon: str, on: bool, run: Callable[[], object], margin: int, **settings: Any) -> Element:
    """The `margin` is the room above and below the icon."""
    colours = {"Button": theme.CHOSEN, "ButtonHovered": theme.CHOSEN} if on else {"Button": CLEAR}
    return element(
        dpg.add_image_button,
        texture_tag=_texture(icon, round(SIDE * SCREEN.scale)),
        width=SIDE,
        height=SIDE,
        tint_color=SCREEN.colour(INK if on else rgb(0xB4BCCA)),
        on=lambda _: run(),
        theme=theme.variant(FramePadding=(4, margin), **colours),
        **settings,
    )
