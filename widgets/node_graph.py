"""Rows of wired nodes on Dear PyGui's node editor. It lays them out itself, so dragging a node reorders it."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, Protocol, cast

import dearpygui.dearpygui as dpg
import numpy as np

from ..model.declare.errors import JsonPath
from ..model.picture.colours import DIM, faded
from ..model.world.units import XY
from . import theme
from .controls import column
from .inputs import LEFT, RIGHT, Pointer
from .node_card import Node, Placed, card
from .node_layout import GAP, MARGIN, ROW_GAP, Layout, laid_out
from .screen import SCREEN
from .texture import Texture
from .view import Element, Item, element

_MAPS_IN_A_ROW = 8


class Listener(Protocol):
    def select(self, node: JsonPath | None) -> None: ...
    def connect(self, source: JsonPath, sink: JsonPath) -> None: ...
    def disconnect(self, source: JsonPath, sink: JsonPath) -> None: ...
    def drop(self, node: JsonPath, row: int, column: int) -> None: ...
    def node_menu(self, node: JsonPath) -> None: ...
    def add_menu(self, after: JsonPath | None = None) -> None: ...


class NodeGraph:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._placed: dict[JsonPath, Placed] = {}
        self._links: dict[Item, tuple[JsonPath, JsonPath]] = {}
        self._structure: Hashable = None
        self._generation = 0
        self._scroll, self._size, self._extent = [0.0, 0.0], (1.0, 1.0), (1.0, 1.0)
        self._layout: Layout | None = None
        self.in_detail = False
        self._maps, self._painted = Texture(), cast(object, None)
        self._revealed: Hashable = None
        self._shown_to: Hashable = None
        self._subject: Hashable = None
        self._held: Placed | None = None
        self._wire_from: Placed | None = None
        self._panning = False
        self._last: XY = (0, 0)

    def element(
        self, subject: Hashable, nodes: Sequence[Node], links: Sequence[tuple[JsonPath, JsonPath]], size: XY
    ) -> Element:
        """A new `subject` starts a fresh view."""
        if subject != self._subject:
            self._subject, self._scroll = subject, [0.0, 0.0]
        layout = self._layout = laid_out(nodes, size, self.in_detail)
        nodes, self._size, self._extent = layout.nodes, size, layout.extent
        self._follow(nodes)
        structure = (subject, tuple(node.id for node in nodes), tuple(links), self._generation)
        if structure != self._structure:
            self._structure = structure
            self._placed = {node.id: Placed(node, (0, 0), *(dpg.generate_uuid() for _ in range(3))) for node in nodes}
            self._links = {dpg.generate_uuid(): link for link in links}
        for node in nodes:
            placed = self._placed[node.id]
            placed.node = node
            placed.at = MARGIN + node.column * layout.pitch - self._scroll[0], layout.tops[node.row] - self._scroll[1]
        maps = self._heatmaps(layout)
        wires = [_wire(self._placed[source], self._placed[sink], item) for item, (source, sink) in self._links.items()]
        editor = element(
            dpg.add_node_editor,
            [card(one, layout.shape, layout.words[path], maps.get(path)) for path, one in self._placed.items()],
            wires,
            width=int(size[0]),
            height=int(size[1]),
            on=self._wired,
            delink_callback=self._unwired,
            pointer=self._pointed,
            contents=structure,
            key=subject,
        )
        return column(editor, name="nodes")

    def _heatmaps(self, layout: Layout) -> dict[JsonPath, Element]:
        """They share one texture, which is painted again only when one of them changes."""
        maps = {node.id: node.heatmap for node in layout.nodes if node.heatmap and layout.shape.strip}
        width, height = map(round, SCREEN.place(layout.shape.map_size))
        corners = [(place % _MAPS_IN_A_ROW * width, place // _MAPS_IN_A_ROW * height) for place in range(len(maps))]
        if maps and self._painted != (wanted := (maps, width, height)):
            image = np.zeros((corners[-1][1] + height, _MAPS_IN_A_ROW * width, 4), np.uint8)
            for (x, y), one in zip(corners, maps.values(), strict=True):
                image[y : y + height, x : x + width] = one.maps.image(one.stage, (width, height))
            self._maps.put(self._maps.pixels_of(image))
            self._painted = wanted
        box = (0, 0, *layout.shape.map_size)
        return {
            path: self._maps.stretched((x, y, x + width, y + height), box)
            for path, (x, y) in zip(maps, corners, strict=True)
        }

    def _follow(self, nodes: Sequence[Node]) -> None:
        chosen = next((node for node in nodes if node.selected), None) or next((n for n in nodes if n.leads), None)
        if chosen is not None and chosen.id != self._revealed and self._held is None:
            self._scroll_to(chosen)
            self._revealed = chosen.id
            self._shown_to = self._shown_to if chosen.selected else None  # What was asked for beats the leader.
        self._scroll_by(0, 0)

    def _scroll_to(self, node: Node) -> None:
        if (layout := self._layout) is None:
            return
        spans = (
            (node.column * layout.pitch, (node.column + 1) * layout.pitch - GAP + 2 * MARGIN),
            (layout.tops[node.row] - ROW_GAP, layout.tops[node.row + 1]),
        )
        self._scroll = [min(max(self._scroll[k], spans[k][1] - self._size[k]), spans[k][0]) for k in (0, 1)]

    def reveal(self, name: str) -> bool:
        """Bring the node with this element's name into view, once for each layout, and say whether it was due."""
        node = next((one.node for one in self._placed.values() if one.node.name == name), None)
        if node is None or self._shown_to == (wanted := (self._subject, name, self._size)):
            return False
        self._shown_to = wanted
        self._scroll_to(node)
        return True

    def _scroll_by(self, x: float, y: float) -> None:
        self._scroll = [
            min(max(self._scroll[k] + step, 0), max(self._extent[k] - self._size[k], 0))
            for k, step in enumerate((x, y))
        ]

    def toggle_detail(self) -> None:
        self.in_detail = not self.in_detail

    def forget(self) -> None:
        """Nothing is on show."""
        self._subject, self._layout, self._painted, self._extent = None, None, None, (0.0, 0.0)

    @property
    def leaves_out(self) -> bool:
        return self._layout is not None and not self._layout.is_whole

    def _wired(self, pins: Sequence[Item]) -> None:
        self._wire_from = None
        source = next((one for one in self._placed.values() if one.outlet == pins[0]), None)
        sink = next((one for one in self._placed.values() if one.inlet == pins[1]), None)
        if source and sink:
            self.listener.connect(source.node.id, sink.node.id)

    def _unwired(self, sender: Item, link: Item, user_data: Any) -> None:
        if link in self._links:
            self.listener.disconnect(*self._links[link])

    def _node_at(self, screen: XY, slack: float = 0) -> tuple[Placed | None, float]:
        """Give the node under a spot, and how far past its right side the spot is."""
        for placed in self._placed.values():
            (left, top), (width, height) = SCREEN.corner_of(placed.item), SCREEN.size_of(placed.item)
            if left - slack <= screen[0] <= left + width + slack and top <= screen[1] <= top + height:
                return placed, screen[0] - left - width
        return None, 0

    def _pointed(self, event: Pointer) -> None:
        if event.kind == "wheel":
            sideways = event.shift or self._extent[1] <= self._size[1] + ROW_GAP
            self._scroll_by(*((-60 * event.wheel, 0) if sideways else (0, -50 * event.wheel)))
        elif event.kind == "press":
            self._last, (near, past_right) = event.screen, self._node_at(event.screen, slack=9)
            on_pin = near is not None and any(map(_pin_hovered, (near.inlet, near.outlet)))
            self._held = None if on_pin or event.button != LEFT else self._node_at(event.screen)[0]
            self._wire_from = near if on_pin and past_right > -12 and event.button == LEFT else None
            self._panning = event.button == RIGHT or (event.button == LEFT and near is None)
            if self._held is not None:
                self.listener.select(self._held.node.id)
        elif event.kind == "drag" and self._panning:
            self._scroll_by(self._last[0] - event.screen[0], self._last[1] - event.screen[1])
            self._last = event.screen
        elif event.kind == "release":
            self._released(event)

    def _released(self, event: Pointer) -> None:
        listener = self.listener
        held, wire_from, under = self._held, self._wire_from, self._node_at(event.screen, slack=9)[0]
        self._held = self._wire_from = None
        if event.button == RIGHT and not event.dragged:
            listener.add_menu() if under is None else listener.node_menu(under.node.id)
        elif held is not None and (layout := self._layout) and held.item in {one.item for one in self._placed.values()}:
            x, y = SCREEN.unscaled(dpg.get_item_pos(held.item))
            has_moved = math.dist((x, y), held.at) > 1.5  # It has not, if its weight was dragged.
            self._generation += has_moved  # The node goes back into line.
            if event.dragged and has_moved:
                reach = min((layout.tops[1] - layout.tops[0]) / 2, 40)
                line = sum(y + self._scroll[1] + reach > top for top in layout.tops[1:])
                row, first = [*layout.starts, (layout.starts[-1][0] + 1, 0)][line]
                listener.drop(held.node.id, row, first + round((x + self._scroll[0] - MARGIN) / layout.pitch))
        elif wire_from is not None and under is None and event.dragged:
            listener.add_menu(wire_from.node.id)
        elif event.button == LEFT and not event.dragged and under is None:
            listener.select(None)


def _pin_hovered(pin: Item) -> bool:
    return dpg.does_item_exist(pin) and bool(dpg.get_item_state(pin).get("hovered"))


def _wire(source: Placed, sink: Placed, item: Item) -> Element:
    """A wire that goes back to the start of the next line is faint, since it runs behind the nodes."""
    look = theme.variant(Node_Link=faded(DIM, 45)) if sink.node.column <= source.node.column else 0
    return element(dpg.add_node_link, attr_1=source.outlet, attr_2=sink.inlet, tag=item, theme=look)
