"""Adding, renaming and deleting scenarios, and making an edit in one of them or in all."""

from collections.abc import Callable

from ..declare.errors import InputError, quoted
from ..declare.tree import renamed, with_key_renamed
from ..declare.words import fresh_name
from .expectations import Expectation
from .project import Project

MAIN = "main"  # The editor lists the project's own situation under this name.

Change = Callable[[Project], Project]


def add_scenario(project: Project, name: str = "scenario") -> Project:
    """A copy of the one in front, which takes its place there."""
    name, copy = fresh_name(name, project.scenarios), project.front()
    project = project.in_scenario(None)
    return project.changed(scenarios=project.scenarios | {name: copy}).in_scenario(name)


def rename_scenario(project: Project, old: str, new: str) -> Project:
    if (new := new.strip()) != old and new in (MAIN, *project.scenarios):
        raise InputError(f"there already is a scenario called {quoted(new)}")
    front = new if project.scenario == old else project.scenario
    project = project.changed(scenarios=with_key_renamed(project.scenarios, old, new), scenario=front)
    return renamed(project, "scenario", old, new)


def delete_scenario(project: Project, name: str) -> Project:
    """Its expectations stay, and fail, until the designer decides."""
    project = project.in_scenario(None if project.scenario == name else project.scenario)
    return project.changed(scenarios={key: one for key, one in project.scenarios.items() if key != name})


def is_in_front(project: Project, expectation: Expectation) -> bool:
    """One whose scenario is missing counts as the main one's."""
    return (expectation.scenario if expectation.scenario in project.scenarios else None) == project.scenario


def staged(project: Project, expectation: Expectation) -> Project:
    """The project with the expectation's scenario in front, or the main one if that is missing."""
    return project.in_scenario(expectation.scenario if expectation.scenario in project.scenarios else None)


def front_alone(project: Project) -> Project:
    """The project with the scenario in front as its only one, and with that one's expectations."""
    own = [one.changed(scenario=None) for one in project.expectations if is_in_front(project, one)]
    return project.changed(scenarios={}, scenario=None, expectations=own) if project.scenarios else project


def in_front_only(project: Project, change: Change) -> Project:
    """Make a change that sees neither the other scenarios nor their expectations. It must add or delete none."""
    if not project.scenarios:
        return change(project)
    own = tuple(one for one in project.expectations if is_in_front(project, one))
    changed = change(project.model_copy(update={"scenarios": {}, "expectations": own}))
    new = iter(changed.expectations)
    expectations = tuple(next(new) if is_in_front(project, one) else one for one in project.expectations)
    return changed.model_copy(update={"scenarios": project.scenarios, "expectations": expectations})


def in_every_scenario(project: Project, change: Change) -> Project:
    """Make a change to the rules or the level that entities, scripts and expectations must follow."""
    changed = in_front_only(project, change)
    for name in (one for one in (None, *project.scenarios) if one != project.scenario):
        other = in_front_only(before := project.in_scenario(name), change)
        pairs = zip(changed.expectations, other.expectations, strict=True)
        expectations = tuple(theirs if is_in_front(before, theirs) else ours for ours, theirs in pairs)
        changed = changed.in_scenario(name).with_front(other.front()).model_copy(update={"expectations": expectations})
    return changed.in_scenario(project.scenario)
