"""An exercise's task: the strip in which the student reads it, and the dialog in which the teacher writes it."""

from collections.abc import Iterator
from functools import partial

import dearpygui.dearpygui as dpg

from ....model.declare.words import counted, sentence
from ....model.picture.colours import BAD, DIM, GOOD, INK
from ....model.picture.expectations import verdict_style
from ....model.picture.marks import SMALL, TEXT, shortened, text_width
from ....model.project.project import TASK_LIMIT
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, note, pane, row, small_button, text, wrapped
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.view import Child, Element, element
from ...state.session import Session
from ..tuning import expectations
from ..tuning.checker import Checker

MOST_LINES, MOST_ROWS, WIDEST_NAME, BUTTON, ABOVE_AND_BELOW = 4, 2, 250, 48, 19
WIDTH, FIELD_HEIGHT, PREVIEW_HEIGHT = 720, 170, 120


class TaskStrip:
    def __init__(self, session: Session, checker: Checker) -> None:
        self.session, self._checker = session, checker
        self._folded = False

    def _lines(self, width: float) -> tuple[str, ...]:
        return () if self._folded else wrapped(self.session.project.task, width - 24, TEXT)

    def _rows(self, width: float) -> list[list[int]]:
        """The places of the expectations, row by row. The Expect tab has those that do not fit."""
        rows, used = list[list[int]](), width
        for index, one in enumerate(self.session.project.expectations):
            needed = min(text_width(one.name, SMALL), WIDEST_NAME) + 32 + theme.GAP
            if used + needed > width:
                if len(rows) == MOST_ROWS:
                    break
                rows.append([])
                used = 0
            rows[-1].append(index)
            used += needed
        return rows

    def height(self, width: float) -> int:
        lines = min(len(self._lines(width)), MOST_LINES)
        return theme.ROW + TEXT * lines + (theme.ROW + 4) * len(self._rows(width)) + ABOVE_AND_BELOW

    def element(self, width: float) -> Iterator[Child]:
        session, lines, rows = self.session, self._lines(width), self._rows(width)
        count, met = len(session.project.expectations), sum(one.passed for one in self._checker.verdicts)
        tally = f"✓ All {count:,} met" if met == count else f"{met:,} of {counted(count, 'expectation')} met"
        tally = tally if self._checker.verdicts else "Checking…" if count else "No expectations yet"
        if (hidden := count - sum(map(len, rows))) > 0:
            tally += f"; {hidden:,} more under Expect"
        fold = partial(setattr, self, "_folded", not self._folded)
        buttons = [
            button("Show" if self._folded else "Hide", fold, width=BUTTON, tip="The task's text", name="task/fold"),
            button("Edit", lambda: session.dialogs.open(TaskDialog(session)), width=BUTTON, name="task/edit"),
        ]
        room = width - 2 * BUTTON - theme.GAP
        title = shortened(session.project.name or "Task", (room - text_width(tally, TEXT) - 40) / 1.06)
        colour = GOOD if 0 < count == met else BAD if self._checker.verdicts else DIM
        heading = text(title, font=theme.bold()), text(tally, colour, font=theme.bold(), name="task/tally")
        yield row(row(heading, horizontal_spacing=14), row(buttons), xoffset=room)
        if lines:
            words = text("\n".join(lines), name="task/words", theme=theme.variant(FramePadding=(0, 0)))
            yield pane(words, height=TEXT * min(len(lines), MOST_LINES), theme=theme.flush())
        yield (row(map(self._chip, places)) for places in rows)

    def _chip(self, index: int) -> Element:
        expectation, verdict = self.session.project.expectations[index], self._checker.verdict_on(index)
        (sign, colour), reason = verdict_style(verdict), verdict.reason if verdict else sentence(expectation.describe())
        return small_button(
            f"{sign} {shortened(expectation.name, WIDEST_NAME, SMALL)}",
            partial(expectations.go_to, self.session, index, verdict),
            theme=theme.tinted(colour),
            tip=f"{expectation.name}\n{reason}\nClick to look at it.",
            name=f"task/{index}",
        )


class TaskDialog(Dialog):
    def __init__(self, session: Session) -> None:
        self.session, self.words = session, session.project.task

    def key(self, key: int) -> None:
        """Enter starts a new line, and Escape would lose what was typed."""
        if key == dpg.mvKey_Escape and self.words == self.session.project.task:
            self.session.dialogs.close()

    def accept(self) -> None:
        self.session.change("Write the task", ("task",), self.words.strip())
        self.session.dialogs.close()

    def element(self, window: XY) -> Element:
        fits = len(self.words.strip()) <= TASK_LIMIT
        box = element(
            dpg.add_input_text,
            value=self.words,
            on=partial(setattr, self, "words"),
            multiline=True,
            width=WIDTH,
            height=FIELD_HEIGHT,
            focus=True,
            name="task/text",
        )
        advice = "The student sees this above the canvas, with the project's expectations. Long lines wrap, as below."
        preview = text("\n".join(wrapped(self.words, WIDTH - 40, TEXT)), INK)
        return modal(
            self,
            "The task",
            (WIDTH, FIELD_HEIGHT + PREVIEW_HEIGHT + 100),
            window,
            box,
            note(
                advice if fits else f"That is past the limit of {TASK_LIMIT:,} characters.", WIDTH, DIM if fits else BAD
            ),
            pane(preview, width=WIDTH, height=PREVIEW_HEIGHT),
            answer_row([("OK", self.accept if fits else None), ("Cancel", self.session.dialogs.close)], WIDTH),
        )
