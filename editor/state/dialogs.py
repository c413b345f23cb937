"""The one dialog or pop-up that is open, and the message over the canvas."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ...model.picture.colours import ACCENT, Colour
from ...model.world.units import XY
from ...widgets.dialogs import Answer, Dialog, Question
from ...widgets.inputs import mouse_position
from ...widgets.menus import Entry, Menu

MESSAGE_SECONDS = 5.0


class Message(NamedTuple):
    words: str
    colour: Colour
    until: float


class Dialogs:
    def __init__(self) -> None:
        self.current: Dialog | None = None
        self.message: Message | None = None

    def open(self, dialog: Dialog | None) -> None:
        self.current = dialog

    def close(self) -> None:
        self.current = None

    def ask(self, title: str, words: str, answers: Sequence[Answer]) -> None:
        self.current = Question(title, words, answers, self.close)

    def menu(self, entries: Sequence[Entry], at: XY | None = None) -> None:
        def close() -> None:
            if self.current is menu:
                self.close()

        self.current = menu = Menu(entries, at or mouse_position(), close)

    def say(self, words: str, colour: Colour = ACCENT) -> None:
        self.message = Message(words, colour, time.monotonic() + MESSAGE_SECONDS + len(words) / 40)

    def clear_message(self) -> None:
        self.message = None
