"""The work behind `navscope train` and `navscope decide`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import rich.console
import rich.progress

from ...model import overwriting
from ...model.arrays import Floats, rows
from ...model.declare.errors import InputError, located, quoted, raise_first, unknown
from ...model.declare.files import is_file
from ...model.declare.hints import PLAIN_NUMBER, Number
from ...model.declare.words import figure, parse_number
from ...model.neuro.advice import advice
from ...model.neuro.columns import column_named, guess_columns
from ...model.neuro.controller import SENSED_BY, Controller, NetworkController
from ...model.neuro.edits import with_held_out
from ...model.neuro.sheet import known_name
from ...model.neuro.table import notes_on, read_inputs, read_sheet, with_sheet
from ...model.neuro.training import Checkpoint, Trainer
from ...model.project import storage
from ...model.rules.needs import requirements_of
from ...model.rules.rules import Config, Rules
from . import console

TRAINED_NAME = "brain"
_SHARE = Number("", least=0, most=0.9, fixed=True)


class Table(NamedTuple):
    """A file and how to read it. Columns are as typed: by name or by number."""

    path: Path
    sheet: str | None
    labels: Sequence[str]
    left_out: Sequence[str]

    def read(self) -> tuple[NetworkController, list[str]]:
        """A controller with its examples, and notes on what was guessed."""
        sheet = read_sheet(None, self.path, self.sheet)
        with located(source="--label"):
            labels = list(dict.fromkeys(column_named(sheet, one) for one in self.labels))
        with located(source="--leave-out"):
            left_out = [column_named(sheet, one) for one in self.left_out]
        with located(source=str(self.path)):
            columns = guess_columns(sheet, (), labels, left_out)
            return with_sheet(None, sheet, columns), notes_on(sheet, columns)


def train(table: Table, output: Path, name: str | None, options: Mapping[str, Any], force: bool, as_json: bool) -> int:
    """Gives the exit status. Each option is as typed, and all but `held_out` are the controller's fields."""
    controller, notes = table.read()
    trainer = Trainer(_with_options(controller, options))
    name = _name_in(_config_at(output), trainer.controller) if name is None else name
    with located(source="--controller"):
        Config.parse({"controllers": {name: trainer.controller}})
    console.check_output(output, overwriting.Output(overwriting.network_named(name), table.path), force)
    last = trainer.checkpoint(trainer.start())
    for checkpoint in _with_progress_bar(trainer, trainer.run(last.state)):
        last = checkpoint
    trained = trainer.controller.with_network(last.state.network)
    storage.save(_with_trained(_config_at(output), name, trained), output)
    facts = {
        "output": str(output),
        "rows": trainer.rows,
        "correct": last.correct,
        "loss": last.error,
        "epochs": round(last.epochs),
        "stopped": last.stopped,
        "inputs": trained.input_names,
        "actions": trained.actions,
    }
    if trainer.held_rows:
        facts["held_out"] = {"rows": trainer.held_rows, "correct": last.held_correct, "loss": last.held_error}
    if cause := advice(trainer, last):
        facts["advice"] = cause
    named = "" if name == TRAINED_NAME else f"{quoted(name)}, "
    wrote = f"Wrote {output}: {named}from {', '.join(trained.input_names)} to {', '.join(trained.actions)}"
    console.warn(notes)
    if last.stopped == "diverged":
        console.report(facts, wrote, as_json)
        print(f"navscope: {trainer.outcome(last)}", file=sys.stderr)
        return 1
    console.report(facts, "\n".join(filter(None, [trainer.outcome(last), cause, wrote])), as_json)
    return 0


def decide(
    file: Path, pairs: Sequence[str], table: Path | None, sheet: str | None, name: str | None, as_json: bool
) -> None:
    with located(source=str(file)):
        controller = _chosen(storage.load_rules(file), name)
    if bool(pairs) == bool(table):
        wanted = " ".join(f"{one}=NUMBER" for one in controller.input_names)
        raise InputError(f"give either {wanted} or --table TABLE")
    inputs = read_inputs(controller, table, sheet) if table else _typed_inputs(controller, pairs)
    if as_json:
        console.print_json(controller.decisions(inputs))
        return
    lines = [
        [*(figure(one, 7) for one in values), controller.actions[outputs.argmax()], *(f"{one:.3f}" for one in outputs)]
        for values, outputs in zip(inputs, controller.outputs(inputs), strict=True)
    ]
    console.print_table([*controller.input_names, "action", *controller.actions], lines)


