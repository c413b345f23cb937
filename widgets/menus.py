"""A pop-up list of things to do, with a search box when it is long."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import dearpygui.dearpygui as dpg

from ..model.picture.colours import ACCENT, DIM
from ..model.picture.marks import TEXT, shortened, text_width
from ..model.world.units import XY
from . import theme
from .controls import item, pane, row, text
from .dialogs import ENTER, Dialog
from .view import Child, Element, element

SEARCH_FROM, MOST_ROWS = 12, 250
_ROW = TEXT + 4


class Entry(NamedTuple):
    title: str
    run: Callable[[], object]
    group: str = ""
    help: str = ""
    aside: str = ""  # This is shown at the right, as a shortcut is.


class Menu(Dialog):
    hears_typing = True

    def __init__(self, entries: Sequence[Entry], at: XY, close: Callable[[], None]) -> None:
        self.entries = entries
        self.at = at
        self.close = close
        self.search = ""
        self.cursor = self._misses = 0

    def matches(self) -> list[Entry]:
        """Entries with every word in their title come first, then those that have them in their group or help."""
        words = self.search.casefold().split()

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        found = [one for one in self.entries if has_all(f"{one.title} {one.group} {one.help}")]
        return sorted(found, key=lambda one: not has_all(one.title))[:MOST_ROWS]

    def choose(self, entry: Entry) -> None:
        self.close()
        entry.run()

    def key(self, key: int) -> None:
        matches = self.matches()
        if key == dpg.mvKey_Escape:
            self.close()
        elif key in (dpg.mvKey_Up, dpg.mvKey_Down) and matches:
            self.cursor = (self.cursor + (1 if key == dpg.mvKey_Down else -1)) % len(matches)
        elif key in ENTER and matches:
            self.choose(matches[self.cursor])
        elif key in ENTER:
            self._misses += 1  # Enter has left the search box, and a new one takes the focus.

    def _searched(self, words: str) -> None:
        self.search, self.cursor = words, 0

    def element(self, window: XY) -> Element:
        searchable, matches = len(self.entries) >= SEARCH_FROM, self.matches()
        titles = [text_width(one.title + one.aside, TEXT) + 24 + 30 * bool(one.aside) for one in self.entries]
        headings = [text_width(group, TEXT) + 24 for group in {one.group for one in self.entries}]
        width = min(max([260 if searchable else 100, *titles, *headings]), 420)

        def height_of(entries: Sequence[Entry]) -> float:
            groups = sum(bool(name) for name, _ in groupby(one.group for one in entries))
            return min(max(len(entries) + groups, 1) * _ROW, 440, window[1] - 80)

        rows: list[Child] = []
        has_cursor = bool(self.search) or self.cursor > 0
        for group, entries in groupby(matches, lambda entry: entry.group):
            rows.append(
                text(group, ACCENT, font=theme.bold(), theme=theme.variant(FramePadding=(0, 0))) if group else None
            )
            rows += [self._row(one, width, has_cursor and one is matches[self.cursor]) for one in entries]
        search = element(
            dpg.add_input_text,
            hint="Type to search",
            width=int(width),
            on=self._searched,
            focus=True,
            value=self.search,
            key=self._misses,
        )
        total = height_of(self.entries) + 16 + (theme.ROW + 4) * searchable  # A search never moves the box.
        height = height_of(matches) + 8 * (not matches)
        return element(
            dpg.add_window,
            search if searchable else None,
            pane(rows or text("Nothing matches.", DIM), width=int(width), height=int(height), theme=theme.flush()),
            popup=True,
            min_size=(10, 10),
            pos=(max(min(self.at[0], window[0] - width - 26), 0), max(min(self.at[1], window[1] - total - 6), 0)),
            on_close=self._closed,
            key=self,
        )

    def _row(self, entry: Entry, width: float, is_current: bool) -> Element:
        words = shortened(entry.title, width - 20 - text_width(entry.aside, TEXT))
        tip = entry.help and f"{entry.title}\n{entry.help}"
        name, indent = (f"menu/{entry.group}/{entry.title}", 8) if entry.group else (f"menu/{entry.title}", 0)
        choice = item(
            words, is_current, lambda: self.choose(entry), indent=indent, tip=tip, name=name, disable_popup_close=True
        )
        if not entry.aside:
            return choice
        aside = text(entry.aside, DIM, theme=theme.variant(FramePadding=(0, 0)))
        return row(choice, aside, xoffset=width - 16 - text_width(entry.aside, TEXT))

    def _closed(self, *_: object) -> None:
        self.close()
