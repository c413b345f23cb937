"""Expectations on the controller on show: making them, their form, and trying their inputs."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from ....model.declare.errors import InputError, JsonPath, raise_first
from ....model.declare.hints import Hint, Number
from ....model.declare.words import amount, counted
from ....model.neuro.controller import Controller, NetworkController
from ....model.picture.expectations import verdict_style
from ....model.project import edits
from ....model.project.controller_expectations import Decides, GetsRight, OnController, inputs_text
from ....model.project.expectations import EXPECTATIONS
from ....model.tuning.controller_verdicts import mistakes
from ....widgets.controls import button
from ....widgets.form import Form
from ....widgets.menus import Entry
from ....widgets.view import Child, Element
from ...panels.tabs import Tab
from ...panels.workspace import Workbench
from ..tuning.expectations import TAB
from ..tuning.feature import Tuning
from .importing import preview_table
from .probe import Probe


class Expecting:
    def __init__(self, bench: Workbench, probe: Probe) -> None:
        self.session, self._bench, self._probe = bench.session, bench, probe
        self._tried: object = None
        bench.inspector.add_form(OnController, self._rows)

    @property
    def _controller(self) -> Controller | None:
        return self.session.project.controllers.get(self.session.shown.controller or "")

    def tab(self) -> Tab:
        return self._bench.feature(Tuning).expect_tab("controllers", self._buttons)._replace(buttons=())

    def _buttons(self) -> Iterator[Element]:
        controller = self._controller
        examples = controller.examples if isinstance(controller, NetworkController) else ()
        tip = "Say what it should choose for the inputs on the right"
        yield button("+ For these inputs…", self._ask_for_action, enabled=bool(controller), tip=tip)
        tip = "It must get these rows right. They are copied, so later changes to the examples leave them alone"
        yield button("+ Its examples", lambda: self._expect_table(controller), enabled=bool(examples), tip=tip)
        tip = "It must get the rows of a table right, which it need not have been trained on"
        yield button("+ A table from a file…", self._ask_for_table, enabled=bool(controller), tip=tip)

    def _add(self, **fields: Any) -> None:
        new = EXPECTATIONS.parse({"controller": self.session.shown.controller} | fields)
        self.session.apply("Add expectation", edits.add_expectation(self.session.project, new))
        self.session.view.show_tab(TAB)

    def _ask_for_action(self) -> None:
        if (controller := self._controller) is None:
            return
        values = self._probe.inputs(controller)
        inputs, given = dict(zip(controller.input_names, values, strict=True)), ", ".join(map(amount, values))
        group = f"For {inputs_text(controller.input_names, values)}, expect"
        self.session.dialogs.menu(
            [
                Entry(action, partial(self._add, name=f"{action} for {given}", inputs=inputs, decides=action), group)
                for action in controller.actions
            ]
        )

    def _expect_table(self, source: Controller | None, name: str = "its examples") -> None:
        assert isinstance(source, NetworkController)
        self._add(name=f"gets {name} right", min_right=1, inputs=source.input_names, rows=source.examples)

    def _ask_for_table(self) -> None:
        controller = self._controller
        assert controller is not None
        shaped = NetworkController.parse({"inputs": controller.inputs, "actions": controller.actions})
        preview_table(self.session, "Choose a table", shaped, lambda rows, path: self._expect_table(rows, path.stem))

    def collect(self) -> bool:
        """Selecting an expectation tries its inputs, or those of the first row that the controller gets wrong."""
        chosen, controller = self.session.selection.item, self._controller
        before, self._tried = self._tried, (self.session.document, self.session.selection.path)
        if before == self._tried or not isinstance(chosen, OnController) or controller is None:
            return False
        with suppress(InputError):
            if chosen.controller == self.session.shown.controller:
                raise_first(chosen.faults(self.session.project, ()))
                wrong = () if any(controller.faults()) else mistakes(chosen, controller)[0]
                self._probe.set(chosen.inputs_for(controller)[[*wrong[:1], 0][0]].tolist())
        return True

    def _rows(self, form: Form, path: JsonPath, expectation: OnController) -> Iterator[Child]:
        session, verdict = self.session, self._bench.feature(Tuning).checker.verdict_on(int(path[1]))
        change = partial(session.change, "Change expectation")
        yield form.fields(expectation, path, ["name", "controller"])
        controller = session.project.controllers.get(expectation.controller)
        if isinstance(expectation, Decides) and controller is not None:
            values = {one.name: expectation.inputs.get(one.name, one.min) for one in controller.inputs}
            for one in controller.inputs:
                hint = Number(one.name, slider=(one.min, one.max), whole=one.whole, fixed=True)

                def put(value: float, name: str = one.name) -> None:
                    change((*path, "inputs"), values | {name: value})

                yield form.labelled(hint, form.number(hint, values[one.name], put, form.room, f"expected/{one.name}"))
            actions, choose = {one: one for one in controller.actions}, partial(change, (*path, "decides"))
            yield form.chooser(Hint("Action"), actions, expectation.decides, choose, "expected/action")
        if isinstance(expectation, GetsRight):
            yield form.fields(expectation, path, ["min_right"])
            yield form.remark(f"{counted(len(expectation.rows), 'row')} of {', '.join(expectation.inputs)}.")
        yield form.fields(expectation, path, ["expect_failure"])
        yield form.heading("Verdict")
        yield form.remark(verdict.reason if verdict else "Checking…", verdict_style(verdict)[1], name="verdict")
        yield form.remark(expectation.summary())
