"""Labelled rows that line up: the layout of every form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import dearpygui.dearpygui as dpg

from ..model.declare.hints import Number
from ..model.declare.spec import Hint
from ..model.declare.words import amount, parse_number, rounded
from ..model.picture.colours import DIM, Colour
from ..model.picture.marks import shortened
from . import theme
from .controls import button, combo, field, note, row, rule, space, text, toggle
from .view import Child, Element, element

LABEL, BOX, ICON = 100, 62, theme.ROW
GAP = theme.GAP
_GRIP = 6.5  # The middle of a slider's grip stops this far from its end.


@dataclass(frozen=True)
class Rows:
    width: float
    indent: int = 0

    @property
    def room(self) -> float:
        return self.width - LABEL

    def nested(self) -> Self:
        return replace(self, indent=min(self.indent + 8, 24))

    def labelled(self, hint: Hint, *controls: Child) -> Element:
        words = shortened(hint.label, LABEL - self.indent - 4)
        label = text(
            words, DIM, indent=self.indent, tip=f"{hint.label}\n{hint.help}" if hint.help or words != hint.label else ""
        )
        return row(label, row(*controls), xoffset=LABEL)

    def heading(self, title: str, *controls: Child, tip: str = "") -> list[Child]:
        return [space(height=1), rule(), row(text(title, font=theme.bold(), tip=tip), row(*controls), xoffset=LABEL)]

    def number(self, hint: Number, value: float, change: Callable[[float], object], width: float, name: str) -> Child:
        """A number gets a box to type in, after a slider if it has a usual range."""
        sliding = hint.slider is not None and width > BOX + 40
        words = amount(value, hint.unit, 7 if width > BOX + 10 and not sliding else 5)
        wide = BOX if sliding else int(width)
        box = field(words, lambda typed: change(parse_number(typed, hint.unit)), width=wide, name=name)
        if hint.slider is None or not sliding:
            return box
        low, high = _slider_ends(hint, value)
        slider = element(
            dpg.add_slider_double,
            value=value,
            min_value=low,
            max_value=high,
            format="",
            no_input=True,
            width=int(width - BOX - GAP),
            on=lambda slid: change(min(max(round(slid) if hint.whole else rounded(slid, high - low), low), high)),
            name=f"{name}~",
        )
        return slider, box

    def on_slider(self, hint: Number, value: float, other: float) -> float:
        """Find where the grip of a number that can be bound would be at another value, from the slider's left."""
        (low, high), travel = _slider_ends(hint, value), self.room - ICON - BOX - 2 * GAP - 2 * _GRIP
        return _GRIP + travel * min(max((other - low) / (high - low), 0), 1)

    def chooser(
        self, hint: Hint, words: Mapping[Any, str], value: Any, change: Callable[[Any], object], name: str
    ) -> Child:
        return self.labelled(hint, combo(words, value, change, width=int(self.room), name=name))

    def switch(self, label: str, on: bool, run: Callable[[], object], tip: str = "") -> Element:
        return toggle(label, on, run, width=int((self.room - GAP) / 2), tip=tip)

    def action(self, label: str, run: Callable[[], object], tip: str = "") -> Element:
        return self.labelled(
            Hint(""), button(shortened(label, self.room - 12), run, width=int(self.room), tip=tip, name=label)
        )

    def remark(self, words: str, colour: Colour = DIM, **settings: Any) -> Element:
        return note(words, self.width, colour, **settings)


def _slider_ends(hint: Number, value: float) -> tuple[float, float]:
    ends = [*(hint.slider or ()), value]
    return min(ends), max(ends)
