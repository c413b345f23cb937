"""Finding a test that a query lacks, and that would let it meet the expectations that no weights can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..declare.errors import InputError
from ..declare.tree import inserted, to_json
from ..declare.words import counted
from ..project.expectations import Expectation, OnQuery
from ..project.project import Project
from ..query.pipeline import run_query
from ..query.tests import PointTest
from .candidates import unused_tests
from .fits import Fit, Report
from .fitting import Fitter
from .levels import Levels
from .settling import better_weights, can_be_met
from .side_effects import with_side_effects
from .situations import situation_for

if TYPE_CHECKING:
    from ..level.world import LevelWorld

MOST_CONFLICTS, MOST_TRIED, MOST_REMEDIES = 3, 8, 3

Conflict = list[OnQuery]  # The first expectation is not met, and it conflicts with the rest.


@dataclass(frozen=True, eq=False)
class Remedy:
    option: int
    test: PointTest  # The test has its fitted weight.
    fit: Fit  # This leads from the designer's project to one that has the test, with all the weights fitted again.

    def describe(self) -> str:
        cost = f", but break {counted(len(self.fit.broken), 'other')}" if self.fit.broken else ""
        return f"Scoring “{self.test.quantity()}” as well would meet {self.fit.met} of {self.fit.of}{cost}."

    def to_json(self) -> dict[str, Any]:
        return {"option": self.option, "test": to_json(self.test), "met": self.fit.met}


def remedies_for(fit: Fit, report: Report = lambda _: None) -> list[Remedy]:
    """Remedies, best first. Each unused test gets a quick try on the conflicts, and the promising ones get a fit."""
    conflicts = [_on_queries([one.expectation, *one.rivals]) for one in fit.shortfalls if one.rivals or not one.blame]
    if not (conflicts := [conflict for conflict in conflicts if conflict][:MOST_CONFLICTS]):
        return []
    expectations, remedies = _on_queries([one.expectation for one in fit.before]), []
    levels = fit.levels
    before = {one.path: one.before for one in fit.weights}
    for _, option, project in sorted(_promising(fit.project, levels, conflicts, report), key=lambda one: -one[0])[
        :MOST_TRIED
    ]:
        try:
            better = Fitter(project, levels, expectations, report).fit(better_weights)
        except InputError:  # Another level may lack the context that the test names.
            continue
        if better.met > fit.met:
            test = better.project.queries[expectations[0].query].options[option].tests[-1]
            weights = [replace(one, before=before.get(one.path, 0.0)) for one in better.weights]
            remedies.append(Remedy(option, test, replace(better, weights=weights, before=fit.before, notes=())))
        if sum(one.fit.met == fit.of for one in remedies) == MOST_REMEDIES:
            break
    best, start = sorted(remedies, key=lambda one: -one.fit.met)[:MOST_REMEDIES], fit.start or fit.project
    return [replace(one, fit=with_side_effects(start, one.fit)) for one in best]


def _on_queries(expectations: Sequence[Expectation]) -> list[OnQuery]:
    return [one for one in expectations if isinstance(one, OnQuery)]


def _promising(
    project: Project, levels: Levels, conflicts: Sequence[Conflict], report: Report
) -> Iterator[tuple[int, int, Project]]:
    """For each test that helps: how many conflicts it resolves, the option that gets it, and the project with it."""
    name = conflicts[0][0].query
    lost = [conflict[0] for conflict in conflicts]
    for index in sorted({index for one in lost for index in _options_scoring(*levels.setting(project, one), one)}):
        option = project.queries[name].options[index]
        for test in unused_tests(project, option):
            report(f"Trying {test.quantity()}")
            trial = inserted(project, ("queries", name, "options", index, "tests", len(option.tests)), test)
            if resolved := sum(_resolves(trial, levels, conflict, report) for conflict in conflicts):
                yield resolved, index, trial


def _options_scoring(project: Project, world: "LevelWorld", expectation: OnQuery) -> list[int]:
    result = run_query(
        project.scope(), expectation.query, situation_for(project, world, expectation), expectation.params
    )
    ranked = [(attempt.index, trace.ranked) for attempt, trace in result.tried()]
    return [index for index, one in ranked if len(one.ranking) and one.method == "sum"]


def _resolves(project: Project, levels: Levels, conflict: Conflict, report: Report) -> bool:
    try:
        problems = Fitter(project, levels, conflict, report).problems
    except InputError:  # The test may be past a limit on this level, for example.
        return False
    return sum(len(one.expectations) for one in problems) == len(conflict) and all(map(can_be_met, problems))
