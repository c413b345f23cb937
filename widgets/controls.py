"""Plain controls as elements. Users' text passes through here, so it always shows as it was typed."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import dearpygui.dearpygui as dpg

from ..model.picture.colours import DIM, INK, Colour
from ..model.picture.marks import SMALL, TEXT, Mark, shortened, text_width
from . import theme
from .view import Child, Element, element

T = TypeVar("T")


def plain(label: str) -> str:
    """Dear PyGui would cut a label at ##."""
    return label.replace("##", "# #").replace("##", "# #")


def text(words: str, colour: Colour = INK, **settings: Any) -> Element:
    return element(dpg.add_text, value=words, color=colour, **settings)


def note(words: str, width: float, colour: Colour = DIM, **settings: Any) -> Element:
    """A note is small text that wraps."""
    lines = wrapped(words, width - 2)  # Dear PyGui would also break a number at its point.
    return text("\n".join(lines), colour, wrap=int(width) + 8, font=theme.small(), **settings)


def button(label: str, run: Callable[[], object], **settings: Any) -> Element:
    settings.setdefault("name", label)
    return element(dpg.add_button, label=plain(label), on=lambda _: run(), **settings)


def small_button(label: str, run: Callable[[], object], **settings: Any) -> Element:
    return button(label, run, font=theme.small(), height=theme.ROW, **settings)


def remove_button(run: Callable[[], object], tip: str, name: str) -> Element:
    return button("×", run, width=theme.ROW, theme=theme.quiet(), tip=tip, name=name)


def toggle(label: str, on: bool, run: Callable[[], object], **settings: Any) -> Element:
    return button(label, run, theme=theme.chosen() if on else 0, **settings)


def item(label: str, selected: bool, run: Callable[[], object], **settings: Any) -> Element:
    """An item is a row of a list."""
    settings.setdefault("name", label)
    return element(dpg.add_selectable, label=plain(label), value=selected, on=lambda _: run(), **settings)


def checkbox(label: str, value: bool, change: Callable[[bool], object], **settings: Any) -> Element:
    return element(dpg.add_checkbox, label=plain(label), value=value, on=change, **settings)


def combo(words: Mapping[T, str], value: T, change: Callable[[T], object], **settings: Any) -> Element:
    by_label = {plain(label): option for option, label in words.items()}
    return element(
        dpg.add_combo,
        items=list(by_label),
        value=plain(words.get(value, str(value))),
        on=lambda label: label in by_label and change(by_label[label]),
        height_mode=dpg.mvComboHeight_Large,
        **settings,
    )


def names_or_none(names: Iterable[str], none: str = "(none)") -> dict[str | None, str]:
    return {None: none} | {name: name for name in names}


def field(value: str, commit: Callable[[str], object], **settings: Any) -> Element:
    """The text is committed with Enter, or by leaving the field."""
    settings["commit"] = lambda typed: typed != value and commit(typed)
    return element(dpg.add_input_text, value=value, auto_select_all=True, **settings)


def search_box(value: str, change: Callable[[str], object], **settings: Any) -> Element:
    """Every letter counts at once."""
    return element(dpg.add_input_text, value=value, on=change, hint="Search", escape_clears_all=True, **settings)


def prose(value: str, commit: Callable[[str], object], width: float, **settings: Any) -> Element:
    """Dear PyGui wraps no text in a box, so the lines are broken here. A blank line separates paragraphs."""
    shown = "\n\n".join("\n".join(wrapped(one, width - 24, TEXT)) for one in value.split("\n"))

    def unwrap(typed: str) -> None:
        paragraphs = (" ".join(one.split()) for one in re.split(r"\n\s*\n", typed))
        if typed != shown:
            commit("\n".join(filter(None, paragraphs)))

    height = TEXT * min(shown.count("\n") + 2, 12) + 10
    return element(
        dpg.add_input_text, value=shown, commit=unwrap, multiline=True, width=int(width), height=height, **settings
    )


def row(*children: Child, **settings: Any) -> Element:
    return element(dpg.add_group, *children, horizontal=True, **settings)


def column(*children: Child, **settings: Any) -> Element:
    return element(dpg.add_group, *children, **settings)


def table(widths: Sequence[float], titles: Sequence[str], *rows: Child, **settings: Any) -> Element:
    columns = [
        element(dpg.add_table_column, label=plain(title), width_fixed=True, init_width_or_weight=width)
        for title, width in zip(titles, widths, strict=True)
    ]
    return element(dpg.add_table, columns, rows, scrollX=True, key=(*titles, *widths), **settings)


def flow(buttons: Sequence[Element], width: float, size: int = TEXT) -> Element:
    """The buttons take as many rows as they need."""
    lines: list[list[Element]] = []
    used = width
    for one in buttons:
        needed = text_width(one.config["label"], size) + 12 + theme.GAP
        if used + needed > width:
            lines.append([])
            used = 0
        lines[-1].append(one)
        used += needed
    return column(map(row, lines), show=bool(lines))


def space(width: float = 0, height: float = 0) -> Element:
    return element(dpg.add_spacer, width=max(int(width), 0), height=int(height))


def rule() -> Element:
    return element(dpg.add_separator)


def pane(*children: Child, **settings: Any) -> Element:
    settings.setdefault("always_use_window_padding", True)
    return element(dpg.add_child_window, *children, border=False, **settings)


def sketch(width: float, height: float, *layers: Sequence[Mark] | Element | None, **settings: Any) -> Element:
    """Each layer of the drawing is redrawn only when its marks change."""
    nodes = [one if isinstance(one, Element) else element(dpg.add_draw_node, marks=one or ()) for one in layers]
    return element(dpg.add_drawlist, nodes, width=max(int(width), 1), height=max(int(height), 1), **settings)


@functools.lru_cache(512)
def wrapped(words: str, width: float, size: int = SMALL) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in words.splitlines():
        lines.append("")
        for word in re.split(r" (?!m\b|s\b)", paragraph):  # A unit stays with its number.
            longer = f"{lines[-1]} {word}".lstrip(" ")
            if lines[-1] and text_width(longer, size) > width:
                lines.append(word)
            else:
                lines[-1] = longer
    return tuple(lines)


def wrapped_to(words: str, width: float, most_lines: int) -> list[str]:
    """The last line takes all that is left, and is cut to fit."""
    lines = wrapped(words, width)
    if len(lines) > most_lines:
        lines = (*lines[: most_lines - 1], " ".join(lines[most_lines - 1 :]))
    return [shortened(one, width, SMALL) for one in lines]
