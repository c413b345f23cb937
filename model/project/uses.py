"""Where a name is used."""

from collections.abc import Iterator
from typing import NamedTuple

from ..declare.errors import JsonPath
from ..declare.hints import Name, NameKind
from ..declare.spec import Spec
from ..declare.tree import find, value_at, walk
from ..declare.words import amount
from ..rules.rules import NAMED
from .node_paths import is_test, node_at, row_of
from .project import Project
from .renaming import attribute_maps
from .scenario_edits import is_in_front

# Each kind of name that can be looked for has a heading.
FINDABLE: dict[NameKind, str] = {
    "context": "Contexts",
    "attribute": "Attributes",
    "tag": "Tags",
    "obstacle tag": "Obstacle tags",
    "area tag": "Area tags",
    "query": "Queries",
    "selector": "Selectors",
    "controller": "Controllers",
    "behaviour": "Behaviours",
    "event": "Events",
}


class Use(NamedTuple):
    kind: NameKind
    name: str
    scenario: str | None  # The path holds while this is in front.
    path: JsonPath  # This leads to what a designer would select.
    place: str
    role: str


def uses_in(project: Project) -> Iterator[Use]:
    """Every use of every name that can be looked for, in all the scenarios."""
    for scenario in (None, *project.scenarios):
        shown = project.in_scenario(scenario)
        for kind, name, path, role in dict.fromkeys(_mentions(shown)):
            yield Use(kind, name, scenario, path, _place(shown, path), role)


def _mentions(project: Project) -> Iterator[tuple[NameKind, str, JsonPath, str]]:
    parts = dict(_parts(project))
    for root, part in parts.items():
        for inner, hint, name in walk(part):
            if isinstance(hint, Name) and hint.of in FINDABLE:
                role = (
                    "has it" if inner[0] == "tags" else "sets parameters" if "params" in inner else hint.label.lower()
                )
                yield hint.of, name, root if root[0] in ("expectations", "level") else node_at((*root, *inner)), role
    for path in attribute_maps(project):
        if (root := path[: 3 if path[0] == "simulation" else 2]) in parts:
            for name in value_at(project, path):
                yield "attribute", name, root, "sets it"
    for name, controller in project.controllers.items() if project.scenario is None else ():
        for one in controller.inputs:
            if one.reads_an_attribute and one.attribute is None:
                yield "attribute", one.name, ("controllers", name), "an input"


def _parts(project: Project) -> Iterator[tuple[JsonPath, Spec]]:
    """What all the scenarios share is listed with the main one."""
    if project.scenario is None:
        yield from project.items().items()
        for kind in ("obstacles", "areas"):
            yield from (
                (("level", kind, place), one) for place, one in enumerate(getattr(project.level, kind)) if one.tags
            )
        for store in ("unwired", "unwired_in_selectors"):
            for owner, tests in getattr(project.editor, store).items():
                yield from ((("editor", store, owner, place), test) for place, test in enumerate(tests))
    yield from ((("entities", place), one) for place, one in enumerate(project.entities))
    yield from ((("simulation", "script", place), one) for place, one in enumerate(project.simulation.script))
    own = ((place, one) for place, one in enumerate(project.expectations) if is_in_front(project, one))
    yield from ((("expectations", place), one) for place, one in own)


def _place(project: Project, path: JsonPath) -> str:
    thing = find(project, path)
    if row := row_of(path):
        part = [thing.id] if is_test(path) else [] if path[-1] == "name" else [path[-1]]
        return " › ".join(map(str, filter(None, [path[1], find(project, (*row, "name")), *part])))
    if path[0] == "editor":
        return f"{path[2]} › {thing.id}, not wired"
    if path[0] in NAMED:
        return f"{NAMED[str(path[0])]} {path[1]}"
    if path[0] == "simulation":
        return f"the script at {amount(thing.time, 's')}"
    return f"expectation {thing.name}" if path[0] == "expectations" else f"{thing.title.lower()} {thing.id}"
