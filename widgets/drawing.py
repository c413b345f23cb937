"""Marks as Dear PyGui's drawing items."""

from collections.abc import Callable, Sequence
from typing import Any

import dearpygui.dearpygui as dpg

from ..model.picture.colours import CLEAR
from ..model.picture.marks import Block, Dot, Line, Mark, Patch, Text
from .fonts import able_to_draw
from .screen import SCREEN


def redraw(parent: int | str, items: list[int | str], old: Sequence[Mark], new: Sequence[Mark]) -> None:
    """`items` show the old marks and are brought up to date. Changing an item is far quicker than making one."""
    kept = 0
    for was, mark in zip(old, new, strict=False):
        if type(was) is not type(mark) or (was != mark and _font_of(was) != _font_of(mark)):
            break
        if was != mark:
            dpg.configure_item(items[kept], **_drawing(mark)[1])
        kept += 1
    if len(items) - kept > kept:  # Deleting them all is one call.
        dpg.delete_item(parent, children_only=True)
        items.clear()
        kept = 0
    while len(items) > kept:
        dpg.delete_item(items.pop())
    for mark in new[kept:]:
        draw, settings = _drawing(mark)
        items.append(draw(parent=parent, **settings))
        if font := _font_of(mark):
            dpg.bind_item_font(items[-1], font)


def _font_of(mark: Mark) -> int | str:
    return able_to_draw(mark.text, size=mark.size) if type(mark) is Text else 0


def _drawing(mark: Mark) -> tuple[Callable[..., int | str], dict[str, Any]]:
    zoom, place, tint = SCREEN.scale, SCREEN.place, SCREEN.colour
    match mark:
        case Line(points, colour, width):
            points = points if zoom == 1 else [*map(place, points)]
            return dpg.draw_polyline, {"points": points, "color": tint(colour), "thickness": width * zoom}
        case Patch(points, colour):
            return dpg.draw_polygon, {
                "points": [*map(place, [*points, points[0]])],
                "color": tint(colour),
                "fill": tint(colour),
            }
        case Block(low, high, colour, rounding):
            box = {"pmin": place(low), "pmax": place(high), "rounding": rounding * zoom}
            return dpg.draw_rectangle, box | {"color": CLEAR, "fill": tint(colour)}
        case Dot(at, radius, fill, rim, width):
            ring = {"center": place(at), "radius": radius * zoom, "thickness": width * zoom}
            return dpg.draw_circle, ring | {"color": tint(rim), "fill": tint(fill)}
        case Text(at, words, colour, size):
            # At a size between two whole ones, letters are stretched and lose their lowest row.
            return dpg.draw_text, {"pos": place(at), "text": words, "color": tint(colour), "size": round(size * zoom)}
