"""Expectations on a controller. They give its inputs by name, and need no situation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self

import numpy as np

from ..arrays import Floats, rows
from ..declare.errors import InputError, JsonPath, check_limit, quoted, unknown
from ..declare.hints import Name, Named, Number, Several, Text
from ..declare.words import amount, counted
from ..neuro.controller import EXAMPLE_LIMIT, Controller, Example
from ..rules.rules import Rules
from .entities import PlacedEntity
from .expectations import EXPECTATIONS, Expectation


def inputs_text(names: Sequence[str], values: Sequence[float]) -> str:
    return ", ".join(f"{name} {amount(value)}" for name, value in zip(names, values, strict=True))


class OnController(Expectation):
    """An input that the expectation leaves out is at its lowest."""

    title = "Every expectation of a controller"

    controller: Annotated[str, Name("Controller", of="controller", since=2)]

    def check(self) -> None:
        own = self.slots().keys() - Expectation.slots().keys()
        self.refuse_a_situation("an expectation of a controller has no situation", *own)

    @property
    def subject(self) -> tuple[str, str]:
        return "controllers", self.controller

    def table(self) -> tuple[Sequence[str], Sequence[Example]]:
        """The names of the inputs, and the rows that it is judged on."""
        raise NotImplementedError

    def following(self, inputs: Mapping[str, str], actions: Mapping[str, str]) -> Self:
        """A copy that uses these new names."""
        raise NotImplementedError

    def inputs_for(self, controller: Controller) -> Floats:
        """The rows, with their numbers in the controller's own order."""
        names, examples = self.table()
        values = np.tile([one.min for one in controller.inputs], (len(examples), 1))
        columns = [controller.input_names.index(name) for name in names]
        values[:, columns] = rows([one.inputs for one in examples], len(names))
        return values

    def faults(self, rules: Rules, entities: Sequence[PlacedEntity]) -> Iterator[InputError]:
        if (controller := rules.controllers.get(self.controller)) is None:
            yield InputError(unknown("controller", self.controller, rules.controllers), ("controller",))
            return
        names, examples = self.table()
        named: dict[str, tuple[Sequence[str], Sequence[str], JsonPath]] = {
            "input": (names, controller.input_names, ("inputs",)),
            "action": (sorted({one.action for one in examples}), controller.actions, ()),
        }
        for what, (used, known, path) in named.items():
            yield from (InputError(unknown(what, name, known), path) for name in used if name not in known)


@EXPECTATIONS.add("decides", "These inputs give this action", since=2)
class Decides(OnController):
    """For these inputs the controller chooses this action."""

    inputs: Annotated[dict[str, float], Named("Inputs", each=Number("Input", fixed=True), since=2)]
    decides: Annotated[str, Text("Action", since=2)]

    def table(self) -> tuple[Sequence[str], Sequence[Example]]:
        return list(self.inputs), [Example(inputs=tuple(self.inputs.values()), action=self.decides)]

    def following(self, inputs: Mapping[str, str], actions: Mapping[str, str]) -> Self:
        values = {inputs.get(name, name): value for name, value in self.inputs.items()}
        return self.changed(inputs=values, decides=actions.get(self.decides, self.decides))

    def describe(self) -> str:
        given = inputs_text(list(self.inputs), list(self.inputs.values())) or "the lowest inputs"
        return f"{self.controller} chooses {self.decides} for {given}"


@EXPECTATIONS.add("min_right", "Gets a table right", since=2)
class GetsRight(OnController):
    """The controller gets at least this share of the rows right. They are the expectation's own, not its examples."""

    min_right: Annotated[float, Number("At least", least=0, most=1, slider=(0, 1), fixed=True, start=1, since=2)]
    inputs: Annotated[tuple[str, ...], Several("Inputs", "The columns.", each=Text("Input"), at_least=1, since=2)]
    rows: tuple[Example, ...]

    def check(self) -> None:
        super().check()
        check_limit(len(self.rows), EXAMPLE_LIMIT, "rows", ("rows",))
        if not self.rows:
            raise InputError("needs at least 1", ("rows",))
        for index, name in enumerate(self.inputs):
            if name in self.inputs[:index]:
                raise InputError(f"duplicate input {quoted(name)}", ("inputs", index))
        for index, row in enumerate(self.rows):
            if len(row.inputs) != len(self.inputs):
                raise InputError(f"expected {len(self.inputs)} numbers, one for each input", ("rows", index, "inputs"))

    def table(self) -> tuple[Sequence[str], Sequence[Example]]:
        return self.inputs, self.rows

    def following(self, inputs: Mapping[str, str], actions: Mapping[str, str]) -> Self:
        renamed = [one.changed(action=actions[one.action]) if one.action in actions else one for one in self.rows]
        return self.changed(inputs=[inputs.get(name, name) for name in self.inputs], rows=renamed)

    def describe(self) -> str:
        return (
            f"{self.controller} gets at least {amount(100 * self.min_right)}% of {counted(len(self.rows), 'row')} right"
        )
