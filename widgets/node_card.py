"""One node: its title, a small heatmap of its stage, its curve and weight, its words and its count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import dearpygui.dearpygui as dpg

from ..model.declare.errors import JsonPath
from ..model.declare.words import figure
from ..model.picture.colours import ACCENT, DIM, INK, REJECTED, Colour, faded, rgb
from ..model.picture.marks import SMALL, TEXT, Block, Line, Mark, shortened, text_width
from ..model.picture.marks import text as text_mark
from ..model.picture.stage_maps import StageMap
from ..model.world.units import XY
from . import theme
from .controls import column, plain, row, sketch, space, text
from .view import Child, Element, Item, element

UNDER_STRIP, _WEIGHT_HEIGHT, _BESIDE, _DIAL_WIDTH = 2, SMALL, 4, 44


class Weight(NamedTuple):
    value: float
    change: Callable[[float], object] | None = None  # A weight that is bound to something cannot be dragged.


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
    badge: str = ""  # This stands above its footer. Where there is no room for words, `sign` follows its title.
    sign: str = ""
    badge_colour: Colour = INK
    note: str = ""  # Its title is marked, and its tooltip has the words.
    heatmap: StageMap | None = None
    curve: Sequence[float] = ()  # These are its heights at even steps, from the lowest value to the highest.
    weight: Weight | None = None
    removed: int = 0

    @property
    def name(self) -> str:
        return "node/" + "/".join(map(str, self.id))

    @property
    def has_strip(self) -> bool:
        return bool(self.heatmap or self.weight)


class Shape(NamedTuple):
    """All the nodes on show have the same."""

    width: float
    strip: int  # The heatmap, curve and weight share a strip of this height.
    most_lines: int

    @property
    def inner(self) -> float:
        return self.width - 2 * theme.NODE_INSET

    @property
    def title_size(self) -> int:
        return TEXT if self.width >= 130 else SMALL

    def height(self, lines: int) -> float:
        padding = 12
        strip = self.strip and self.strip + UNDER_STRIP
        return padding + self.title_size + strip + SMALL * (min(lines, self.most_lines) + 1)

    @property
    def map_size(self) -> XY:
        return round(min(1.25 * self.strip, self.inner / 2)), self.strip


@dataclass
class Placed:
    node: Node
    at: XY
    item: Item
    inlet: Item
    outlet: Item


def card(placed: Placed, shape: Shape, lines: list[str], heatmap: Element | None) -> Element:
    node, inner, name, small = placed.node, shape.inner, placed.node.name, theme.small()
    ink, has_words = theme.MUTED if node.dimmed else rgb(0xB4BCCA), shape.most_lines > 0
    words = text("\n".join(lines) if has_words else node.words, ink, font=small, name=f"{name}/words", show=has_words)
    badge = text(node.badge, node.badge_colour, font=small, name=f"{name}/badge", show=bool(node.badge) and has_words)
    dial = _weight(node, node.weight, _DIAL_WIDTH) if node.weight and not shape.strip else None
    room = inner - (_DIAL_WIDTH + 2) * bool(dial)
    count = node.footer if text_width(node.footer) <= room else node.footer.removesuffix(" left")
    footer = text(shortened(count, room, SMALL), node.footer_colour, font=theme.bold(SMALL), name=f"{name}/footer")
    loss = f"−{node.removed:,}" * bool(node.removed)
    loss_fits = text_width(node.footer) + text_width(loss) + 8 < inner and not dial
    removed = text(loss, REJECTED, font=small, name=f"{name}/removed", show=bool(loss) and loss_fits)
    strip = _strip(node, shape, heatmap, "" if loss_fits else loss) if shape.strip else None
    body = [strip, words] if node.has_strip else [words, strip]
    signs = f" {node.sign}" * bool(node.sign and not has_words) + " ¶" * bool(node.note)
    size = shape.title_size
    title_bar = faded(node.colour, 70) if node.dimmed else node.colour
    facts = ", ".join(filter(None, [node.footer, loss and f"{node.removed:,} removed", node.badge]))

    def part(kind: int, *children: Child, tag: Item = 0) -> Element:
        return element(dpg.add_node_attribute, children, attribute_type=kind, tag=tag)

    # With no room for a strip, the weight takes the place of the loss, which the tooltip still has.
    counts = row(footer, dial or removed, xoffset=max(inner - (_DIAL_WIDTH if dial else text_width(loss) + 1), 0))
    return element(
        dpg.add_node,
        part(dpg.mvNode_Attr_Input if node.has_input else dpg.mvNode_Attr_Static, space(inner), tag=placed.inlet),
        part(dpg.mvNode_Attr_Output if node.gives else dpg.mvNode_Attr_Static, space(inner), tag=placed.outlet),
        part(dpg.mvNode_Attr_Static, column(body, badge, counts, name=f"{name}/body")),
        label=plain(shortened(node.title, inner - 2 - text_width(signs, size), size) + signs),
        pos=[round(placed.at[0]), round(placed.at[1])],
        tag=placed.item,
        name=name,
        tip=f"{node.title}: {facts}\n{node.words}" + f"\n¶ {node.note[:600]}" * bool(node.note),
        font=theme.font(size, "Regular"),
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


def _strip(node: Node, shape: Shape, heatmap: Element | None, loss: str) -> Element:
    """The heatmap, and beside it the curve over the weight. A loss with no room below takes the curve's place."""
    left = shape.map_size[0] + _BESIDE if heatmap else 0
    width, height = shape.inner - left, shape.strip - _WEIGHT_HEIGHT * bool(node.weight)
    backing = [Block((0, 0), shape.map_size, theme.FIELD, 2)]
    picture = heatmap and sketch(left, shape.strip + UNDER_STRIP, backing, heatmap, name=f"{node.name}/map")
    marks = [text_mark((width, 8), loss, REJECTED, align=1)] if loss else list(_curve(node, width, height - 2))
    weight = node.weight and _weight(node, node.weight, width)
    beside = column(sketch(width, height, marks), weight, space(0, UNDER_STRIP))
    return row(picture, beside, horizontal_spacing=0, key=bool(heatmap))


def _curve(node: Node, width: float, height: float) -> Iterator[Mark]:
    if node.curve:
        step, tall = (width - 4) / (len(node.curve) - 1), height - 4
        points = [[2 + place * step, 2 + tall * (1 - min(max(one, 0), 1))] for place, one in enumerate(node.curve)]
        yield Block((0, 0), (width, height), theme.FIELD, 2)
        yield Line(points, DIM if node.dimmed else ACCENT, 1.5)


def _weight(node: Node, weight: Weight, width: float) -> Element:
    words, change = "×" + figure(weight.value).replace("-", "−"), weight.change
    if change is None:
        tip = "Weight\nIt is bound to an attribute or a parameter; the inspector changes it."
        return text(shortened(f"ƒ {words}", width, SMALL), DIM, font=theme.small(), tip=tip)
    return element(
        dpg.add_drag_float,
        value=weight.value,
        on=lambda value: change(round(value, 2)),
        format="×%.2f" if abs(weight.value) < 10 else "×%.3g",
        speed=0.02,
        no_input=True,
        width=int(width),
        font=theme.small(),
        theme=theme.variant(FrameBg=theme.CHOSEN, FrameBgHovered=theme.HOVER, FrameRounding=(2,)),
        name=f"{node.name}/dial",
        tip="Weight\nDrag left or right.",
    )
