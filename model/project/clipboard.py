"""Copying and pasting, as JSON in a file of the user's, so that it works between projects and between editors.

The system's clipboard cannot be used: Dear PyGui aborts the process when it reads one that holds no text.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..declare.errors import InputError, JsonPath
from ..declare.files import read_text, write_atomically
from ..declare.folders import state_folder
from ..declare.hints import Named, Part
from ..declare.json_text import format_json, parse_json
from ..declare.spec import Spec
from ..declare.tree import names_used, renamed, replaced, to_json, updated, value_at
from ..declare.words import fresh_name
from ..level.level import Area, Obstacle, OffMeshLink, Platform
from ..level.navgraphs import Link, Waypoint
from ..query.query import Option, Params, Tests
from ..rules.needs import items_under
from ..rules.rules import SECTIONS, Rules
from ..targeting.selector import Profile
from ..world.entities import CONTEXTS, Context, ListContext
from ..world.units import XY
from . import edits, groups, node_edits
from .canvas_notes import CanvasNote
from .entities import PlacedEntity
from .node_paths import KEYS, is_test, owner_of, row_of
from .project import Project
from .waypoint_edits import LINKS, placed_in

_FILE = "copied.json"


class Clip(Rules):
    """Things on the canvas, or tests, or a row, or something with a name."""

    entities: tuple[PlacedEntity, ...] = ()
    notes: tuple[CanvasNote, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    platforms: tuple[Platform, ...] = ()
    areas: tuple[Area, ...] = ()
    nodes: tuple[Waypoint, ...] = ()
    links: tuple[Link, ...] = ()
    off_mesh_links: tuple[OffMeshLink, ...] = ()
    tests: Tests = ()
    options: tuple[Option, ...] = ()
    profiles: tuple[Profile, ...] = ()
    # What they refer to, for a project that lacks it.
    params: Params = Field(default_factory=dict)
    needs: Annotated[dict[str, Context], Named("Contexts", each=Part("Context", of=CONTEXTS))] = Field(
        default_factory=dict
    )
    builds_on: Annotated[Rules, Part("Builds on", of=Rules)] = Field(default_factory=Rules)


def can_copy(path: JsonPath) -> bool:
    return groups.is_placed(path) or is_test(path) or bool(row_of(path)) or (len(path) == 2 and path[0] in edits.NAMED)


def copied(project: Project, paths: Sequence[JsonPath]) -> str:
    path = paths[0]
    if groups.is_placed(path):
        clip: dict[str, Any] = {
            key: [value_at(project, one) for one in sorted(paths) if one[:-1] == items]
            for key, items in groups.LISTS.items()
        }
        names = {one.id for one in clip["nodes"]}
        clip["links"] = [one for one in placed_in(project).links if {one.from_, one.to} <= names] if names else []
    else:
        parts = [value_at(project, one if is_test(one) else row_of(one) or one) for one in sorted(paths)]
        if len(path) == 2:
            clip = {str(path[0]): {path[1]: parts[0]}}
        else:
            params = _used(parts, "param", value_at(project, owner_of(path)).params)
            clip = {"tests" if is_test(path) else KEYS[path[0]].rows: parts, "params": params}
        under = {key: item for key, item in items_under(project, parts).items() if key != path}
        clip["needs"] = _used([*parts, *under.values()], "context", project.contexts)
        clip["builds_on"] = {one: {name: under[one, name] for key, name in under if key == one} for one in SECTIONS}
    return format_json(to_json(Clip.parse(clip)))


def _used(parts: Sequence[Spec], kind: Any, known: dict[str, Any]) -> dict[str, Any]:
    return {name: known[name] for part in parts for _, name in names_used(part, kind) if name in known}


def put_aside(text: str) -> None:
    with suppress(OSError):  # Writing the file will say what is wrong.
        state_folder().mkdir(parents=True, exist_ok=True)
    write_atomically(state_folder() / _FILE, text.encode("utf-8"))


def last_copied() -> str:
    if not (state_folder() / _FILE).is_file():
        raise InputError("there is nothing to paste; copy something first")
    return read_text(state_folder() / _FILE)


def clip_in(text: str) -> Clip:
    return Clip.parse(parse_json(text))


def pasted_things(project: Project, clip: Clip, middle: XY | None) -> tuple[Project, list[JsonPath]]:
    """Round a new middle, or else a little aside. They move by whole metres, which keeps them on their grid."""
    things = {key: getattr(clip, key) for key in groups.LISTS if getattr(clip, key)}
    xy = np.concatenate([groups.spots_of(one) for some in things.values() for one in some])
    away = np.round(np.subtract(middle, (xy.min(axis=0) + xy.max(axis=0)) / 2)) if middle else np.zeros(2)
    offset = (float(away[0]), float(away[1])) if away.any() else edits.COPY_OFFSET
    paths: list[JsonPath] = []
    for key, some in things.items():
        links = placed_in(project).links if key == "nodes" else ()
        project, new = edits.extended(project, groups.LISTS[key], [edits.shifted(one, offset).fields() for one in some])
        paths += new
        if key == "nodes":
            names = {old.id: value_at(project, path).id for old, path in zip(some, new, strict=True)}
            ends = [{"from": names.get(one.from_, ""), "to": names.get(one.to, "")} for one in clip.links]
            project = replaced(
                project, LINKS, [*links, *(one.changed(**two) for one, two in zip(clip.links, ends, strict=True))]
            )
    return project, paths


def _with_foundations(project: Project, clip: Clip) -> tuple[Project, Clip]:
    """What the project has already is shared. What differs from its namesake comes under a new name."""
    for section, noun in SECTIONS.items():
        for name in getattr(clip.builds_on, section):
            present, brought = getattr(project, section), getattr(clip.builds_on, section)
            if present.get(name) != brought[name]:
                new = fresh_name(name, {*present, *brought}) if name in present else name
                project = replaced(project, (section,), present | {new: brought[name]})
                clip = renamed(clip, noun, name, new)
    return project, clip


def pasted_rules(project: Project, clip: Clip, near: JsonPath) -> edits.Edit:
    """Tests or a row go into the query or selector that `near` leads into."""
    ids, owner = {one.id for one in project.entities}, owner_of(near)
    project, clip = _with_foundations(project, clip)
    for name, context in clip.needs.items():
        if isinstance(context, ListContext):
            context = context.changed(entities=[one for one in context.entities if one in ids])
        project = replaced(project, ("contexts",), project.contexts | {name: project.contexts.get(name, context)})
    for section in map(str, edits.NAMED):
        for name, item in getattr(clip, section).items():
            return edits.add_named(project, section, name, item)
    rows: Sequence[Spec] = getattr(clip, KEYS[owner[0]].rows) if owner else ()
    if not owner or not (clip.tests or rows):
        raise InputError(
            "a test goes into a query or a selector, an option into a query, and a profile into a selector"
        )
    project = updated(project, (*owner, "params"), lambda own: own | clip.params | own)
    for test in clip.tests:
        project, near = node_edits.add_test(project, owner, test, near)
    return edits.Edit(project, near) if clip.tests else node_edits.add_row(project, owner, **next(iter(rows)).fields())
