"""The examples as an editable table, with each row's present answer."""

from functools import partial

import dearpygui.dearpygui as dpg

from ....model.declare.words import figure, parse_number
from ....model.neuro.controller import NetworkController
from ....model.picture.colours import BAD, DIM, GOOD, WARNING
from ....model.picture.marks import TEXT, shortened, text_width
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, checkbox, combo, field, row, table, text, toggle
from ....widgets.view import Child, Element, element
from ...files import tables
from ...panels.tabs import TabButton
from ...state.session import Session
from .importing import import_examples
from .probe import Probe

PAGE = 40


class ExamplesPanel:
    def __init__(self, session: Session, probe: Probe) -> None:
        self.session, self.probe = session, probe
        self._first = 0

    @property
    def _path(self) -> tuple[str, str, str]:
        return "controllers", str(self.session.shown.controller), "examples"

    def buttons(self, controller: NetworkController) -> list[TabButton]:
        def add() -> None:
            example = {"inputs": self.probe.inputs(controller), "action": controller.actions[0]}
            self.session.change("Add example", self._path, [example, *controller.examples])
            self._first = 0

        load, save = partial(import_examples, self.session), partial(tables.export_examples, self.session)
        return [
            ("+ Row", add, "Add an example at the top, with the inputs on the right"),
            ("Load…", load, "From a CSV file or an Excel workbook, with a preview"),
            ("Save…", save, "Save the examples as a CSV file"),
        ]

    def element(self, controller: NetworkController, size: XY) -> Child:
        count = len(controller.examples)
        if not count:
            return text("There are no examples. Add a row, load a CSV file, or click a cell of the map.", DIM)
        self._first = min(self._first, (count - 1) // PAGE * PAGE)
        outputs, against = self.probe.outputs(controller, controller.table()[0]), controller.contradictions()
        titles = ["row", *controller.input_names[:50], "should", "held out", "it answers", "", ""]
        inputs = [int(min(max(text_width(name, TEXT) + 8, 60), 150)) for name in controller.input_names[:50]]
        widths = [36, *inputs, 96, 52, 108, 112 if against else 1, 24]
        rows = [
            self._row(controller, index, int(outputs[index].argmax()), float(outputs[index].max()), against.get(index))
            for index in range(self._first, min(self._first + PAGE, count))
        ]
        height = int(size[1] - theme.ROW - 6)
        grid = table(widths, titles, rows, scrollY=True, freeze_rows=1, height=height)
        clashes = f" {len(against)} of them contradict others, so no network can get all right." if against else ""
        pager = [
            button("▲", lambda: setattr(self, "_first", self._first - PAGE), enabled=self._first > 0),
            button("▼", lambda: setattr(self, "_first", self._first + PAGE), enabled=self._first + PAGE < count),
        ]
        summary = f"{count:,} examples.{clashes or ' Click a row number to try its inputs.'}"
        return grid, row(
            pager if count > PAGE else None, text(summary, WARNING if against else DIM, name="examples/summary")
        )

    def _row(
        self, controller: NetworkController, index: int, winner: int, output: float, against: int | None
    ) -> Element:
        session, example, path = self.session, controller.examples[index], (*self._path, index)
        right = controller.actions[winner] == example.action
        others = [*controller.examples[:index], *controller.examples[index + 1 :]]

        def typed(column: int, words: str) -> None:
            session.change("Change example", (*path, "inputs", column), parse_number(words))

        name, actions = f"examples/{index}", {one: one for one in controller.actions}
        is_tried = list(example.inputs) == self.probe.inputs(controller)
        answer = f"{'✓' if right else '×'} {shortened(controller.actions[winner], 70)} {output:.2f}"
        inputs = [
            field(figure(value, 9), partial(typed, column), width=-1, name=f"{name}/{column}")
            for column, value in enumerate(example.inputs[:50])
        ]
        set_action = partial(session.change, "Change example", (*path, "action"))
        remove = partial(session.change, "Remove example", self._path, others)
        return element(
            dpg.add_table_row,
            toggle(str(index + 1), is_tried, partial(self.probe.set, example.inputs), width=36, name=name),
            inputs,
            combo(actions, example.action, set_action, width=-1, name=f"{name}/action"),
            checkbox(
                "",
                example.held_out,
                partial(session.change, "Change example", (*path, "held_out")),
                name=f"{name}/held_out",
            ),
            text(answer, GOOD if right else BAD, name=f"{name}/answer"),
            text("" if against is None else f"contradicts row {against + 1}", WARNING, name=f"{name}/clash"),
            button("×", remove, theme=theme.quiet(), tip="Remove this row", name=f"{name}/remove"),
        )
