"""What the commands read from their arguments and print."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from ...model.debugger.table import PointTable
from ...model.declare.errors import InputError, quoted
from ...model.declare.words import figure, parse_number
from ...model.history.history import History
from ...model.overwriting import Output
from ...model.query.trace import Result, Status


def parse_params(pairs: Sequence[str] | None) -> dict[str, float]:
    params = {}
    for pair in pairs or ():
        name, equals, value = pair.rpartition("=")
        if not equals:
            raise InputError(f"expected NAME=NUMBER, not {quoted(pair)}", source="--param")
        try:
            params[name.strip()] = parse_number(value)
        except InputError as error:
            raise InputError(error.message, source=f"--param {name}") from None
    return params


def check_output(path: Path, output: Output, force: bool) -> None:
    if not force and (loss := output.loss(path)):
        raise InputError(f"the output would replace {loss}; choose another name, or pass --force", source=str(path))


@contextmanager
def naming_the_file(project: Path, config: Path | None) -> Iterator[None]:
    """With a config, its queries run on the project's level, so either file may be at fault."""
    try:
        yield
    except InputError as error:
        if config is None or error.path[:1] == ("preview",):
            source = project
        else:
            source = config if error.path[:1] == ("queries",) else f"{project} with {config}"
        error.source = error.source or str(source)
        raise


def print_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False))


def report(data: dict[str, Any], text: str, as_json: bool, warnings: Sequence[str] | None = None) -> None:
    if as_json:
        print_json(data if warnings is None else data | {"warnings": warnings})
    else:
        print(text)
        warn(warnings or ())


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def print_result(result: Result, with_trace: bool) -> None:
    for attempt in result.attempts:
        if attempt.status is Status.ANSWERED and attempt.trace:
            ranked = attempt.trace.ranked
            outcome = f"{len(ranked.ranking):,} of {len(ranked.fates):,} points survived"
        else:
            outcome = attempt.reason
        print(f"Option {quoted(attempt.name)} {attempt.status.value}: {outcome}")
        if with_trace and attempt.trace:
            table = PointTable(attempt.trace)
            print_table([column.title for column in table.columns], table.text_rows(table.sorted_by(0)))
    if result.picked:
        rows = [
            [str(rank), *(figure(number, 7) for number in (*point.position, point.total)), point.entity or ""]
            for rank, point in enumerate(result.picked, 1)
        ]
        print_table(["pick", "x", "y", "z", "total", "entity"], rows)
    else:
        print("No point was found.")
    warn(result.warnings)


def print_switches(histories: Collection[History], moves: bool) -> None:
    if not histories:
        print("No entity has a selector, so nobody chooses a target.")
    for history in histories:
        print(f"{history.agent}: {'no target at any time' if not history.switches else 'switches of target'}")
        width = max((cell_len(f"{one.old or 'nobody'}{one.new or 'nobody'}") for one in history.switches), default=0)
        for one in history.switches:
            change = f"{one.old or 'nobody'} -> {one.new or 'nobody'}"
            print(f"{one.time:9.2f} s  {change}{' ' * (width + 4 - cell_len(change))}  {one.reason}")
        if changes := history.action_changes():
            print(f"{history.agent}: changes of action")
            for change in changes:
                print(f"{change['time']:9.2f} s  {change['action']}")
        if moves and history.moves:
            print(f"{history.agent}: changes of destination")
            for one in history.moves:
                place = "nowhere" if one.new is None else f"{one.new[0]:.2f}, {one.new[1]:.2f}"
                print(f"{one.time:9.2f} s  {place:<16}  {one.reason}")


def print_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [titles, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    print()
    for line in lines:
        print("  ".join(" " * (width - cell_len(cell)) + cell for cell, width in zip(line, widths, strict=True)))
    print()
