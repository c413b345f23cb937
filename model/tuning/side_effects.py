"""What a fit does to the expectations that it did not aim at."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..declare.errors import quoted
from ..declare.tree import names_used
from ..declare.words import first_few
from ..project.expectations import OnAgent
from ..project.project import Project
from ..rules.needs import items_under
from ..rules.rules import NAMED
from .checking import check
from .fits import Fit
from .verdicts import Verdict

if TYPE_CHECKING:
    from ..level.world import LevelWorld

CANNOT_AIM = "Fit cannot aim at what a whole agent does"


def agent_expectations(project: Project, subject: tuple[str, str]) -> list[OnAgent]:
    """Those about an agent that uses this query or selector."""
    return [
        one
        for one in project.expectations
        if isinstance(one, OnAgent)
        and one.scenario in (None, *project.scenarios)
        and (behaviour := project.behaviour_of(project.in_scenario(one.scenario).entity(one.agent)))
        and subject in items_under(project, [behaviour])
    ]


def with_side_effects(project: Project, fit: Fit) -> Fit:
    """The fit with a note for each other expectation that it breaks, and for those of agents that it leaves unmet."""
    notes, broken = [], []
    for (before, world), (after, _) in zip(fit.levels.each(project), fit.levels.each(fit.project), strict=True):
        more_notes, more_broken = _effects(before, after, world, fit.levels.subject)
        notes, broken = notes + more_notes, broken + more_broken
    return replace(fit, notes=[*notes, *fit.notes], broken=broken, start=project)


def _effects(
    project: Project, fitted: Project, world: "LevelWorld", subject: tuple[str, str]
) -> tuple[list[str], list[Verdict]]:
    (section, name), of_agents = subject, agent_expectations(project, subject)
    users = {path[0] for path, used in names_used(project, NAMED[section]) if used == name}
    is_changed = getattr(fitted, section) != getattr(project, section)
    is_felt = is_changed and bool(users - {"preview", "expectations", "fit_limits"})
    others = [one for one in project.expectations if one.subject != subject] if is_felt else of_agents
    before = check(project, world, others)
    pairs = list(zip(before, check(fitted, world, others) if is_felt else before, strict=True))
    broken = [new for old, new in pairs if old.passed and not new.passed]
    unmet = [old.expectation for old, new in pairs if not (old.passed or new.passed) and old.expectation in of_agents]
    numbers = "weights" if section == "queries" else "numbers"
    notes = [
        f"The new {numbers} break {quoted(one.expectation.name)}, which depends on this {NAMED[section]}. {one.reason}"
        for one in broken
    ]
    if unmet:
        notes.append(f"{CANNOT_AIM}, so it leaves unmet {first_few(quoted(one.name) for one in unmet)}.")
    return notes, broken
