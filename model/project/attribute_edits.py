"""Renaming an attribute. It has no declaration of its own, so it is renamed wherever it is set or read."""

from collections.abc import Iterator

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.tree import renamed, replaced, value_at, with_key_renamed
from .project import Project


def with_attribute_renamed(project: Project, old: str, new: str) -> Project:
    if new == old:
        return project
    for path in _settings(project):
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


def _settings(project: Project) -> Iterator[JsonPath]:
    """Each map from attributes to their values."""
    yield from (("entities", index, "attributes") for index in range(len(project.entities)))
    yield from (("simulation", "script", index, "set") for index in range(len(project.simulation.script)))
    for index, expectation in enumerate(project.expectations):
        yield from (("expectations", index, "attributes", entity) for entity in expectation.attributes)
