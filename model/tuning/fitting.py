"""Fitting a query's weights to its expectations, and explaining what no weights can do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ..declare.errors import InputError, quoted, raise_first, unknown
from ..declare.words import sentence
from ..project.expectations import Expectation, OnQuery, ShouldChoose
from ..project.project import Project
from .checking import warnings_of
from .demands import demand_of
from .fits import Fit, Report, Shortfall, with_met_ones_closed
from .levels import Levels, OtherLevel
from .other_decisions import with_other_decisions
from .problem import Problem, problems_of
from .settling import best_weights, conflict_of
from .side_effects import CANNOT_AIM, agent_expectations, with_side_effects
from .solver import Answer
from .verdicts import Verdict
from .weights import Weights, applied

if TYPE_CHECKING:
    from ..level.world import LevelWorld

MOST_EXPLAINED = 8


def fit_query(
    project: Project,
    world: "LevelWorld",
    name: str,
    report: Report = lambda _: None,
    others: Sequence[OtherLevel] = (),
    title: str = "",
) -> Fit:
    """Weights that meet as many of the query's expectations as any can. For those that are left, see `remedies_for`.

    The expectations of `others` count too, and `title` is then the name of the project's own level.
    """
    levels = Levels(("queries", name), world, others, title)
    _refuse_if_unfit(project, name, levels)
    expectations = [one for one in levels.expectations(project) if isinstance(one, OnQuery)]
    fitter = Fitter(project, levels, expectations, report)
    fit = fitter.fit(best_weights)
    own = [one for one in fit.after if one.expectation in project.expectations]
    notes = [*fit.notes, *map(sentence, warnings_of(project, own))]
    fit = replace(fit, shortfalls=list(fitter.shortfalls(fit)), notes=notes)
    return with_other_decisions(project, with_side_effects(project, fit), report)


def _refuse_if_unfit(project: Project, name: str, levels: Levels) -> None:
    if name not in project.queries:
        raise InputError(unknown("query", name, project.queries))
    raise_first(project.scope().faults(name))
    scored = [one for one in project.queries[name].options if one.enabled and any(test.score for test in one.tests)]
    if scored and all(option.total == "product" for option in scored):
        raise InputError(
            "its scores are multiplied, and in a product a weight scales every total alike, so there is nothing to "
            "fit; shape the curves, or make the total a sum",
            ("queries", name),
        )
    if not levels.expectations(project):
        agents = f". {CANNOT_AIM}: say where the query should pick" * bool(
            agent_expectations(project, ("queries", name))
        )
        raise InputError(f"the query {quoted(name)} has no expectations to fit; add some first{agents}")


class Fitter:
    """Fits the weights of one query or selector to some of its expectations."""

    def __init__(
        self, project: Project, levels: Levels, expectations: Sequence[OnQuery | ShouldChoose], report: Report
    ) -> None:
        self._project, self._levels, self._expectations, self._report = project, levels, expectations, report
        self._weights = Weights(levels.with_all_limits(project), expectations[0].subject)

    @cached_property
    def problems(self) -> list[Problem]:
        setting = partial(self._levels.setting, self._project)
        demands = [demand_of(*setting(one), one, self._weights) for one in self._expectations]
        return list(problems_of(demands, self._weights.free))

    def fit(self, settle: Callable[[Problem, Report], Answer]) -> Fit:
        self._report("Checking the expectations")
        before = self._levels.check(self._project, self._expectations)
        self._levels.raise_errors(before)
        values, notes = np.array([one.before for one in self._weights.free]), []
        fit = Fit(self._project, self._levels, self._weights.all, before, before)
        for problem in self.problems if fit.met < fit.of else ():
            if all(before[place].passed for place in problem.expectations):
                continue
            found, certain = settle(problem, self._report)
            if found is not None:
                trial = values.copy()
                trial[problem.columns] = found
                weights = self._weights.set_to(trial)
                project = applied(self._project, weights)
                tried = Fit(project, self._levels, weights, before, self._levels.check(project, self._expectations))
                if tried.met > fit.met:
                    fit, values = tried, trial
            if not certain:
                notes = ["The search was cut short, so weights that meet more may exist."]
        return replace(fit, project=with_met_ones_closed(fit.project, fit.after), notes=notes * (fit.met < fit.of))

    def shortfalls(self, fit: Fit) -> Iterator[Shortfall]:
        passed = np.array([one.passed for one in fit.after])
        for count, place in enumerate(np.flatnonzero(~passed).tolist()):
            verdict = fit.after[place]
            problem = next((one for one in self.problems if place in one.expectations), None)
            if problem is None:
                yield Shortfall(verdict.expectation, f"{verdict.reason} {self._why_fixed(verdict)}", (), verdict.blame)
            elif count >= MOST_EXPLAINED:
                yield Shortfall(verdict.expectation, verdict.reason, (), verdict.blame)
            else:
                lost, kept = problem.expectations.tolist().index(place), np.flatnonzero(passed[problem.expectations])
                places, certain = conflict_of(problem, lost, kept, self._report)
                rivals = [self._expectations[problem.expectations[one]] for one in places]
                reason = self._why_lost(verdict, rivals, certain)
                while places and certain:  # Giving up one rival is no use if another stands in the way too.
                    kept = np.setdiff1d(kept, places)
                    places, certain = conflict_of(problem, lost, kept, self._report) if len(kept) else ([], False)
                    if places and certain:
                        reason += (
                            f" Nor with {_names_of(self._expectations[problem.expectations[one]] for one in places)}."
                        )
                yield Shortfall(verdict.expectation, reason, rivals, verdict.blame)

    def _why_fixed(self, verdict: Verdict) -> str:
        held = [f"{one.label} ({one.held})" for one in self._weights.all if one.held]
        if held and not verdict.blame:
            return f"No free weight changes that; Fit left alone {', '.join(held)}."
        return "No weight changes that."

    def _why_lost(self, verdict: Verdict, rivals: Sequence[Expectation], certain: bool) -> str:
        limited = any(one.held or np.isfinite([one.low, one.high]).any() for one in self._weights.all)
        none = f"No weights{' within the limits' * limited} {'meet' if certain else 'were found that meet'} it"
        if not rivals:
            return f"{none}, even alone. {verdict.reason}"
        return f"{none} together with {_names_of(rivals)}."


def _names_of(expectations: Iterable[Expectation]) -> str:
    return " and ".join(quoted(one.name) for one in expectations)
