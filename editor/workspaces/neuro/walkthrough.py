"""Backpropagation step by step. It only looks, until its last step is applied."""

from functools import partial

import dearpygui.dearpygui as dpg

from ....model.declare.errors import InputError
from ....model.declare.hints import Number
from ....model.declare.words import parse_number
from ....model.neuro.network import Link
from ....model.neuro.working import Step, Working
from ....model.picture.colours import ACCENT, DIM, INK, PIN
from ....model.picture.marks import TEXT, shortened
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, field, note, pane, row, text, toggle, wrapped
from ....widgets.view import Child, element
from .probe import Probe
from .training import Training

ROOMY = 450  # A panel this tall has room for larger text.


class Walkthrough:
    def __init__(self, training: Training, probe: Probe) -> None:
        self.training, self.probe = training, probe
        self.index = 0
        self._opened_on: object = None
        self._row: int | None = None  # None stands for the row that training would take next.

    @property
    def _subject(self) -> object:
        return self.training.session.document, self.training.session.shown.controller

    @property
    def working(self) -> Working | None:
        """It is worked out afresh from the weights on show, so it follows an edit or an undo."""
        training, trainer, checkpoint = self.training, self.training.trainer, self.training.checkpoint
        if training.running or training.backprop or trainer is None or checkpoint is None:
            self._opened_on = None
        if self._opened_on != self._subject or trainer is None or checkpoint is None or training.controller is None:
            return None
        held = training.controller.held_out()
        place = self._row if self._row is not None and self._row < len(held) and not held[self._row] else None
        return Working(training.controller, trainer.example(checkpoint.state, place)[1])

    def toggle(self) -> None:
        if self.working is not None:
            self._opened_on = None
            return
        self.training.stop()
        self.training.leave_backprop()
        if (controller := self.training.controller) is None or self.training.trainer is None:
            raise InputError("there are no examples to learn from; add some under Examples")
        tried = tuple(self.probe.inputs(controller))
        self._opened_on = self._subject
        self._begin(next((place for place, one in enumerate(controller.examples) if one.inputs == tried), None))

    def _begin(self, place: int | None) -> None:
        self._row, self.index = place, 0
        if (working := self.working) is not None:
            self._row = working.backprop.row
            self.probe.set(working.controller.examples[self._row].inputs)

    def _choose_row(self, working: Working, typed: str) -> None:
        examples = working.controller.examples
        place = Number("", whole=True, least=1, most=len(examples), fixed=True).check(parse_number(typed)) - 1
        if examples[place].held_out:
            raise InputError(f"row {place + 1} is held out, so the network must not learn from it")
        self._begin(place)

    def _apply(self, working: Working) -> None:
        self.training.one_example(working.backprop.row)
        self.training.leave_backprop()
        self._begin(None)

    def step(self, working: Working, link: Link) -> tuple[Step, int]:
        """Give the step on show, and how many there are."""
        steps = working.steps(link)
        self.index = min(self.index, len(steps) - 1)
        return steps[self.index], len(steps)

    def element(self, working: Working, link: Link, size: XY) -> Child:
        (step, count), width = self.step(working, link), size[0] - 30
        go = partial(setattr, self, "index")
        onward = (
            toggle("Next", True, partial(go, self.index + 1), width=70, name="steps/next")
            if self.index < count - 1
            else toggle(
                "Apply",
                True,
                partial(self._apply, working),
                width=70,
                name="steps/apply",
                tip="Change every weight, and go to the next row",
            )
        )
        controls = row(
            button("Back", partial(go, self.index - 1), enabled=self.index > 0, name="steps/back"),
            onward,
            text(f"{self.index + 1} of {count}, for row", DIM),
            field(str(working.backprop.row + 1), partial(self._choose_row, working), width=52, name="steps/row"),
        )

        def words(lines: list[str], colour: tuple[int, int, int, int], name: str) -> Child:
            if size[1] < ROOMY:
                return note("\n".join(lines), width, colour, name=name)
            return text("\n".join(wrapped("\n".join(lines), width, TEXT)), colour, name=name)

        page = pane(
            text(
                shortened(step.title, width),
                PIN if step.back is not None else INK,
                font=theme.bold(),
                name="steps/title",
            ),
            words([step.why], DIM, "steps/why"),
            words(list(step.formulas), ACCENT, "steps/formula") if step.formulas else None,
            element(dpg.add_separator),
            [words([str(one)], INK, f"steps/sum/{place}") for place, one in enumerate(step.sums)],
            width=int(size[0]),
            height=int(size[1] - theme.ROW - 6),
            theme=theme.variant(ChildBg=theme.FIELD),
            key=self.index,
        )
        return column(controls, page, key="steps")
