"""What a fit does to the expectations that it did not aim at."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..declare.errors import quoted
from ..declare.tree import names_used
from ..declare.words import first_few
from ..project.expectations import OnAgent
from ..project.project import Project
from ..rules.needs import items_under
from ..rules.rules import NAMED
from .checking import check

if TYPE_CHECKING:
    from ..level.world import LevelWorld

CANNOT_AIM = "Fit cannot aim at what a whole agent does"


def agent_expectations(project: Project, subject: tuple[str, str]) -> list[OnAgent]:
    """Those about an agent that uses this query or selector."""
    return [
        one
        for one in project.expectations
        if isinstance(one, OnAgent)
        and (behaviour := project.behaviour_of(project.entity(one.agent)))
        and subject in items_under(project, [behaviour])
    ]


def side_effects(project: Project, fitted: Project, world: "LevelWorld", subject: tuple[str, str]) -> Iterator[str]:
    """A note for each other expectation that the fit breaks, and for those of agents that it leaves unmet."""
    (section, name), of_agents = subject, agent_expectations(project, subject)
    users = {path[0] for path, used in names_used(project, NAMED[section]) if used == name}
    is_changed = getattr(fitted, section) != getattr(project, section)
    is_felt = is_changed and bool(users - {"preview", "expectations", "fit_limits"})
    others = [one for one in project.expectations if one.subject != subject] if is_felt else of_agents
    before = check(project, world, others)
    numbers, unmet = "weights" if section == "queries" else "numbers", []
    for old, new in zip(before, check(fitted, world, others) if is_felt else before, strict=True):
        if old.passed and not new.passed:
            broken = quoted(old.expectation.name)
            yield f"The new {numbers} break {broken}, which depends on this {NAMED[section]}. {new.reason}"
        elif not new.passed and old.expectation in of_agents:
            unmet.append(quoted(old.expectation.name))
    if unmet:
        yield f"{CANNOT_AIM}, so it leaves unmet {first_few(unmet)}."