def _config_at(path: Path) -> Config:
    """An empty one if there is none."""
    with suppress(InputError):
        if is_file(path):
            return storage.load(Config, path)
    return Config.parse({})


def _name_in(config: Config, new: NetworkController) -> str:
    """A config's only network with these inputs is taken to be the one that is meant."""
    alike = [
        name
        for name, one in config.controllers.items()
        if isinstance(one, NetworkController) and set(one.input_names) == set(new.input_names)
    ]
    if len(alike) > 1 and TRAINED_NAME not in alike:
        raise InputError(f"choose one of {', '.join(map(quoted, alike))} with --controller, or give it a new name")
    return alike[0] if len(alike) == 1 else TRAINED_NAME


def _with_trained(config: Config, name: str, trained: NetworkController) -> Config:
    """A table does not say how an agent senses each input, so that stays as it was."""
    old = config.controllers.get(name)
    sensing = (
        {one.name: {key: one.fields()[key] for key in ("sense", "scale", *SENSED_BY)} for one in old.inputs}
        if old
        else {}
    )
    inputs = [one.changed(**sensing.get(one.name, {})) for one in trained.inputs]
    config = config.changed(controllers=config.controllers | {name: trained.changed(inputs=inputs)})
    return config if config.requires is None else config.changed(requires=requirements_of(config))


def _with_options(controller: NetworkController, options: Mapping[str, Any]) -> NetworkController:
    readers = {"hidden": _hidden_sizes, "rate": parse_number, "penalty": parse_number, "noise": _share}
    for key, typed in options.items():
        try:
            if typed is not None and key == "held_out":
                controller = with_held_out(controller, _SHARE.check(_share(typed)))
            elif typed is not None:
                controller = controller.changed(**{key: readers[key](typed) if key in readers else typed})
        except InputError as error:
            raise InputError(error.message, source=f"--{key.replace('_', '-')}") from None
    return controller


def _share(typed: str) -> float:
    return parse_number(typed, "%") / (100 if typed.rstrip().endswith("%") else 1)


def _hidden_sizes(typed: str) -> list[float]:
    sizes = [parse_number(part) for part in typed.split(",")]
    return [] if sizes == [0] else sizes


def _with_progress_bar(trainer: Trainer, checkpoints: Iterator[Checkpoint]) -> Iterator[Checkpoint]:
    if not sys.stderr.isatty():
        return checkpoints
    terminal = rich.console.Console(stderr=True)
    return iter(rich.progress.track(checkpoints, "Training", trainer.most_epochs, console=terminal, transient=True))


def _chosen(rules: Rules, name: str | None) -> Controller:
    if not rules.controllers:
        raise InputError("it has no controller; `navscope train` makes one from a table")
    if name is None:
        name, *others = rules.controllers
        if others:
            raise InputError(f"choose one of {', '.join(map(quoted, rules.controllers))} with --controller")
    if name not in rules.controllers:
        raise InputError(unknown("controller", name, rules.controllers))
    with located("controllers", name):
        raise_first(rules.controllers[name].faults())
    return rules.controllers[name]


def _typed_inputs(controller: Controller, pairs: Sequence[str]) -> Floats:
    names, values = controller.input_names, {}
    for pair in pairs:
        typed, equals, value = pair.rpartition("=")
        if not equals:
            raise InputError(f"expected NAME=NUMBER, not {quoted(pair)}; a table goes after --table")
        if (name := known_name(typed, names)) is None:
            raise InputError(unknown("input", typed, names))
        with located(source=name):
            if name in values:
                raise InputError("this input is given twice")
            values[name] = PLAIN_NUMBER.check(parse_number(value))
    if missing := [name for name in names if name not in values]:
        raise InputError(f"no value is given for {', '.join(map(quoted, missing))}")
    return rows([[values[name] for name in names]], len(names))
