"""What `fit` does and prints."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...model import overwriting
from ...model.declare.errors import InputError, located, quoted, unknown
from ...model.declare.files import fingerprint, same_file
from ...model.declare.tree import to_json
from ...model.declare.words import counted, figure, first_few
from ...model.level.baker import Baker
from ...model.project import storage
from ...model.project.libraries import Included
from ...model.project.linking import home_of, identity, split, standalone
from ...model.project.project import Project
from ...model.project.users import titles_of, users_of
from ...model.rules.rules import NAMED
from ...model.scene import query_name
from ...model.tuning.fits import Fit
from ...model.tuning.fitting import fit_query
from ...model.tuning.levels import OtherLevel, titled
from ...model.tuning.remedies import Remedy, remedies_for
from ...model.tuning.stickiness import fit_selector
from . import console
from .project_lists import projects_named


class Asked(NamedTuple):
    query: str | None
    selector: str | None
    output: Path | None
    in_place: bool
    force: bool


def fit_projects(given: Sequence[Path], asked: Asked, as_json: bool) -> bool:
    if asked.query is not None and asked.selector is not None:
        raise InputError("give either --query or --selector")
    if asked.in_place == (asked.output is not None):
        raise InputError("give either -o FILE or --in-place")
    source, *rest = projects_named(given)
    if rest and not asked.in_place:
        raise InputError("several projects are fitted with --in-place, which writes the library that they share")
    output = source if asked.output is None else asked.output
    with located(source=str(source)):
        project = storage.load(Project, source)
        if not same_file(source, output):
            kind = overwriting.version_of(project)
            console.check_output(output, overwriting.Output(kind, None, project), asked.force)
        subject = ("selectors", asked.selector) if asked.selector else ("queries", query_name(project, asked.query))
        if subject[1] not in (known := getattr(project, subject[0])):
            raise InputError(unknown(NAMED[subject[0]], subject[1], known))
        home, (title, *titles) = home_of(project, subject), titles_of([source, *rest])
        others = [_other_level(path, name, subject, home) for path, name in zip(rest, titles, strict=True)]
        fit = (fit_selector if asked.selector else fit_query)(
            titled(title, project) if rest else project,
            Baker().world(project.level),
            subject[1],
            others=others,
            title=title,
        )
        remedies = remedies_for(fit)
    if home is not None and same_file(source, output):
        output, is_written = Path(home.file), _save_library(fit.project, home)
        _warn_of_other_users(home, [source, *rest])
    else:
        storage.save(standalone(fit.project) if home else fit.project, output)
        is_written = True
    if as_json:
        console.print_json(fit.to_json() | {"suggestions": [one.to_json() for one in remedies], "output": str(output)})
    else:
        _print_fit(fit, remedies)
        print(f"Wrote {output}" if is_written else f"{output} stays as it is.")
    return fit.met == fit.of


def _warn_of_other_users(library: Included, fitted: Sequence[Path]) -> None:
    named = set(map(identity, fitted))
    if others := [one.name for one in users_of([library.file], fitted[0]) if str(one) not in named]:
        left_out = f"{counted(len(others), 'other project')} with {library.name}"
        console.warn([f"the fit left out {left_out}: {first_few(others)}"])


def _other_level(path: Path, title: str, subject: tuple[str, str], home: Included | None) -> OtherLevel:
    with located(source=str(path)):
        project = storage.load(Project, path)
        if home is None or (theirs := home_of(project, subject)) is None or theirs.file != home.file:
            what = f"the {NAMED[subject[0]]} {quoted(subject[1])}"
            raise InputError(f"it does not share {what} with the first project; they must take it from one library")
        return OtherLevel(title, titled(title, project), Baker().world(project.level))


def _save_library(fitted: Project, home: Included) -> bool:
    """Say whether it had to be written."""
    path, (new,) = Path(home.file), (one for one in split(fitted).libraries if one.file == home.file)
    if new.library != home.library:
        if fingerprint(path) != home.digest:
            raise InputError("something else wrote it during the fit, so it is left alone", source=home.file)
        storage.save(new.library, path)
    return new.library != home.library


def _print_fit(fit: Fit, remedies: Sequence[Remedy]) -> None:
    print(f"Met {fit.met:,} of {counted(fit.of, 'expectation')}; before, {sum(one.passed for one in fit.before):,}.")
    rows = [
        [one.label, figure(one.before, 7), figure(one.after, 7) if one.after != one.before else one.held or "the same"]
        for one in fit.weights
    ]
    if rows:
        console.print_table(["", "before", "after"], rows)
    for one in fit.shortfalls:
        print(f"Not met: {quoted(one.expectation.name)}. {one.reason}")
    for levels in fit.conflicts:
        print(f"These levels conflict: {', '.join(levels)}.")
    for remedy in remedies:
        print(f"{remedy.describe()}\n  {json.dumps(to_json(remedy.test), ensure_ascii=False)}")
    for words in fit.notes:
        print(words)
