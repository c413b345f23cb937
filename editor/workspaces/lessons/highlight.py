"""The ring round what a step points at."""

from collections.abc import Hashable

import dearpygui.dearpygui as dpg

from ....model.picture.colours import CLEAR, VOID, WARNING, faded
from ....model.picture.marks import Block, Dot, Mark, Patch, line
from ....model.world.units import Box
from ....widgets.screen import SCREEN
from ....widgets.view import Mounted, named
from .pointing import Place

ASIDE = ("outline", "tools", "status bar")
PANES = ("inspector", "why", "tabs", *ASIDE)
MARGIN, ARROW, FOOTROOM = 3, 11, 30


def box_of(mounted: Mounted) -> Box:
    is_pane = mounted.element.add is dpg.add_child_window  # A pane knows only its place in the window.
    x, y = SCREEN.unscaled(dpg.get_item_pos(mounted.item)) if is_pane else SCREEN.corner_of(mounted.item)
    width, height = SCREEN.size_of(mounted.item)
    return x, y, x + width, y + height


def _holds(parent: Mounted, wanted: Mounted) -> bool:
    return any(child is wanted or _holds(child, wanted) for child in parent.children)


def pane_of(element: Mounted) -> Mounted | None:
    return next((pane for pane in map(named, PANES) if pane is not None and _holds(pane, element)), None)


def frames_of(place: Place) -> tuple[Box, list[Box]]:
    """Its box, and the boxes that cut it off."""
    whole, pane = box_of(place.element), pane_of(place.element)
    box = whole
    if place.part is not None:
        left, top, right, bottom = place.part
        box = (whole[0] + left, whole[1] + top, whole[0] + right, whole[1] + bottom)
    return box, [whole, *([box_of(pane)] if pane else [])]


def box_on_screen(place: Place) -> Box | None:
    """There is no box until it has been drawn, nor while its middle is scrolled or panned out of view."""
    box, frames = frames_of(place)
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return box if all(left < x < right and top < y < bottom for left, top, right, bottom in frames) else None


def ring(place: Place, with_arrow: bool = True) -> list[Mark]:
    """The ring is edged in the background's colour, so that it shows on any heatmap."""
    if (box := box_on_screen(place)) is None:
        return []
    left, top, right, bottom = box[0] - MARGIN, box[1] - MARGIN, box[2] + MARGIN, box[3] + MARGIN
    x, y, corners = (left + right) / 2, (top + bottom) / 2, [(right, top), (right, bottom), (left, bottom), (left, top)]
    marks: list[Mark] = [
        Dot((x, y), right - x, CLEAR, colour, width)
        if place.is_round
        else line([(x, top), *corners], colour, width, closed=True)
        for colour, width in ((faded(VOID, 200), 6), (WARNING, 3))
    ]
    if not place.is_round:  # An arrow would cover the words of the next row.
        return [Block((left, top), (right, bottom), faded(WARNING, 45)), *marks]
    arrow = [[x, top - 3], [x - ARROW * 0.8, top - 3 - ARROW], [x + ARROW * 0.8, top - 3 - ARROW]]
    return [*marks, line(arrow, VOID, 3, closed=True), Patch(arrow, WARNING)] if with_arrow else marks


class Scroller:
    """It scrolls to a control that appears or shifts, and otherwise leaves scrolling to the learner."""

    def __init__(self) -> None:
        self._seen: Hashable = None

    def reveal(self, place: Place) -> None:
        pane = pane_of(place.element)
        if pane is None or pane.element.name == "tabs":
            return
        (_, top, _, bottom), (_, pane_top, _, pane_bottom) = box_of(place.element), box_of(pane)
        scrolling = _scrolling(pane, place.element).item
        scroll = dpg.get_y_scroll(scrolling)
        depth, height = top - pane_top + scroll / SCREEN.scale, pane_bottom - pane_top
        before, self._seen = self._seen, (place.element, scrolling, round(depth), round(height))
        if before != self._seen and bottom > top and not pane_top < top < bottom < pane_bottom - MARGIN:
            dpg.set_y_scroll(scrolling, max(depth + bottom - top + FOOTROOM - height, 0) * SCREEN.scale)


def _scrolling(pane: Mounted, element: Mounted) -> Mounted:
    """The outline's list scrolls in a pane of its own, under the search box."""
    inner = (one for one in pane.children if one.element.add is dpg.add_child_window and _holds(one, element))
    return next(inner, pane)
