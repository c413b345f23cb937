"""What a fit gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..declare.errors import JsonPath
from ..project.expectations import Expectation
from ..project.project import Project
from .verdicts import Verdict
from .weights import Weight

# Told what a fit is doing, every so often. It may raise an exception to cancel the fit.
Report = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Shortfall:
    """Why an expectation is still not met."""

    expectation: Expectation
    reason: str
    rivals: Sequence[Expectation] = ()  # it cannot be met together with all of these
    blame: JsonPath = ()


@dataclass(frozen=True, eq=False)
class Fit:
    project: Project  # the one that was given, if nothing changes
    weights: Sequence[Weight]
    before: Sequence[Verdict]
    after: Sequence[Verdict]  # from really running the checks; in the same order
    shortfalls: Sequence[Shortfall] = ()
    notes: Sequence[str] = ()

    @property
    def met(self) -> int:
        return sum(one.passed for one in self.after)

    @property
    def of(self) -> int:
        return len(self.after)

    def to_json(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "of": self.of,
            "weights": [{"name": one.label, "before": one.before, "after": one.after} for one in self.weights],
            "expectations": [one.to_json() for one in self.after],
            "unmet": [
                {"name": one.expectation.name, "reason": one.reason, "conflicts": [rival.name for rival in one.rivals]}
                for one in self.shortfalls
            ],
            "notes": list(self.notes),
        }


def with_marks_lifted(project: Project, verdicts: Sequence[Verdict]) -> Project:
    """An expectation that is met is no longer open."""
    met = {id(one.expectation) for one in verdicts if one.passed and one.expectation.expect_failure}
    expectations = [one.changed(expect_failure=False) if id(one) in met else one for one in project.expectations]
    return project.changed(expectations=expectations) if met else project
