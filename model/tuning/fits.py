"""What a fit gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..declare.errors import JsonPath
from ..project.expectations import Expectation
from ..project.project import Project
from .levels import Levels
from .verdicts import Verdict
from .weights import Weight

# A fit calls this every so often to say what it is doing. It may raise an exception to cancel the fit.
Report = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Shortfall:
    """Why an expectation is still not met."""

    expectation: Expectation
    reason: str
    rivals: Sequence[Expectation] = ()  # The expectation cannot be met together with all of these.
    blame: JsonPath = ()


class Altered(NamedTuple):
    """What a fit does to the other decisions of a recording."""

    recording: str
    decisions: int = 0
    changed: int = 0
    unknown: int = 0
    cause: str = ""  # This says why it could not be counted.

    def describe(self) -> str:
        if self.cause:
            return f"What else it would change in {self.recording} is not known: {self.cause}."
        unknown = f", and {self.unknown:,} are unknown" * bool(self.unknown)
        return f"It would change {self.changed:,} of {self.decisions:,} other decisions in {self.recording}{unknown}."


@dataclass(frozen=True, eq=False)
class Fit:
    project: Project  # This is the very project that was given, if no weight changes.
    levels: Levels
    weights: Sequence[Weight]
    before: Sequence[Verdict]
    after: Sequence[Verdict]  # These come from really running the checks, in the same order as `before`.
    shortfalls: Sequence[Shortfall] = ()
    notes: Sequence[str] = ()
    broken: Sequence[Verdict] = ()  # These expectations are of other things, and passed before the fit.
    start: Project | None = None  # This is the project in which they passed.
    altered: Sequence[Altered] = ()

    @property
    def met(self) -> int:
        return sum(one.passed for one in self.after)

    @property
    def of(self) -> int:
        return len(self.after)

    @property
    def conflicts(self) -> list[list[str]]:
        """Each set of levels whose expectations cannot all be met."""
        groups = (sorted({*map(self.levels.title_of, [one.expectation, *one.rivals])}) for one in self.shortfalls)
        return [list(group) for group in dict.fromkeys(map(tuple, groups)) if len(group) > 1]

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
            **({"recordings": [one._asdict() for one in self.altered]} if self.altered else {}),
            **({"conflicting_levels": self.conflicts} if self.levels.others else {}),
        }


def with_met_ones_closed(project: Project, verdicts: Sequence[Verdict]) -> Project:
    """The project with `expect_failure` cleared on each expectation that is now met."""
    met = {id(one.expectation) for one in verdicts if one.passed and one.expectation.expect_failure}
    expectations = [one.changed(expect_failure=False) if id(one) in met else one for one in project.expectations]
    return project.changed(expectations=expectations) if met else project
