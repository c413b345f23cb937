"""A controller's examples as a CSV table: a column for each input, and one for the action."""

from collections.abc import Sequence
from pathlib import Path

from ..arrays import Floats, rows
from ..declare.csv_text import csv_bytes
from ..declare.errors import InputError, check_limit, located, quoted
from .controller import EXAMPLE_LIMIT, Controller, Input, NetworkController
from .sheet import Sheet, escaped, folded, is_number_like, known_name

LABEL = "action"
_NOTES = ("note", "comment", "remark")


def with_table(controller: NetworkController | None, path: Path) -> NetworkController:
    """The controller with the file's examples. It keeps its weights if the inputs are the same and no action is new."""
    old_inputs = {one.name: one for one in controller.inputs} if controller else {}
    old_actions = controller.actions if controller else ()
    with located(source=str(path)):
        sheet = Sheet(path, _names_of(controller))
        check_limit(len(sheet.rows), EXAMPLE_LIMIT, "examples")
        *others, label = _label_last(sheet)
        named = [(sheet.name(sheet.header, one, list(old_inputs)), one) for one in others]
        columns = _once_each(sheet, named, list(old_inputs))
        if not columns:
            raise InputError(
                f"row {sheet.header.number}: expected a column for each input and one for the action, "
                "with commas, semicolons or tabs between them"
            )
        same_inputs = columns.keys() == old_inputs.keys()
        values = sheet.numbers([columns[name] for name in (old_inputs if same_inputs else columns)])
        labels = _labels(sheet, label, old_actions)
        examples = [{"inputs": inputs, "action": action} for inputs, action in zip(values, labels, strict=True)]
        if controller and same_inputs and set(labels) <= set(old_actions):
            return controller.changed(examples=examples)
        actions = list(dict.fromkeys(labels))
        if len(actions) < 2:
            raise sheet.error(sheet.header, label, f"every row's action is {quoted(actions[0])}; two are needed")
        inputs = [
            old_inputs.get(name) or _input(name, column)
            for name, column in zip(old_inputs if same_inputs else columns, zip(*values, strict=True), strict=True)
        ]
        fields = {"inputs": inputs, "actions": actions, "examples": examples, "layers": ()}
        return controller.changed(**fields) if controller else NetworkController.parse(fields)


def read_inputs(controller: Controller, path: Path) -> Floats:
    """A row of the controller's inputs for each row of the file. Other columns are ignored."""
    names = controller.input_names
    with located(source=str(path)):
        sheet = Sheet(path, _names_of(controller))
        named = [(name, one) for one in sheet.columns if (name := known_name(sheet.header.cell(one), names))]
        if sum(folded(name) == LABEL for name, _ in named) > 1:  # An input has the same name as the label column.
            named = [(name, one) for name, one in named if one != _label_last(sheet)[-1]]
        columns = _once_each(sheet, named, names)
        for name in names:
            if name not in columns:
                found = [sheet.name(sheet.header, one, names) for one in sheet.columns]
                raise InputError(f"row {sheet.header.number}: no column is named {quoted(name)}; found {quoted(found)}")
        return rows(sheet.numbers([columns[name] for name in names]), len(names))


def table_warnings(controller: Controller | None, path: Path) -> list[str]:
    """A warning that names the code page that was guessed, since a file does not say which it is in."""
    with located(source=str(path)):
        page = Sheet(path, _names_of(controller)).code_page
    return (
        [f'{path.name} was read in the code page {page}. If names look wrong, save it as "CSV UTF-8".'] if page else []
    )


def table_csv(controller: NetworkController) -> bytes:
    lines = (
        [*(repr(value).removesuffix(".0") for value in example.inputs), escaped(example.action)]
        for example in controller.examples
    )
    return csv_bytes([*map(escaped, controller.input_names), LABEL], lines)


def _names_of(controller: Controller | None) -> list[str]:
    return [*controller.input_names, *controller.actions] if controller else []


def _label_last(sheet: Sheet) -> list[int]:
    """The inputs' columns, then the label's."""
    columns = [one for one in sheet.columns if not _is_notes(sheet, one)] or sheet.columns
    label = ([one for one in columns if folded(sheet.header.cell(one)) == LABEL] or columns)[-1]
    return [*(one for one in columns if one != label), label]


def _is_notes(sheet: Sheet, column: int) -> bool:
    """Whether a column holds notes. Any other column of words is refused, as it may be an input spelled out."""
    title = folded(sheet.header.cell(column)).removesuffix("s")
    return title in _NOTES and not any(is_number_like(row.cell(column)) for row in sheet.rows)


def _once_each(sheet: Sheet, named: Sequence[tuple[str, int]], known: Sequence[str]) -> dict[str, int]:
    first: dict[str, int] = {}
    for name, column in named:
        other = first.setdefault(name if name in known else folded(name), column)
        if other != column:
            raise sheet.error(sheet.header, column, f"{quoted(name)} is also the name of column {other + 1}")
    return dict(named)


def _labels(sheet: Sheet, column: int, known: Sequence[str]) -> list[str]:
    """Each row's action, spelled as the controller has it or else as it first appears."""
    spellings: dict[str, str] = {}
    names = (sheet.name(row, column, known) for row in sheet.rows)
    return [name if name in known else spellings.setdefault(folded(name), name) for name in names]


def _input(name: str, values: Sequence[float]) -> Input:
    low, high = min(values), max(values)
    if low == high:
        low, high = (0.0, high) if high > 0 else (low, max(low + 1, 0.0))
    return Input.parse({"name": name, "min": low, "max": high, "whole": all(value.is_integer() for value in values)})
