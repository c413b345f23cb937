"""The commands that bring levels in and navgraphs out."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .options import Force, Json, Output, ProjectFile, app

if TYPE_CHECKING:
    from ...model.importers.parsed_level import ParsedLevel
    from ...model.project.editor_state import Role

_MOST_LISTED = 40


class Content(StrEnum):
    geometry = "geometry"
    navmesh = "navmesh"


class Axis(StrEnum):
    y = "y"
    z = "z"


@app.command("import")
def import_(
    source: Annotated[
        Path,
        typer.Argument(metavar="LEVEL", help="A glTF, OBJ, Tiled, LDtk, Godot, .mesh, GraphML, PNG or Moving AI file."),
    ],
    output: Output,
    walls: Annotated[list[str] | None, typer.Option(metavar="NAME", help="What to take as walls instead.")] = None,
    no_walls: Annotated[bool, typer.Option("--no-walls", help="Take nothing as walls.")] = False,
    role: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=ROLE",
            help="A layer, class or value as wall, cover[:HEIGHT], water, smoke, slow[:COST], entities or nothing.",
        ),
    ] = None,
    no_entities: Annotated[bool, typer.Option("--no-entities", help="Leave out its points and objects.")] = False,
    level: Annotated[str | None, typer.Option(metavar="NAME", help="Which of the file's levels or meshes.")] = None,
    heights: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Keep the faces whose middle is in this band, in the file's units."),
    ] = None,
    scale: Annotated[
        float | None, typer.Option(metavar="S", help="Metres to a tile, or to a unit of the file.")
    ] = None,
    as_: Annotated[Content | None, typer.Option("--as", help="What to read a model or a scene as.")] = None,
    up: Annotated[Axis | None, typer.Option(help="The up axis of a glTF or OBJ file.")] = None,
    navmesh: Annotated[Path | None, typer.Option(metavar="FILE", help="The game's navmesh for this geometry.")] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A node of the geometry to leave out.")
    ] = None,
    navigation_layer: Annotated[
        int | None, typer.Option(metavar="N", help="Which of a Godot scene's navigation layers.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Import into the existing project, keeping what was made by hand.")
    ] = False,
    force: Force = False,
    keep_edits: Annotated[
        bool, typer.Option("--keep-edits", help="With --update, also keep your edits to what came from the file.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make a project from another tool's level."""
    from ...model import overwriting
    from ...model.declare.errors import InputError, located, unknown
    from ...model.importers.levels import import_level, summary
    from ...model.importers.merging import project_from, reimported_unasked
    from ...model.project import storage
    from ...model.project.editor_state import ImportChoices
    from ...model.project.project import Project
    from . import console

    if keep_edits and not update:
        raise InputError("--keep-edits needs --update")
    if walls and no_walls:
        raise InputError("give either --walls or --no-walls, not both")
    old = storage.load(Project, output, forgiving=True) if update else None
    if not update:
        console.check_output(output, overwriting.Output(overwriting.imported_project, source), force)
    earlier = old and old.editor.source
    is_alike = earlier and Path(earlier.file).suffix.lower() == source.suffix.lower()
    stored = earlier.choices if earlier and is_alike else ImportChoices.parse({})
    given = {"walls": () if no_walls else walls or None, "level": level, "heights": heights, "scale": scale}
    given["entities"] = False if no_entities else None
    given |= {"up": up and up.value, "leave_out": leave_out or None}
    given["navmesh"] = navmesh and str(navmesh.resolve())
    roles = _roles(role or ())
    given |= {
        "navigation_layer": navigation_layer,
        "roles": {name: one for name, one in stored.roles.items() if name not in roles} | roles,
    }
    if earlier and not earlier.is_at(source):
        stored = stored.changed(taken_as=None)
    if as_:
        stored = stored.for_kind(as_.value)
    try:
        choices = stored.changed(**{key: value for key, value in given.items() if value is not None})
    except InputError as error:
        raise InputError(error.message, source=f"--{error.path[0]}".replace("_", "-")) from None
    parsed = import_level(source, choices)
    with located(source=str(source)):
        if misspelt := [name for name in parsed.unmatched if name in roles]:
            raise InputError(unknown("layer, class or value", misspelt[0], [one.name for one in parsed.candidates]))
        if parsed.question:
            raise InputError(f"{parsed.question.words.rstrip('.')}; {_answers(parsed, parsed.question.about)}")
        project, warnings = (
            reimported_unasked(old, parsed, source, choices, keep_edits)
            if old
            else (project_from(parsed, source, choices), [])
        )
    storage.save(project, output)
    lines = [f"{'Updated' if update else 'Wrote'} {output}: {summary(parsed)}", *_account(parsed)]
    console.report({"output": str(output)} | _facts(parsed), "\n  ".join(lines), as_json, warnings)


