"""Renaming what others refer to. Where that changes a library, the project logs it for the other projects to follow."""

from collections.abc import Iterator
from typing import TypeVar

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.tree import names_used, renamed, replaced, value_at, with_key_renamed
from ..rules.rules import NAMED
from ..world.entities import ListContext
from .expectation_edits import follow_entity_rename
from .libraries import Included, Key, Library, Rename
from .linking import hiding, home_of, linked, logged, split
from .node_paths import KEYS, owner_of, unwired_of
from .project import Project
from .scenario_edits import in_every_scenario, in_front_only

R = TypeVar("R", Project, Library)


def with_item_renamed(project: Project, section: str, old: str, new: str) -> Project:
    """An item that is defined twice is renamed in its own file alone, which brings out its namesake."""
    noun, home = NAMED[section], home_of(project, (section, old))
    is_twice = hiding(project, (section, old)) is not None and (section != "contexts" or home is not None)
    _rekeyed(project, (section,), noun, old, new)  # This refuses a name that is taken.

    own, libraries = split(with_unwired_key(project, (section, old), new) if section in KEYS else project)
    changed = [
        one
        if is_twice and (home is None or one.file != home.file)
        else one.with_library(with_name(one.library, section, old, new))
        for one in libraries
    ]
    return _logged_if_shared(project, linked(with_name(own, section, old, new), changed), (section, old), new)


def with_name(rules: R, section: str, old: str, new: str) -> R:
    """One file's rules with the item, if it is theirs, and every reference to it renamed."""
    items = with_key_renamed(getattr(rules, section), old, new)
    return renamed(replaced(rules, (section,), items), NAMED[section], old, new)


def changed_libraries(before: Project, after: Project) -> list[Included]:
    old = {one.file: one.library for one in split(before).libraries}
    return [one for one in split(after).libraries if one.library != old.get(one.file)]


def _logged_if_shared(before: Project, after: Project, path: tuple[str, ...], new: str) -> Project:
    if not changed_libraries(before, after):
        return after
    return after.model_copy(update={"renames": (*after.renames, Rename(path=path, new=new))})


def _rekeyed(project: Project, path: JsonPath, what: str, old: str, new: str) -> Project:
    items = value_at(project, path)
    if new != old and new in items:
        raise InputError(f"there already is a {what} called {quoted(new)}")
    return replaced(project, path, with_key_renamed(items, old, new))


def with_unwired_key(project: Project, owner: JsonPath, new: str | None) -> Project:
    """An owner's unwired tests go under its new name, or else are dropped."""
    *store, old = unwired_of(owner)
    if old not in (unwired := value_at(project, tuple(store))):
        return project
    others = {name: tests for name, tests in unwired.items() if name != old}
    return replaced(project, tuple(store), others if new is None else others | {new: unwired[old]})


def variants_of(project: Project, query: str, param: str) -> list[JsonPath]:
    """The maps in which behaviours and agents set this parameter."""
    uses = [path for path, name in names_used(project, "query") if name == query and path[-2] == "params"]
    return [path for path in uses if isinstance(values := value_at(project, path), dict) and param in values]


def with_param_renamed(project: Project, owner: Key, old: str, new: str) -> Project:
    project = _rekeyed(project, (*owner, "params"), "parameter", old, new)
    for path, name in list(names_used(project, "param")):
        if name == old and owner_of(path) == owner:
            project = replaced(project, path, new)
    for values in variants_of(project, owner[1], old) if owner[0] == "queries" else ():
        project = _rekeyed(project, values, "parameter", old, new)
    for index, expectation in enumerate(project.expectations):
        if expectation.subject == owner and old in expectation.params:
            project = _rekeyed(project, ("expectations", index, "params"), "parameter", old, new)
    return logged(project, (*owner, "params", old), new)


def with_entity_renamed(project: Project, index: int, new: str) -> Project:
    """Only the scenario in front follows. A library's list stays as it is, and the project overrides it."""
    old = project.entities[index].id

    def following(one: Project) -> Project:
        one = renamed(replaced(one, ("entities", index, "id"), new), "entity", old, new)
        return follow_entity_rename(one, old, new)

    changed, (_, libraries), lists = in_front_only(project, following), split(project), {}
    for name, context in project.contexts.items():
        if isinstance(context, ListContext) and old in context.entities and old != new:
            kept = [old] * (old in project.offstage())
            members = [*(new if one == old else one for one in context.entities), *kept]
            lists[name] = context.changed(entities=list(dict.fromkeys(members)))
    own = split(changed).own
    editor = own.editor if project.scenario is None else project.editor  # An import knows only the main scenario.
    return linked(own.model_copy(update={"contexts": own.contexts | lists, "editor": editor}), libraries)


def with_attribute_renamed(project: Project, old: str, new: str) -> Project:
    """An attribute has no declaration of its own, so it is renamed wherever it is set or read."""

    def following(project: Project) -> Project:
        for path in attribute_maps(project):
            if new in (values := value_at(project, path)):
                raise InputError(f"there already is an attribute called {quoted(new)}")
            if old in values:
                project = replaced(project, path, with_key_renamed(values, old, new))
        for name, controller in project.controllers.items():
            for index, one in enumerate(controller.inputs):
                if one.reads_an_attribute and one.attribute_read == old:
                    path = ("controllers", name, "inputs", index, "attribute")
                    project = replaced(project, path, None if one.name == new else new)
        return renamed(project, "attribute", old, new)

    if new == old:
        return project
    return _logged_if_shared(project, in_every_scenario(project, following), ("attributes", old), new)


def attribute_maps(project: Project) -> Iterator[JsonPath]:
    """Each map from attributes to their values, in the scenario in front and in the expectations."""
    yield from (("entities", index, "attributes") for index in range(len(project.entities)))
    yield from (("simulation", "script", index, "set") for index in range(len(project.simulation.script)))
    for index, expectation in enumerate(project.expectations):
        yield from (("expectations", index, "attributes", entity) for entity in expectation.attributes)
