"""What `sweep` does and prints."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rich.console
import rich.progress

from ...model import overwriting
from ...model.declare.errors import InputError, located, quoted, unknown
from ...model.declare.files import same_file, write_atomically
from ...model.declare.words import amount, counted, figure
from ...model.level.baker import Baker
from ...model.picture.png import check_png_name, save_sweep_png
from ...model.picture.sweep_maps import check_map
from ...model.project import storage
from ...model.project.expectations import spot_text
from ...model.project.project import Project
from ...model.scene import query_name
from ...model.tuning.sweep_plans import NOTHING, Move, SweepPlan, Vary, usual_range
from ...model.tuning.sweeping import sweep
from ...model.tuning.sweeps import Sweep
from . import console


class Asked(NamedTuple):
    query: str | None
    move: str | None
    spacing: float | None
    attribute: str | None
    params: Sequence[str]
    span: tuple[float, float] | None
    steps: int | None
    agent: str | None
    target: str | None
    seed: int | None
    scenario: str | None


def sweep_project(
    source: Path, asked: Asked, csv: Path | None, png: Path | None, show: str, force: bool, as_json: bool
) -> bool:
    with located(source="--show"):
        check_map(show)
    if csv is not None and png is not None and same_file(csv, png):
        raise InputError("give --csv and --png different files", source=str(csv))
    if png is not None:
        check_png_name(png)
    with located(source=str(source)):
        plan = _plan(storage.load(Project, source).in_scenario(asked.scenario), asked)
        for output, kind in ((csv, overwriting.sweep_table), (png, overwriting.picture)):
            if output is not None:
                console.check_output(output, overwriting.Output(kind, source, plan.project), force)
        world = Baker().world(plan.project.level)
        result = _to_the_end(sweep(plan, world))
        warnings = plan.result_at(world, result.inputs[0]).warnings
    if csv is not None:
        write_atomically(csv, result.to_csv())
    if png is not None:
        save_sweep_png(result, world, show, png)
    if as_json:
        console.print_json(result.to_json() | {"warnings": warnings})
    else:
        _print_summary(result)
        for output in filter(None, (csv, png)):
            print(f"Wrote {output}")
        console.warn(warnings)
    return bool(result.found.any())


def _plan(project: Project, asked: Asked) -> SweepPlan:
    query = query_name(project, asked.query)
    if query not in project.queries:
        raise InputError(unknown("query", query, project.queries))
    varied = [one for one in asked.params if "=" not in one or one in project.queries[query].params]
    if len(varied) + (asked.move is not None) + (asked.attribute is not None) != 1:
        raise InputError("give one of --move ENTITY, --attribute ENTITY.NAME and --param NAME", source="sweep")
    if asked.spacing is not None if asked.move is None else (asked.span, asked.steps) != (None, None):
        raise InputError("--spacing goes with --move; --range and --steps go with a number", source="sweep")
    roles = {"agent": asked.agent, "target": asked.target, "seed": asked.seed}
    for name in filter(None, (asked.agent, asked.target)):
        project.entity_index(name)
    preview = project.preview.changed(**{role: value for role, value in roles.items() if value is not None})
    if asked.move is not None:
        change = Move(asked.move, 1.0 if asked.spacing is None else asked.spacing)
    else:
        entity, name = (None, varied[0]) if asked.attribute is None else _attribute(project, asked.attribute)
        low, high = asked.span or usual_range(project, query, entity, name)
        change = Vary(entity, name, low, high, Vary.steps if asked.steps is None else asked.steps)
    params = console.parse_params([one for one in asked.params if one not in varied])
    return SweepPlan(project.changed(preview=preview), query, change, params)


def _attribute(project: Project, text: str) -> tuple[str, str]:
    """Either name may have dots in it."""
    pairs = {f"{one.id}.{name}": (one.id, name) for one in project.entities for name in one.attributes}
    if text not in pairs:
        raise InputError(unknown("attribute", text, pairs), source="--attribute")
    return pairs[text]


def _to_the_end(sweeps: Iterator[Sweep]) -> Sweep:
    terminal = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=terminal, transient=True, disable=not sys.stderr.isatty()) as bar:
        task, last = bar.add_task("Sweeping", total=1), next(sweeps)
        for last in sweeps:
            bar.update(task, completed=last.progress)
    return last


def _print_summary(result: Sweep) -> None:
    change, names = result.plan.change, result.option_names
    if isinstance(change, Vary):
        rows = [
            [figure(one["value"], 7), one["option"], figure(one["total"], 7), spot_text(one["pick"])]
            if one["total"] is not None
            else [figure(one["value"], 7), "nothing found", "", ""]
            for one in result.to_json()["samples"]
        ]
        console.print_table([change.label, "option", "total", "pick"], rows)
        return
    print(
        f"{quoted(change.entity)} stood on {counted(len(result.inputs), 'spot')}, {amount(change.spacing, 'm')} apart."
    )
    rows = []
    for index, name in (*enumerate(names), (NOTHING, "nothing found")):
        totals = result.best_totals[answers := result.options == index]
        ends = [figure(totals.min()), figure(totals.max())] if index != NOTHING and len(totals) else ["", ""]
        rows.append([name, f"{answers.sum():,}", f"{answers.mean():.1%}", *ends])
    console.print_table(["option", "spots", "share", "lowest best total", "highest"], rows)
    if result.found.any():
        (xy, counts), jump = result.piles(change.spacing), int(np.nanargmax(result.jumps))
        print(f"Most picks, {counts.max():,}, are around {spot_text(xy[counts.argmax()])}.")
        print(f"The pick jumps furthest, {amount(result.jumps[jump], 'm', 3)}, near {spot_text(result.inputs[jump])}.")
