"""Queries and selectors to start from. Each is a file with a `title`, a `help` and a `query` or a `selector`."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import InputError, located, unknown
from ..declare.files import read_text
from ..declare.json_text import parse_json
from ..declare.tree import names_used, renamed
from ..query.query import Query
from ..query.situation import entities_in
from ..targeting.selector import Selector
from ..world.entities import BUILT_IN_CONTEXTS, Entity, ListContext
from .edits import Edit, add_named, with_selector
from .lengths import scaled_to_level
from .project import Project

_SECTIONS = {"query": "queries", "selector": "selectors"}


class Template(NamedTuple):
    section: str  # "queries" or "selectors"
    name: str
    title: str
    help: str
    body: Any  # as in the file; it is validated when it is used
    source: Path


def templates_in(folder: Path) -> list[Template]:
    """In the order of their names."""
    return [_read(path) for path in sorted(folder.glob("*.json"))]


def _read(path: Path) -> Template:
    with located(source=str(path)):
        data = parse_json(read_text(path))
        keys = _SECTIONS.keys() & data.keys() if isinstance(data, dict) else set()
        if len(keys) != 1 or not all(isinstance(data.get(key), str) for key in ("title", "help")):
            raise InputError('a template needs a "title", a "help", and either a "query" or a "selector"')
    (key,) = keys
    return Template(_SECTIONS[key], path.stem, data["title"], data["help"], data[key], path)


def from_template(project: Project, template: Template) -> Edit:
    """Add it at the level's scale, with the contexts that it names. A selector goes to `self` if that has none."""
    key, kind = ("query", Query) if template.section == "queries" else ("selector", Selector)
    with located(key, source=str(template.source)):
        rules = scaled_to_level(kind.parse(template.body), project.level)
        for name in dict.fromkeys(name for _, name in names_used(rules, "context")):
            project, used = _with_context(project, name)
            rules = renamed(rules, "context", name, used)
    project, path = add_named(project, template.section, template.name, rules)
    agent = project.entity(project.preview.agent)
    if kind is Selector and agent is not None and agent.agent is None:
        project = with_selector(project, project.entity_index(agent.id), str(path[1]))
    return Edit(project, path)


def _with_context(project: Project, name: str) -> tuple[Project, str]:
    """The project, and what it calls the context."""
    if name in BUILT_IN_CONTEXTS:
        return project, name
    if name in project.contexts and not (name == "enemies" and _holds_self(project, name)):
        return project, name
    if name not in _GUESSES:
        raise InputError(unknown("context", name, [*BUILT_IN_CONTEXTS, *project.contexts, *_GUESSES]))
    context = _GUESSES[name](project)
    if name in project.contexts:  # the agent is one of the project's "enemies", so its own go by another name
        name = "foes"
        if name in project.contexts and not _holds_self(project, name):
            return project, name
    project, path = add_named(project, "contexts", name, context)
    return project, str(path[1])


def _holds_self(project: Project, context: str) -> bool:
    return any(one.id == project.preview.agent for one in entities_in(project.contexts[context], project.entities))


def _foes(project: Project) -> Sequence[Entity]:
    """The target and its like. With no target: those tagged as enemies, or else all who share no tag with the agent."""
    agent, target = project.entity(project.preview.agent), project.entity(project.preview.target)
    others, own = [one for one in project.entities if one is not agent], set(agent.tags if agent else ())
    if target is not None:
        if tag := next((tag for tag in target.tags if tag not in own), None):
            return [one for one in others if tag in one.tags]
        # Whoever is listed in a context, such as a door, is already something else.
        listed = {name for one in project.contexts.values() if isinstance(one, ListContext) for name in one.entities}
        return [one for one in others if one is target or not (target.tags or one.tags or one.id in listed)]
    strangers = [one for one in others if own.isdisjoint(one.tags)]
    return [one for one in strangers if "enemy" in one.tags] or strangers


def _enemies(project: Project) -> dict[str, Any]:
    """By tag where one fits exactly, so that it takes in newcomers."""
    foes = _foes(project)
    for tag in foes[0].tags if foes else ():
        if foes == [one for one in project.entities if tag in one.tags]:
            return {"tag": tag}
    return _listing(foes)


def _guarded(project: Project) -> dict[str, Any]:
    """The nearest entity that is no enemy, or else the agent's own spot."""
    if (agent := project.entity(project.preview.agent)) is None:
        return _listing([])
    taken = {agent.id, *(one.id for one in _foes(project))}
    others = [one for one in project.entities if one.id not in taken]
    return _listing([min(others, key=lambda one: math.dist(one.position, agent.position), default=agent)])


def _listing(entities: Sequence[Entity]) -> dict[str, Any]:
    return {"entities": [one.id for one in entities]}


_GUESSES: dict[str, Callable[[Project], dict[str, Any]]] = {"enemies": _enemies, "guarded": _guarded}
