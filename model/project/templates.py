"""Queries, selectors and behaviours to start from.

Each is a file with a `title`, a `help` and a `query`, a `selector` or a `behaviour`. What a behaviour names is either
in its file, under `queries`, `selectors` or `controllers`, or is another template in the same folder.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import InputError, located, unknown
from ..declare.files import read_text
from ..declare.json_text import parse_json
from ..declare.tree import names_used, replaced
from ..declare.words import fresh_name
from ..neuro.controller import CONTROLLERS
from ..query.query import Query
from ..rules.behaviour import Behaviour
from ..rules.rules import SECTIONS
from ..targeting.selector import Selector
from ..world.entities import BUILT_IN_CONTEXTS, Entity, ListContext, entities_in
from .edits import Edit, add_named, with_selector
from .lengths import scaled_to_level
from .project import Project
from .sides import with_tag

_SECTIONS = {"query": "queries", "selector": "selectors", "behaviour": "behaviours"}

_PARSERS = {
    "queries": Query.parse,
    "selectors": Selector.parse,
    "controllers": CONTROLLERS.parse,
    "behaviours": Behaviour.parse,
}


class Template(NamedTuple):
    section: str
    name: str
    title: str
    help: str
    body: Any  # The body is validated only when it is used.
    source: Path
    parts: Mapping[str, Any]  # These are the queries, selectors and controllers that come with it, by section.


def templates_in(folder: Path) -> list[Template]:
    """In the order of their names."""
    return [_read(path) for path in sorted(folder.glob("*.json"))]


def _read(path: Path) -> Template:
    with located(source=str(path)):
        data = parse_json(read_text(path))
        keys = _SECTIONS.keys() & data.keys() if isinstance(data, dict) else set()
        if len(keys) != 1 or not all(isinstance(data.get(key), str) for key in ("title", "help")):
            raise InputError('a template needs a "title", a "help", and a "query", a "selector" or a "behaviour"')
    (key,) = keys
    return Template(
        _SECTIONS[key],
        path.stem,
        data["title"],
        data["help"],
        data[key],
        path,
        {one: data.get(one, {}) for one in SECTIONS},
    )


def from_template(project: Project, template: Template) -> Edit:
    """Add it at the level's scale, with all that it names. `self` takes a behaviour, or a selector if it has none."""
    project, path = _added(project, template, template.section, template.name, template.body)
    if (agent := project.entity(project.preview.agent)) is not None and agent.agent is None:
        index = project.entity_index(agent.id)
        if template.section == "selectors":
            project = with_selector(project, index, str(path[1]))
        elif template.section == "behaviours":
            project = replaced(project, ("entities", index, "agent"), {"behaviour": path[1]})
    return Edit(project, path)


def _added(project: Project, template: Template, section: str, name: str, body: Any) -> Edit:
    with located(SECTIONS[section], source=str(template.source)):
        item = scaled_to_level(_PARSERS[section](body), project.level)
        for path, context in list(names_used(item, "context")):
            project, used = _with_context(project, context)
            item = replaced(item, path, used)
        for part, noun in SECTIONS.items() if section == "behaviours" else ():
            added: dict[str, Any] = {}
            for path, wanted in list(names_used(item, noun)):
                if wanted not in added:
                    own = template.parts[part].get(wanted) or _read(template.source.with_stem(wanted)).body
                    project, (_, added[wanted]) = _added(project, template, part, wanted, own)
                item = replaced(item, path, added[wanted])
    return add_named(project, section, name, item)


def _with_context(project: Project, name: str) -> tuple[Project, str]:
    """The project, and what it calls the context."""
    if name in BUILT_IN_CONTEXTS:
        return project, name
    if name in project.contexts and not (name == "enemies" and _holds_self(project, name)):
        return project, name
    if name not in _GUESSES:
        raise InputError(unknown("context", name, [*BUILT_IN_CONTEXTS, *project.contexts, *_GUESSES]))
    if name == "allies_heading":
        project = _with_context(project, "allies")[0]
    context = _GUESSES[name](project)
    if name in project.contexts:  # The agent is one of the project's "enemies", so its own go by another name.
        name = "foes"
        if name in project.contexts and not _holds_self(project, name):
            return project, name
    if "entities" in context and name in _TAGS:  # A list of names would mean nobody on another level, or in a game.
        tag = fresh_name(_TAGS[name], {tag for one in project.entities for tag in one.tags})
        project, context["tag"] = with_tag(project, tag, context.pop("entities")), tag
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
    unsure = {"without_self": True} if foes and project.preview.agent is None else {}  # Any of them may become self.
    for tag in foes[0].tags if foes else ():
        if foes == [one for one in project.entities if tag in one.tags]:
            return {"tag": tag} | unsure
    return _listing(foes) | unsure


def _guarded(project: Project) -> dict[str, Any]:
    """The nearest entity that is no enemy, or else the agent's own spot."""
    if (agent := project.entity(project.preview.agent)) is None:
        return _listing([])
    taken = {agent.id, *(one.id for one in _foes(project))}
    others = [one for one in project.entities if one.id not in taken]
    return _listing([min(others, key=lambda one: math.dist(one.xy, agent.xy), default=agent)])


def _allies(project: Project) -> dict[str, Any]:
    """Those who have a tag of the agent's that no enemy has, or else all who are no enemies."""
    agent, foes = project.entity(project.preview.agent), _foes(project)
    others = {_TAGS["guarded"], *(tag for one in foes for tag in one.tags)}
    tags = [tag for tag in (agent.tags if agent else ()) if tag not in others]
    members = {"tag": tags[0]} if tags else _listing([one for one in project.entities if one not in foes])
    return members | {"without_self": True}


def _listing(entities: Sequence[Entity]) -> dict[str, Any]:
    return {"entities": [one.id for one in entities]}


_TAGS = {"enemies": "enemy", "foes": "foe", "allies": "ally", "guarded": "guarded"}

_GUESSES: dict[str, Callable[[Project], dict[str, Any]]] = {
    "enemies": _enemies,
    "guarded": _guarded,
    "allies": _allies,
    "allies_heading": lambda _: {"destinations": "allies"},
}
