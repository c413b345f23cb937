"""Dear PyGui items kept in step with a description of them.

A panel is a function that returns `Element`s. `View.show` compares them with the last ones and touches only what
differs, so panels hold no item ids, and a field that is being dragged or typed in is left alone.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import dearpygui.dearpygui as dpg

from ..model.picture.marks import Mark
from .drawing import redraw
from .fonts import able_to_draw
from .screen import SCREEN

Item = int | str


@dataclass(slots=True)
class Element:
    add: Callable[..., Item]
    config: dict[str, Any]
    children: Sequence["Element"] = ()
    value: Any = None
    on: Callable[[Any], object] | None = None
    commit: Callable[[str], object] | None = None  # This gets typed text once, when the field is left.
    pointer: Callable[[Any], object] | None = None
    marks: Sequence[Mark] | None = None
    key: Hashable = None  # A different key makes a new item.
    contents: Hashable = None  # Different contents make new children.
    name: str = ""  # Lessons and tests find it by this.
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
    drawn: list[Item] = field(default_factory=list)  # There is an item for each mark.
    font: Item = 0


# This holds everything on screen, by item. Like Dear PyGui's own registry, there is one for the process.
MOUNTED: dict[Item, Mounted] = {}
# These few are asked about on every frame.
WATCHED: dict[Item, Mounted] = {}
_WATCHED_KINDS = (dpg.add_input_text, dpg.add_menu, dpg.add_combo)
# The user has changed these, so they may no longer show their elements' values.
_TOUCHED: set[Mounted] = set()
touch = _TOUCHED.add


def named(name: str) -> Mounted | None:
    """Find the newest element with this name, or else with a name that ends in it."""
    found = [one for one in MOUNTED.values() if one.element.name == name]
    return next(reversed(found or [one for one in MOUNTED.values() if one.element.name.endswith(f"/{name}")]), None)


def mounted_with(attribute: str) -> Iterator[Mounted]:
    return (mounted for mounted in list(MOUNTED.values()) if getattr(mounted.element, attribute))


def on_item(sender: Item, data: Any, user_data: Any = None) -> None:
    """This is the callback of every element."""
    if (mounted := MOUNTED.get(sender)) is not None:
        touch(mounted)
        if mounted.element.on is not None:
            mounted.element.on(data)


class View:
    def __init__(self, parent: Item = 0) -> None:
        self._parent = parent
        self._children: list[Mounted] = []

    def show(self, *elements: Child) -> None:
        _match(self._parent, self._children, flattened(elements))
        for mounted in [one for one in _TOUCHED if not (one.item in MOUNTED and _is_held(one))]:
            _TOUCHED.remove(mounted)
            if mounted.item in MOUNTED and mounted.element.value is not None:
                dpg.set_value(mounted.item, mounted.element.value)


def _is_held(mounted: Mounted) -> bool:
    return mounted in _TOUCHED and bool(dpg.get_item_state(mounted.item).get("active"))


def _match(parent: Item, mounted: list[Mounted], elements: Sequence[Element]) -> None:
    """What goes is emptied before anything is made, since a pane that moves takes its children's tags along."""
    while len(mounted) > len(elements):
        _unmount(mounted.pop())
    stale = {place for place, one in enumerate(mounted) if not _can_become(one.element, elements[place])}
    for place in stale:
        _clear(mounted[place])
    for place, new in enumerate(elements):
        if place == len(mounted):
            mounted.append(_mount(new, parent))
        elif place in stale:
            old, mounted[place] = mounted[place], _mount(new, parent, before=mounted[place].item)
            _unmount(old)
        elif mounted[place].element is not new:  # A panel that keeps its elements costs nothing.
            _update(mounted[place], new)


def _can_become(old: Element, new: Element) -> bool:
    return old is new or (
        old.add is new.add
        and old.key == new.key
        and old.config.keys() == new.config.keys()
        and bool(old.pointer) == bool(new.pointer)
    )


def _mount(new: Element, parent: Item, before: Item = 0) -> Mounted:
    config = dict(SCREEN.settings(new.config))
    if parent:
        config |= {"parent": parent, "before": before} if before else {"parent": parent}
    if new.on or new.commit:
        config["callback"] = on_item
    item = new.add(**config)
    mounted = MOUNTED[item] = Mounted(item, new)
    if new.pointer or new.add in _WATCHED_KINDS:
        WATCHED[item] = mounted
    if new.value is not None:
        dpg.set_value(item, new.value)
    if new.theme:
        dpg.bind_item_theme(item, new.theme)
    _bind_font(mounted)
    if new.marks is not None:
        redraw(item, mounted.drawn, (), new.marks)
    if new.focus:
        dpg.focus_item(item)
    _match(item, mounted.children, new.children)
    return mounted


def _update(mounted: Mounted, new: Element) -> None:
    old, item = mounted.element, mounted.item
    mounted.element = new
    if _is_held(mounted):
        new.config = old.config
        return
    if new.config != old.config:
        changes = {name: value for name, value in new.config.items() if value != old.config[name]}
        dpg.configure_item(item, **SCREEN.settings(changes))
    if new.value is not None and new.value != old.value:
        dpg.set_value(item, new.value)
    if new.theme != old.theme:
        dpg.bind_item_theme(item, new.theme)
    if new.font != old.font or new.value != old.value or new.config != old.config:
        _bind_font(mounted)
    if new.marks is not None and new.marks is not old.marks:
        redraw(item, mounted.drawn, old.marks or (), new.marks)
    if new.contents != old.contents:
        _clear(mounted)
    if new.children or mounted.children:
        _match(item, mounted.children, new.children)


def _bind_font(mounted: Mounted) -> None:
    new = mounted.element
    words = f"{new.value if type(new.value) is str else ''}{new.config.get('label', '')}{new.config.get('items', '')}"
    if (font := able_to_draw(words, new.font)) != mounted.font:
        dpg.bind_item_font(mounted.item, font)
        mounted.font = font


def _clear(mounted: Mounted) -> None:
    """All children go in one call: deleting a node before its links would crash Dear PyGui."""
    _forget(mounted.children)
    mounted.children.clear()
    dpg.delete_item(mounted.item, children_only=True)


def _unmount(mounted: Mounted) -> None:
    _clear(mounted)
    _forget([mounted])
    dpg.delete_item(mounted.item)


def _forget(children: list[Mounted]) -> None:
    for child in children:
        MOUNTED.pop(child.item, None)
        WATCHED.pop(child.item, None)
        _forget(child.children)
