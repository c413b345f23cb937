"""The examples as an editable table, with each row's present answer."""

from functools import partial

import dearpygui.dearpygui as dpg

from ....model.declare.words import figure, parse_number
from ....model.neuro.controller import NetworkController
from ....model.picture.colours import BAD, DIM, GOOD, WARNING
from ....model.picture.marks import shortened
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, combo, field, plain, row, text, toggle
from ....widgets.view import Child, Element, element
from ...files import tables
from ...panels.tabs import TabButton
from ...state.session import Session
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

        return [
            ("+ Row", add, "Add an example at the top, with the inputs on the right"),
            (
                "Load CSV…",
                partial(tables.import_examples, self.session),
                "The last column, or one named action, is the label",
            ),
            ("Save as CSV…", partial(tables.export_examples, self.session), "Save the examples"),
        ]

    def element(self, controller: NetworkController, size: XY) -> Child:
        count = len(controller.examples)
        if not count:
            return text("There are no examples. Add a row, load a CSV file, or click a cell of the map.", DIM)
        self._first = min(self._first, (count - 1) // PAGE * PAGE)
        outputs, against = self.probe.outputs(controller, controller.table()[0]), controller.contradictions()
        titles = ["row", *controller.input_names[:50], "should", "it answers", "", ""]
        widths = [36, *[60] * len(controller.input_names[:50]), 104, 118, 124, 24]
        rows = [
            self._row(controller, index, int(outputs[index].argmax()), float(outputs[index].max()), against.get(index))
            for index in range(self._first, min(self._first + PAGE, count))
        ]
        table = element(
            dpg.add_table,
            [
                element(dpg.add_table_column, label=plain(title), width_fixed=True, init_width_or_weight=width)
                for title, width in zip(titles, widths, strict=True)
            ],
            rows,
            scrollX=True,
            scrollY=True,
            freeze_rows=1,
            height=int(size[1] - theme.ROW - 6),
            key=tuple(titles),
        )
        clashes = f" {len(against)} of them contradict others, so no network can get all right." if against else ""
        pager = [
            button("▲", lambda: setattr(self, "_first", self._first - PAGE), enabled=self._first > 0),
            button("▼", lambda: setattr(self, "_first", self._first + PAGE), enabled=self._first + PAGE < count),
        ]
        summary = f"{count:,} examples.{clashes or ' Click a row number to try its inputs.'}"
        return table, row(
            pager if count > PAGE else None, text(summary, WARNING if against else DIM, name="examples/summary")
        )

    def _row(
        self, controller: NetworkController, index: int, winner: int, output: float, against: int | None
    ) -> Element:
        session, example, path = self.session, controller.examples[index], (*self._path, index)
        right, others = (
            controller.actions[winner] == example.action,
            [*controller.examples[:index], *controller.examples[index + 1 :]],
        )

        def typed(column: int, words: str) -> None:
            session.change("Change example", (*path, "inputs", column), parse_number(words))

        return element(
            dpg.add_table_row,
            toggle(
                str(index + 1),
                list(example.inputs) == self.probe.inputs(controller),
                partial(self.probe.set, example.inputs),
                width=36,
                name=f"examples/{index}",
            ),
            [
                field(figure(value, 9), partial(typed, column), width=-1, name=f"examples/{index}/{column}")
                for column, value in enumerate(example.inputs[:50])
            ],
            combo(
                {one: one for one in controller.actions},
                example.action,
                partial(session.change, "Change example", (*path, "action")),
                width=-1,
                name=f"examples/{index}/action",
            ),
            text(
                f"{'✓' if right else '×'} {shortened(controller.actions[winner], 70)} {output:.2f}",
                GOOD if right else BAD,
                name=f"examples/{index}/answer",
            ),
            text("" if against is None else f"contradicts row {against + 1}", WARNING, name=f"examples/{index}/clash"),
            button(
                "×",
                partial(session.change, "Remove example", self._path, others),
                theme=theme.quiet(),
                tip="Remove this row",
                name=f"examples/{index}/remove",
            ),
        )
