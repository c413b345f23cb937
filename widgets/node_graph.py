"""Rows of wired nodes on Dear PyGui's node editor. It lays them out itself, so dragging a node reorders it."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import dearpygui.dearpygui as dpg

from ..model.declare.errors import JsonPath
from ..model.picture.colours import DIM, INK, Colour, faded, rgb
from ..model.picture.marks import SMALL, shortened
from ..model.world.units import XY
from . import theme
from .controls import column, plain, space, text, wrapped
from .inputs import LEFT, RIGHT, Pointer
from .screen import SCREEN
from .view import Element, Item, element

MARGIN, GAP, ROW_GAP = 12, 20, 12
NARROWEST, WIDEST, MOST_LINES = 112, 200, 6
COMPACT_WIDTH = 104


@dataclass(frozen=True)
class Node:
    id: JsonPath
    row: int
    column: int
    title: str
    words: str
    footer: str
    colour: Colour
    footer_colour: Colour = INK
    has_input: bool = True
    gives: bool = True
    dimmed: bool = False
    selected: bool = False
    leads: bool = False  # It is scrolled into view while nothing is selected.
    badge: str = ""  # This stands above its footer.
    badge_colour: Colour = INK
    note: str = ""  # Its title is marked, and its tooltip has the words.


class Listener(Protocol):
    def select(self, node: JsonPath | None) -> None: ...
    def connect(self, source: JsonPath, sink: JsonPath) -> None: ...
    def disconnect(self, source: JsonPath, sink: JsonPath) -> None: ...
    def drop(self, node: JsonPath, row: int, column: int) -> None: ...
    def node_menu(self, node: JsonPath) -> None: ...
    def add_menu(self, after: JsonPath | None = None) -> None: ...


@dataclass
class _Placed:
    node: Node
    at: XY
    item: Item
    inlet: Item
    outlet: Item


class NodeGraph:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._placed: dict[JsonPath, _Placed] = {}
        self._links: dict[Item, tuple[JsonPath, JsonPath]] = {}
        self._structure: Hashable = None
        self._generation = 0
        self._scroll, self._size, self._extent = [0.0, 0.0], (1.0, 1.0), (1.0, 1.0)
        self._row_tops: list[float] = []
        self._pitch = 1.0
        self._starts: list[tuple[int, int]] = []  # Each line has a row and a first column.
        self.compact: bool | None = None  # Until the designer chooses, only long rows are compact.
        self.is_compact = False
        self._revealed: Hashable = None
        self._shown_to: Hashable = None
        self._subject: Hashable = None
        self._held: _Placed | None = None
        self._wire_from: _Placed | None = None
        self._panning = False
        self._last: XY = (0, 0)

    def element(
        self, subject: Hashable, nodes: Sequence[Node], links: Sequence[tuple[JsonPath, JsonPath]], size: XY
    ) -> Element:
        """A new `subject` starts a fresh view."""
        if subject != self._subject:
            self._subject, self._scroll = subject, [0.0, 0.0]
        columns, room = max(node.column for node in nodes) + 1, size[0] - 2 * MARGIN + GAP
        self.is_compact = columns > 1.6 * room / (NARROWEST + GAP) if self.compact is None else self.compact
        columns = min(columns, max(int(room // (COMPACT_WIDTH + GAP)), 3)) if self.is_compact else columns
        width = min(max(room // columns - GAP, COMPACT_WIDTH if self.is_compact else NARROWEST), WIDEST)
        nodes = self._wrapped(nodes, columns)
        lines = {node.id: [] if self.is_compact else _lines(node.words, width - 2 * theme.NODE_INSET) for node in nodes}
        self._lay_out(nodes, lines, width, size)
        structure = (subject, tuple(node.id for node in nodes), tuple(links), self._generation)
        if structure != self._structure:
            self._structure = structure
            self._placed = {node.id: _Placed(node, (0, 0), *(dpg.generate_uuid() for _ in range(3))) for node in nodes}
            self._links = {dpg.generate_uuid(): link for link in links}
        for node in nodes:
            placed = self._placed[node.id]
            placed.node = node
            placed.at = (
                MARGIN + node.column * self._pitch - self._scroll[0],
                self._row_tops[node.row] - self._scroll[1],
            )
        wires = [_wire(self._placed[source], self._placed[sink], item) for item, (source, sink) in self._links.items()]
        editor = element(
            dpg.add_node_editor,
            [_node(placed, lines[placed.node.id], width) for placed in self._placed.values()],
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

    def _wrapped(self, nodes: Sequence[Node], columns: int) -> list[Node]:
        """A row that is too long goes on in the lines below it. The last column is kept for the sink."""
        per_line, self._starts = max(columns - 1, 1), []
        for row in range(max(node.row for node in nodes) + 1):
            last = max((node.column for node in nodes if node.row == row and node.gives), default=0)
            self._starts += [(row, first) for first in range(0, last + 1 if self.is_compact else 1, per_line)]
        if not self.is_compact:
            return list(nodes)
        return [
            replace(
                node,
                row=self._starts.index((node.row, node.column - node.column % per_line)),
                column=node.column % per_line,
            )
            if node.gives
            else replace(node, row=sum(row == 0 for row, _ in self._starts) - 1, column=per_line)
            for node in nodes
        ]

    def _lay_out(self, nodes: Sequence[Node], lines: dict[JsonPath, list[str]], width: float, size: XY) -> None:
        self._pitch, self._size, self._row_tops = width + GAP, size, [MARGIN - 2.0]
        for row in range(max(node.row for node in nodes) + 1):
            most = max((len(lines[node.id]) + bool(node.badge) for node in nodes if node.row == row), default=1)
            for node in (node for node in nodes if node.row == row):
                lines[node.id] += [" "] * (
                    most - len(lines[node.id]) - bool(node.badge)
                )  # A row's nodes are equally tall.
            self._row_tops.append(self._row_tops[-1] + 47 + SMALL * most + ROW_GAP)
        self._extent = (2 * MARGIN + (max(node.column for node in nodes) + 1) * self._pitch - GAP, self._row_tops[-1])
        chosen = next((node for node in nodes if node.selected), None) or next((n for n in nodes if n.leads), None)
        if chosen is not None and chosen.id != self._revealed and self._held is None:
            self._scroll_to(chosen)
            self._revealed = chosen.id
            self._shown_to = self._shown_to if chosen.selected else None  # What was asked for beats the leader.
        self._scroll_by(0, 0)

    def _scroll_to(self, node: Node) -> None:
        spans = (
            (node.column * self._pitch, (node.column + 1) * self._pitch - GAP + 2 * MARGIN),
            (self._row_tops[node.row] - MARGIN, self._row_tops[node.row + 1]),
        )
        self._scroll = [min(max(self._scroll[k], spans[k][1] - self._size[k]), spans[k][0]) for k in (0, 1)]

    def reveal(self, name: str) -> bool:
        """Bring the node with this element's name into view, once for each layout, and say whether it was due."""
        node = next((one.node for one in self._placed.values() if _name_of(one.node) == name), None)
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

    def toggle_compact(self) -> None:
        self.compact = not self.is_compact

    def forget(self) -> None:
        """Nothing is on show."""
        self._subject, self._extent = None, (0.0, 0.0)

    @property
    def overflows(self) -> bool:
        return self._extent[0] > self._size[0] + MARGIN or self._extent[1] > self._size[1] + ROW_GAP

    def _wired(self, pins: Sequence[Item]) -> None:
        self._wire_from = None
        source = next((one for one in self._placed.values() if one.outlet == pins[0]), None)
        sink = next((one for one in self._placed.values() if one.inlet == pins[1]), None)
        if source and sink:
            self.listener.connect(source.node.id, sink.node.id)

    def _unwired(self, sender: Item, link: Item, user_data: Any) -> None:
        if link in self._links:
            self.listener.disconnect(*self._links[link])

    def _node_at(self, screen: XY, slack: float = 0) -> tuple[_Placed | None, float]:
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
        elif held is not None and held.item in {one.item for one in self._placed.values()}:
            x, y = SCREEN.unscaled(dpg.get_item_pos(held.item))
            if math.dist((x, y), held.at) > 1.5:
                self._generation += 1  # The node goes back into line.
            if event.dragged:
                line = sum(y + self._scroll[1] + (25 if self.is_compact else 40) > top for top in self._row_tops[1:])
                row, first = [*self._starts, (self._starts[-1][0] + 1, 0)][line]
                listener.drop(held.node.id, row, first + round((x + self._scroll[0] - MARGIN) / self._pitch))
        elif wire_from is not None and under is None and event.dragged:
            listener.add_menu(wire_from.node.id)
        elif event.button == LEFT and not event.dragged and under is None:
            listener.select(None)


