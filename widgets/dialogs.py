"""Windows that ask for an answer before work goes on."""

from collections.abc import Callable, Sequence

import dearpygui.dearpygui as dpg

from ..model.picture.colours import rgb
from ..model.picture.marks import TEXT, text_width
from ..model.world.units import XY
from . import theme
from .controls import row, space, text, toggle, wrapped
from .view import Child, Element, element

Answer = tuple[str, Callable[[], object]]
BUTTON_WIDTH = 104


ENTER = (dpg.mvKey_Return, dpg.mvKey_NumPadEnter)


class Dialog:
    hears_typing = False  # If true, Enter and Escape reach it from a text field.
    lets_files_through = False  # If true, the File menu's shortcuts work while it is open.

    def element(self, window: XY) -> Element:
        raise NotImplementedError

    def key(self, key: int) -> None:
        if key == dpg.mvKey_Escape:
            self.cancel()
        elif key in ENTER:
            self.accept()

    def accept(self) -> None: ...

    def cancel(self) -> None: ...

    @property
    def busy(self) -> bool:
        return False

    def collect(self) -> bool:
        """Take in what was worked out for it, and say whether there was anything."""
        return False


def modal(owner: object, title: str, size: XY, window: XY, *children: Child) -> Element:
    return element(
        dpg.add_window,
        text(title, font=theme.bold(20)),
        children,
        modal=True,
        no_title_bar=True,
        no_move=True,
        autosize=True,
        min_size=(int(size[0]) + 32, 10),
        pos=(max((window[0] - size[0]) // 2 - 16, 0), max((window[1] - size[1]) // 2 - 30, 0)),
        theme=theme.variant(WindowPadding=(16, 12), WindowBg=rgb(0x222732), ItemSpacing=(theme.GAP, 6)),
        key=owner,
    )


def answer_row(answers: Sequence[tuple[str, Callable[[], object] | None]], width: float) -> Element:
    """The buttons stand at the right. Enter presses the first, and one with nothing to run is greyed."""
    widths = [max(BUTTON_WIDTH, int(text_width(label, TEXT)) + 24) for label, _ in answers]
    buttons = [
        toggle(
            label, run is not None and not place, run or (lambda: None), width=widths[place], enabled=run is not None
        )
        for place, (label, run) in enumerate(answers)
    ]
    return row(space(width - sum(widths) - len(answers) * theme.GAP), buttons)


class Question(Dialog):
    """Enter gives the first answer, and Escape the last."""

    WIDTH = 480

    def __init__(self, title: str, words: str, answers: Sequence[Answer], close: Callable[[], None]) -> None:
        self.title = title
        self.words = words
        self.answers = [(label, lambda run=run: (close(), run())) for label, run in answers]

    def key(self, key: int) -> None:
        if key in (*ENTER, dpg.mvKey_Escape):
            self.answers[-1 if key == dpg.mvKey_Escape else 0][1]()

    def element(self, window: XY) -> Element:
        height = 70 + TEXT * len(wrapped(self.words, self.WIDTH, TEXT))
        body = text(self.words, wrap=self.WIDTH, name="dialog/text")
        return modal(
            self, self.title, (self.WIDTH, height), window, body, space(height=2), answer_row(self.answers, self.WIDTH)
        )
