"""A controller's examples as a table: a column for each input, and one for the action."""

from collections.abc import Sequence
from pathlib import Path

from ..arrays import Floats, rows
from ..declare.csv_text import csv_bytes
from ..declare.errors import InputError, check_limit, located, quoted
from .columns import LABEL, Columns, guess_columns, is_counter
from .controller import EXAMPLE_LIMIT, Controller, Input, NetworkController
from .edits import with_held_out
from .sheet import Row, Sheet, escaped, folded, is_marked, known_name


def read_sheet(controller: Controller | None, path: Path, page: str | None = None) -> Sheet:
    with located(source=str(path)):
        return Sheet(path, [*controller.input_names, *controller.actions] if controller else [], page)


def with_sheet(controller: NetworkController | None, sheet: Sheet, chosen: Columns) -> NetworkController:
    """The controller with the sheet's examples. Its weights stay if the inputs are the same and no action is new."""
    loaded = _loaded(controller, sheet, chosen)
    if controller and controller.held_out().any():
        return with_held_out(loaded, float(controller.held_out().mean()))
    return loaded


def notes_on(sheet: Sheet, chosen: Columns) -> list[str]:
    """All that was guessed in reading the table."""
    shares = [
        f"{sheet.title_of(one)} is read as shares: 50% is 0.5." for one in chosen.inputs if sheet.has_percents(one)
    ]
    return [*sheet.notes, *chosen.notes, *shares]


def _loaded(controller: NetworkController | None, sheet: Sheet, chosen: Columns) -> NetworkController:
    old_inputs = {one.name: one for one in controller.inputs} if controller else {}
    old_actions = controller.actions if controller else ()
    check_limit(len(sheet.rows), EXAMPLE_LIMIT, "examples")
    sheet.check_named([*chosen.inputs, *chosen.labels])
    named = [(sheet.name(sheet.header, one, list(old_inputs)), one) for one in chosen.inputs]
    columns = _once_each(sheet, named, list(old_inputs))
    if not columns or not chosen.labels:
        separators = ", with commas, semicolons or tabs between them" * (len(sheet.columns) == 1 and not sheet.page)
        raise InputError(
            f"row {sheet.header.number}: expected a column for each input and one for the action{separators}"
        )
    same_inputs = columns.keys() == old_inputs.keys()
    values = sheet.numbers([columns[name] for name in (old_inputs if same_inputs else columns)])
    labels = _labels(sheet, chosen.labels, old_actions)
    examples = [{"inputs": inputs, "action": action} for inputs, action in zip(values, labels, strict=True)]
    if controller and same_inputs and set(labels) <= set(old_actions):
        return controller.changed(examples=examples)
    actions = list(dict.fromkeys(labels))
    if len(actions) < 2:
        raise sheet.error(sheet.header, chosen.labels[0], f"every row's action is {quoted(actions[0])}; two are needed")
    inputs = [
        _widened(old_inputs[name], column) if name in old_inputs else _input(name, column)
        for name, column in zip(old_inputs if same_inputs else columns, zip(*values, strict=True), strict=True)
    ]
    fields = {"inputs": inputs, "actions": actions, "examples": examples, "layers": ()}
    return controller.changed(**fields) if controller else NetworkController.parse(fields)


def read_inputs(controller: Controller, path: Path, page: str | None = None) -> Floats:
    """A row of the controller's inputs for each row of the file. Other columns are ignored."""
    names, sheet = controller.input_names, read_sheet(controller, path, page)
    with located(source=str(path)):
        sheet.check_named([one for one in sheet.columns if not is_counter(sheet, one)])
        named = [(name, one) for one in sheet.columns if (name := known_name(sheet.header.cell(one), names))]
        if sum(folded(name) == LABEL for name, _ in named) > 1:  # An input has the same name as the label column.
            named = [(name, one) for name, one in named if one not in guess_columns(sheet, names).labels]
        columns = _once_each(sheet, named, names)
        for name in names:
            if name not in columns:
                found = [sheet.name(sheet.header, one, names) for one in sheet.columns if sheet.header.cell(one)]
                raise InputError(f"row {sheet.header.number}: no column is named {quoted(name)}; found {quoted(found)}")
        return rows(sheet.numbers([columns[name] for name in names]), len(names))


def table_csv(controller: NetworkController) -> bytes:
    lines = (
        [*(repr(value).removesuffix(".0") for value in example.inputs), escaped(example.action)]
        for example in controller.examples
    )
    return csv_bytes([*map(escaped, controller.input_names), LABEL], lines)


def _once_each(sheet: Sheet, named: Sequence[tuple[str, int]], known: Sequence[str]) -> dict[str, int]:
    first: dict[str, int] = {}
    for name, column in named:
        other = first.setdefault(name if name in known else folded(name), column)
        if other != column:
            raise sheet.error(sheet.header, column, f"{quoted(name)} is also the name of column {other + 1}")
    return dict(named)


def _labels(sheet: Sheet, columns: Sequence[int], known: Sequence[str]) -> list[str]:
    """Each row's action, spelled as the controller has it or else as it first appears."""
    spellings: dict[str, str] = {}
    names = (
        sheet.name(row, columns[0], known)
        if len(columns) == 1
        else sheet.name(sheet.header, _marked(sheet, row, columns), known)
        for row in sheet.rows
    )
    return [name if name in known else spellings.setdefault(folded(name), name) for name in names]


def _marked(sheet: Sheet, row: Row, columns: Sequence[int]) -> int:
    marks = [is_marked(row.cell(one)) for one in columns]
    if None in marks or marks.count(True) != 1:
        column = columns[marks.index(None) if None in marks else 0]
        raise sheet.error(row, column, "with a column for each action, a row must have a 1 in one and 0 in the others")
    return columns[marks.index(True)]


def _widened(source: Input, values: Sequence[float]) -> Input:
    """An agent's reading is held to the range, so the range has to take in the new table."""
    whole = source.whole and all(value.is_integer() for value in values)
    return source.changed(min=min(source.min, *values), max=max(source.max, *values), whole=whole)


def _input(name: str, values: Sequence[float]) -> Input:
    low, high = min(values), max(values)
    if low == high:
        low, high = (0.0, high) if high > 0 else (low, max(low + 1, 0.0))
    return Input.parse({"name": name, "min": low, "max": high, "whole": all(value.is_integer() for value in values)})
