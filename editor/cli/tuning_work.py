"""What `fit` does and prints."""

import json
from collections.abc import Sequence
from pathlib import Path

from ...model import overwriting
from ...model.declare.errors import InputError, located, quoted
from ...model.declare.files import same_file
from ...model.declare.tree import to_json
from ...model.declare.words import counted, figure
from ...model.level.baker import Baker
from ...model.project import storage
from ...model.project.project import Project
from ...model.scene import query_name
from ...model.tuning.fits import Fit
from ...model.tuning.fitting import fit_query
from ...model.tuning.remedies import Remedy, remedies_for
from ...model.tuning.stickiness import fit_selector
from . import console


def fit_project(
    source: Path, output: Path, query: str | None, selector: str | None, force: bool, as_json: bool
) -> bool:
    if query is not None and selector is not None:
        raise InputError("give either --query or --selector")
    with located(source=str(source)):
        project = storage.load(Project, source)
        if not same_file(source, output):
            console.check_output(output, overwriting.Output(overwriting.version_of(project), None, project), force)
        world = Baker().world(project.level)
        if selector is None:
            fit = fit_query(project, world, query_name(project, query))
        else:
            fit = fit_selector(project, world, selector)
        remedies = remedies_for(fit, world)
    storage.save(fit.project, output)
    if as_json:
        console.print_json(fit.to_json() | {"suggestions": [one.to_json() for one in remedies], "output": str(output)})
    else:
        _print_fit(fit, remedies, output)
    return fit.met == fit.of


def _print_fit(fit: Fit, remedies: Sequence[Remedy], output: Path) -> None:
    print(f"Met {fit.met:,} of {counted(fit.of, 'expectation')}; before, {sum(one.passed for one in fit.before):,}.")
    rows = [
        [one.label, figure(one.before, 7), figure(one.after, 7) if one.after != one.before else one.held or "the same"]
        for one in fit.weights
    ]
    if rows:
        console.print_table(["", "before", "after"], rows)
    for one in fit.shortfalls:
        print(f"Not met: {quoted(one.expectation.name)}. {one.reason}")
    for remedy in remedies:
        print(f"{remedy.describe()}\n  {json.dumps(to_json(remedy.test), ensure_ascii=False)}")
    print(*fit.notes, f"Wrote {output}", sep="\n")
