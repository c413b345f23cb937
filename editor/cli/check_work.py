"""What `check` does and prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...model import overwriting
from ...model.declare.errors import InputError, located
from ...model.declare.files import same_file, write_atomically
from ...model.declare.words import counted
from ...model.level.baker import Baker
from ...model.project import storage
from ...model.project.project import Project
from ...model.tuning import marking
from ...model.tuning.checking import warnings_of
from ...model.tuning.junit import junit_report
from ...model.tuning.marking import Checked
from ...model.tuning.verdicts import Verdict
from . import console
from .project_lists import projects_named


class Reports(NamedTuple):
    junit: Path | None
    csv: Path | None
    force: bool
    as_json: bool

    def check_outputs(self, inputs: Sequence[Path], project: Project | None) -> None:
        if self.junit is not None and self.csv is not None and same_file(self.junit, self.csv):
            raise InputError("--junit and --csv need a file each", source=str(self.csv))
        for path, kind in ((self.junit, overwriting.junit), (self.csv, overwriting.marks_table)):
            if path is not None:
                source = next((one for one in inputs if same_file(one, path)), None)
                console.check_output(path, overwriting.Output(kind, source, project), self.force)

    def write(self, titled: Mapping[str, Checked], key: Project | None) -> None:
        if self.junit is not None:
            write_atomically(self.junit, junit_report(list(titled.items())))
        if self.csv is not None:
            write_atomically(self.csv, marking.marks_csv(list(titled.values()), key))


def check_projects(given: Sequence[Path], against: Path | None, reports: Reports) -> bool:
    found = projects_named(given)
    if against is None and len(given) == 1 and found == [given[0]]:
        return _check_one(given[0], reports)
    key = None if against is None else marking.load_key(against)
    paths = marking.without_key(found, against) or found  # A key that is given alone is marked by itself.
    reports.check_outputs([*paths, *filter(None, [against])], key)
    results = marking.check_files(paths, against)
    reports.write({str(one.path): one for one in results}, key)
    if reports.as_json:
        console.print_json({"projects": [one.to_json() for one in results]})
    else:
        print(*map(_file_text, results), _summary(results), sep="\n")
        print(f"{against} is the key, so it was not marked.\n" * (len(paths) < len(found)), end="")
        console.warn(f"{one.path}: {words}" for one in results for words in one.warnings)
    return all(one.passed for one in results)


def _check_one(source: Path, reports: Reports) -> bool:
    with located(source=str(source)):
        project = storage.load(Project, source)
        reports.check_outputs([source], project)
        verdicts = marking.check_whole(project, Baker())
    checked = Checked(source, verdicts)
    reports.write({project.name or source.stem: checked}, None)
    facts = {"expectations": [one.to_json() for one in verdicts]}
    console.report(facts, _project_text(verdicts), reports.as_json, warnings_of(project, verdicts))
    return checked.passed


def _project_text(verdicts: Sequence[Verdict]) -> str:
    lines, statuses = [], [one.status for one in verdicts]
    for one in verdicts:
        stale = " (it is still marked as known to fail)" if one.passed and one.expectation.expect_failure else ""
        lines.append(f"{_status(one):<8}{one.expectation.name}{stale}")
        lines += [] if one.passed else [f"        {one.reason}"]
    counts = [f"{statuses.count(word):,} {word}" for word in ("passed", "failed", "open") if word in statuses]
    summary = f"{counted(len(verdicts), 'expectation')}: {', '.join(counts)}" if verdicts else "no expectations"
    return "\n".join([*lines, f"The project is valid, with {summary}."])


def _status(verdict: Verdict) -> str:
    return "FAILED" if verdict.is_alarming else verdict.status


def _file_text(checked: Checked) -> str:
    if checked.error is not None:
        return f"{'BROKEN':<10}{checked.path}: {checked.cause}"
    unmet = [f"{_status(one)} {one.expectation.name}: {one.reason}" for one in checked.verdicts if not one.passed]
    tally = f"{checked.met:,} of {len(checked.verdicts):,}"
    return f"\n{'':<12}".join([f"{tally:<9} {checked.path}", *unmet])


def _summary(results: Sequence[Checked]) -> str:
    outcomes = ["broken" if one.error else "passed" if one.passed else "failed" for one in results]
    counts = [f"{outcomes.count(word):,} {word}" for word in ("passed", "failed", "broken") if word in outcomes]
    bare = sum(not (one.error or one.verdicts) for one in results)
    untested = f" {bare:,} had no expectations to meet." * bool(bare)
    return f"{counted(len(results), 'project')}: {', '.join(counts)}.{untested}"
