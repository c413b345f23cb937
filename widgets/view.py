"""Dear PyGui items kept in step with a description of them.

A panel is a function that returns `Element`s. `View.show` compares them with the last ones and touches only what
differs, so panels hold no item ids, and a field that is being dragged or typed in is left alone.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import dearpygui.dearpygui as dpg

from ..model.picture.marks import Block, Dot, Line, Mark, Patch, Text

Item = int | str


@dataclass(slots=True)
class Element:
    add: Callable[..., Item]
    config: dict[str, Any]
    children: Sequence["Element"] = ()
    value: Any = None
    on: Callable[[Any], object] | None = None
    commit: Callable[[str], object] | None = None  # for typed text: called once, when the field is left
    pointer: Callable[[Any], object] | None = None
    marks: Sequence[Mark] | None = None
    key: Hashable = None  # a different key makes a new item
    contents: Hashable = None  # different contents make new children
    name: str = ""  # a stable way to find it
    tip: str = ""
    theme: Item = 0
    font: Item = 0
    focus: bool = False


Child = Element | Iterable["Child"] | None
_OWN = frozenset(Element.__slots__) - {"add", "config", "children"}


def element(add: Callable[..., Item], *children: Child, **settings: Any) -> Element:
    """Settings that are not fields of `Element` go to Dear PyGui. Children may be nested, or None."""
    own = {name: settings.pop(name) for name in _OWN.intersection(settings)}
    return Element(add, settings, flattened(children) if children else (), **own)


def flattened(children: Iterable[Child]) -> list[Element]:
    flat: list[Element] = []
    for child in children:
        if isinstance(child, Element):
            flat.append(child)
        elif child is not None:
            flat += flattened(child)
    return flat


@dataclass(slots=True, eq=False)
class Mounted:
    item: Item
    element: Element
    children: list["Mounted"] = field(default_factory=list)
    touched: bool = False  # the user changed it, so it may no longer show `element.value`


# Everything on screen, by item. Like Dear PyGui's own registry, there is one for the process.
MOUNTED: dict[Item, Mounted] = {}


def mounted_with(attribute: str) -> Iterator[Mounted]:
    return (mounted for mounted in list(MOUNTED.values()) if getattr(mounted.element, attribute))


def on_item(sender: Item, data: Any, user_data: Any = None) -> None:
    """The callback of every element."""
    if (mounted := MOUNTED.get(sender)) is not None:
        mounted.touched = True
        if mounted.element.on is not None:
            mounted.element.on(data)


class View:
    def __init__(self, parent: Item = 0) -> None:
        self._parent = parent
        self._children: list[Mounted] = []

    def show(self, *elements: Child) -> None:
        _match(self._parent, self._children, flattened(elements))


def _match(parent: Item, mounted: list[Mounted], elements: Sequence[Element]) -> None:
    for place, new in enumerate(elements):
        if place == len(mounted):
            mounted.append(_mount(new, parent))
            continue
        old = mounted[place].element
        if old.add is new.add and old.key == new.key and old.config.keys() == new.config.keys():
            _update(mounted[place], new)
        else:
            stale, mounted[place] = mounted[place], _mount(new, parent, before=mounted[place].item)
            _unmount(stale)
    while len(mounted) > len(elements):
        _unmount(mounted.pop())


def _mount(new: Element, parent: Item, before: Item = 0) -> Mounted:
    config = dict(new.config)
    if parent:
        config |= {"parent": parent, "before": before} if before else {"parent": parent}
    if new.on or new.commit:
        config["callback"] = on_item
    item = new.add(**config)
    mounted = MOUNTED[item] = Mounted(item, new)
    if new.value is not None:
        dpg.set_value(item, new.value)
    if new.theme:
        dpg.bind_item_theme(item, new.theme)
    if new.font:
        dpg.bind_item_font(item, new.font)
    if new.marks is not None:
        _draw(item, new.marks)
    if new.focus:
        dpg.focus_item(item)
    _match(item, mounted.children, new.children)
    return mounted


def _update(mounted: Mounted, new: Element) -> None:
    old, item = mounted.element, mounted.item
    mounted.element = new
    if mounted.touched and dpg.get_item_state(item).get("active"):
        new.config = old.config
        return
    if new.config != old.config:
        dpg.configure_item(item, **{name: value for name, value in new.config.items() if value != old.config[name]})
    if new.value is not None and (mounted.touched or new.value != old.value):
        dpg.set_value(item, new.value)
    mounted.touched = False
    if new.theme != old.theme:
        dpg.bind_item_theme(item, new.theme)
    if new.font != old.font:
        dpg.bind_item_font(item, new.font)
    if new.marks is not None and new.marks != old.marks:
        dpg.delete_item(item, children_only=True)
        _draw(item, new.marks)
    if new.contents != old.contents:
        _clear(mounted)
    if new.children or mounted.children:
        _match(item, mounted.children, new.children)


def _clear(mounted: Mounted) -> None:
    """All children go in one call: deleting a node before its links would crash Dear PyGui."""
    _forget(mounted.children)
    mounted.children.clear()
    dpg.delete_item(mounted.item, children_only=True)


def _unmount(mounted: Mounted) -> None:
    _clear(mounted)
    del MOUNTED[mounted.item]
    dpg.delete_item(mounted.item)


def _forget(children: list[Mounted]) -> None:
    for child in children:
        MOUNTED.pop(child.item, None)
        _forget(child.children)


def _draw(parent: Item, marks: Sequence[Mark]) -> None:
    for mark in marks:
        match mark:
            case Line(points, colour, width):
                dpg.draw_polyline(points, color=colour, thickness=width, parent=parent)
            case Patch(points, colour):
                dpg.draw_polygon([*points, points[0]], color=colour, fill=colour, parent=parent)
            case Block(low, high, colour, rounding):
                dpg.draw_rectangle(low, high, color=(0, 0, 0, 0), fill=colour, rounding=rounding, parent=parent)
            case Dot(at, radius, fill, rim, width):
                dpg.draw_circle(at, radius, color=rim, fill=fill, thickness=width, parent=parent)
            case Text(at, words, colour, size):
                dpg.draw_text(at, words, color=colour, size=size, parent=parent)