def _pin_hovered(pin: Item) -> bool:
    return dpg.does_item_exist(pin) and bool(dpg.get_item_state(pin).get("hovered"))


def _lines(words: str, width: float) -> list[str]:
    lines = wrapped(words, width)
    lines = lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], " ".join(lines[MOST_LINES - 1 :])]
    return [shortened(line, width, SMALL) for line in lines] or [""]


def _wire(source: _Placed, sink: _Placed, item: Item) -> Element:
    """A wire that goes back to the start of the next line is faint, since it runs behind the nodes."""
    look = theme.variant(Node_Link=faded(DIM, 45)) if sink.node.column <= source.node.column else 0
    return element(dpg.add_node_link, attr_1=source.outlet, attr_2=sink.inlet, tag=item, theme=look)


def _name_of(node: Node) -> str:
    return "node/" + "/".join(map(str, node.id))


def _node(placed: _Placed, lines: list[str], width: float) -> Element:
    node, inner, name = placed.node, width - 2 * theme.NODE_INSET, _name_of(placed.node)
    words = text(
        "\n".join(lines),
        theme.MUTED if node.dimmed else rgb(0xB4BCCA),
        font=theme.small(),
        name=f"{name}/words",
        show=bool(lines),
    )
    footer = text(
        shortened(node.footer, inner, SMALL), node.footer_colour, font=theme.bold(SMALL), name=f"{name}/footer"
    )
    badge = text(node.badge, node.badge_colour, font=theme.small(), name=f"{name}/badge", show=bool(node.badge))
    title_bar = faded(node.colour, 70) if node.dimmed else node.colour

    def part(kind: int, *children: Element, tag: Item = 0) -> Element:
        return element(dpg.add_node_attribute, children, attribute_type=kind, tag=tag)

    return element(
        dpg.add_node,
        part(dpg.mvNode_Attr_Input if node.has_input else dpg.mvNode_Attr_Static, space(inner), tag=placed.inlet),
        part(dpg.mvNode_Attr_Output if node.gives else dpg.mvNode_Attr_Static, space(inner), tag=placed.outlet),
        part(dpg.mvNode_Attr_Static, words, badge, footer),
        label=plain(shortened(node.title, inner - 2 - 14 * bool(node.note)) + " ¶" * bool(node.note)),
        pos=[round(placed.at[0]), round(placed.at[1])],
        tag=placed.item,
        name=name,
        tip=f"{node.title}: {node.footer}\n{node.words}" + f"\n¶ {node.note[:600]}" * bool(node.note),
        theme=theme.variant(
            ItemSpacing=(0, 0),
            FramePadding=(0, 0),
            Node_TitleBar=title_bar,
            Node_TitleBarHovered=title_bar,
            Node_TitleBarSelected=title_bar,
            Node_NodeOutline=INK if node.selected else theme.BORDER,
            Node_NodeBorderThickness=(2 if node.selected else 1,),
        ),
    )
