"""The rows of a controller's input: what it senses, and the range of its readings."""

from collections.abc import Iterator

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice
from ...model.declare.words import sentence
from ...model.neuro.controller import SENSES, Controller, Input
from ...model.picture.colours import BAD
from ...model.project.behaviour_edits import with_sense
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session


def input_rows(session: Session, form: Form, path: JsonPath, controller: Controller, index: int) -> Iterator[Child]:
    source, at, hint = controller.inputs[index], (*path, "inputs", index), Input.slots()["sense"].hint
    assert isinstance(hint, Choice)

    def change(sense: str) -> None:
        session.change("Change sense", path, with_sense(session.project, controller, index, sense))

    yield form.chooser(hint, hint.words, source.sense, change, f"input/{index}/sense")
    yield form.fields(source, at, [*SENSES[source.sense].keys, "min", "max", "whole", "scale"])
    yield [form.remark(f"{sentence(fault.message)}.", BAD) for fault in source.faults(session.project.scope())]
