"""Shows what a file would replace, and lets the designer keep any of it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar

from ...model.declare.words import counted, sentence
from ...model.importers.losses import Keeps, Loss, losses_in
from ...model.picture.colours import DIM
from ...model.picture.marks import SMALL, shortened
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import checkbox, column, note, pane, text, wrapped
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.view import Element
from ..state.session import Session

T = TypeVar("T")

WIDTH, INDENT, MOST_ROWS = 620, 29, 200
_WORDS_WIDTH = WIDTH - INDENT - 40


def merge_asking(
    session: Session, file_name: str, merge: Callable[[Keeps], T], use: Callable[[T, Collection[Loss]], object]
) -> None:
    """`use` gets the outcome and what was kept. Nobody is asked if nothing would be lost."""

    def finish(kept: Collection[Loss]) -> None:
        use(merge(kept.__contains__), kept)

    if losses := losses_in(merge):
        session.dialogs.open(KeepDialog(file_name, losses, finish, session.dialogs.close))
    else:
        finish(())


class KeepDialog(Dialog):
    def __init__(
        self,
        file_name: str,
        losses: Sequence[Loss],
        finish: Callable[[Collection[Loss]], None],
        close: Callable[[], None],
    ) -> None:
        self.file_name, self.losses = file_name, sorted(losses, key=lambda one: not one.is_certain)
        self._finish, self.cancel = finish, close
        self._kept = {one for one in losses if one.is_certain}

    def _answer(self, kept: Collection[Loss]) -> None:
        self.cancel()
        self._finish(set(kept))

    def accept(self) -> None:
        self._answer(self._kept)

    def _row(self, place: int, loss: Loss) -> Element:
        words, name = shortened(sentence(loss.thing), _WORDS_WIDTH), f"keep/{place}"
        tick = checkbox(words, loss in self._kept, lambda _: self._kept.symmetric_difference_update({loss}), name=name)
        change = note(_words(loss), _WORDS_WIDTH, indent=INDENT, name=f"{name}/change")
        return column(tick, change, theme=theme.variant(ItemSpacing=(theme.GAP, 0)))

    def element(self, window: XY) -> Element:
        listed, unlisted = self.losses[:MOST_ROWS], len(self.losses) - MOST_ROWS
        needed = sum(30 + SMALL * len(wrapped(_words(one), _WORDS_WIDTH - 2)) for one in listed) + 16
        height = int(min(needed, window[1] - 300))
        answers = [
            ("Keep ticked", self.accept),
            ("Keep all", partial(self._answer, self.losses)),
            ("Replace all", partial(self._answer, ())),
            ("Cancel", self.cancel),
        ]
        words = f"{shortened(self.file_name, 240)} would replace {counted(len(self.losses), 'thing')} in this project."
        lead = text(f"{words} What is ticked stays as it is here.", wrap=WIDTH, name="dialog/text")
        rows = [self._row(place, loss) for place, loss in enumerate(listed)]
        more = text(f"… and {unlisted:,} more", DIM) if unlisted > 0 else None
        look = theme.variant(WindowPadding=(8, 8), ItemSpacing=(theme.GAP, 6))
        body = pane(rows, more, width=WIDTH, height=height, theme=look)
        return modal(self, "Keep your changes?", (WIDTH, height + 110), window, lead, body, answer_row(answers, WIDTH))


def _words(loss: Loss) -> str:
    return f"{sentence(loss.change)}." + " It is not known whether this was edited here." * (not loss.is_certain)