@app.command()
def graph(project: ProjectFile, output: Output, force: Force = False, as_json: Json = False) -> None:
    """Write the navgraph as GraphML."""
    from ...model import overwriting
    from ...model.declare.errors import located
    from ...model.declare.words import counted
    from ...model.importers.graphml_writing import write_graphml
    from ...model.level.baker import Baker
    from ...model.project import storage
    from ...model.project.project import Project
    from . import console

    loaded = storage.load(Project, project)
    console.check_output(output, overwriting.Output(overwriting.navgraph, project, loaded), force)
    with located(source=str(project)):
        navgraph = Baker().world(loaded.level).graph.as_links()
        write_graphml(navgraph, output)
    nodes, edges = len(navgraph.names), len(navgraph.ends)
    facts = {"output": str(output), "nodes": nodes, "edges": edges, "directed": navgraph.directed}
    console.report(facts, f"Wrote {output}: {counted(nodes, 'node')} and {counted(edges, 'edge')}", as_json)


def _roles(typed: Iterable[str]) -> "dict[str, Role]":
    from ...model.declare.errors import InputError, located, quoted
    from ...model.importers.roles import parse_role

    roles = {}
    with located(source="--role"):
        for text in typed:
            name, _, role = text.rpartition("=")
            if not name:
                raise InputError(f"expected NAME=ROLE, as in Crates=cover:1.2, not {quoted(text)}")
            roles[name] = parse_role(role)
    return roles


def _answers(parsed: "ParsedLevel", about: str) -> str:
    """What may be passed, on one line."""
    from ...model.declare.words import counted

    if about == "level":
        return "pass --level with one of " + _listed([f'"{name}"' for name in parsed.levels])
    if not parsed.candidates:
        return "pass --no-walls to import it without any"
    candidates = [f'"{one.name}" ({counted(one.amount, one.unit)})' for one in parsed.candidates]
    return "pass --no-walls, or --walls with any of " + _listed(candidates)


def _listed(items: list[str], between: str = ", ") -> str:
    rest = len(items) - _MOST_LISTED
    return " ".join(between.join(items[:_MOST_LISTED]).splitlines()) + (f" and {rest:,} more" if rest > 0 else "")


def _account(parsed: "ParsedLevel") -> list[str]:
    from ...model.declare.words import counted, sentence
    from ...model.importers.roles import role_words

    lines = [f"Walls: {one.name}: {one.why} ({counted(one.amount, one.unit)})" for one in parsed.walls]
    lines = lines[:_MOST_LISTED] + [f"And {len(lines) - _MOST_LISTED:,} more as walls."] * (len(lines) > _MOST_LISTED)
    for one in parsed.candidates:
        if one.role and not one.why:
            lines.append(f"{sentence(role_words(one.role))}: {one.name} ({counted(one.amount, one.unit)})")
    if others := [f'"{one.name}"' for one in parsed.candidates if not (one.why or one.role)]:
        lines.append(f"Not taken as walls (see --walls and --role): {_listed(others)}")
    if parsed.levels:
        names = _listed([f'"{name}"' for name in parsed.levels])
        lines.append(f"Read {parsed.level_name or 'all'} (see --level) of {names}")
    return [*lines, *_notes(parsed)]


def _notes(parsed: "ParsedLevel") -> list[str]:
    from ...model.declare.errors import quoted

    nodes: dict[str, list[str]] = {}
    for node, cause in parsed.unread.items():
        nodes.setdefault(cause, []).append(quoted(node))
    return [*parsed.notes, *(f"Not read: {_listed(names)}: {cause}." for cause, names in nodes.items())]


def _facts(parsed: "ParsedLevel") -> dict[str, Any]:
    rows = [
        {"name": one.name, "cells": one.amount, "unit": one.unit, "why": one.why, "role": one.becomes}
        for one in parsed.candidates
    ]
    navigation = parsed.level.navigation
    counts = {"obstacles": len(parsed.level.obstacles), "entities": len(parsed.entities)}
    stored = {"vertices": "vertices", "faces": "faces", "waypoints": "nodes", "links": "links"}
    taken = {"as": parsed.taken.kind, "up": parsed.taken.up, "scale": parsed.taken.scale} if parsed.taken else {}
    return taken | {
        "walls": [row for row in rows if row["why"]],
        "obstacles": counts["obstacles"],
        "candidates": rows,
        "levels": list(parsed.levels),
        "notes": _notes(parsed),
        "unread": [{"node": node, "why": cause} for node, cause in parsed.unread.items()],
        "counts": counts | {key: len(getattr(navigation, field, ())) for key, field in stored.items()},
    }
