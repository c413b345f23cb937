"""Putting what was read into a project: a new one, or the one that it was imported into before."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import quoted
from ..declare.tree import replaced
from ..declare.words import amount, fresh_name
from ..project import edits
from ..project.editor_state import ImportChoices, Imported, Source
from ..project.project import Project
from ..world.entities import Entity
from ..world.level import Level, Obstacle
from ..world.navgraphs import GridNavigation, MeshNavigation, Navigation, WaypointNavigation
from .reading import Reading


class Merged(NamedTuple):
    project: Project
    warnings: list[str]  # sentences on what the designer may not have meant


def project_from(reading: Reading, path: Path, choices: ImportChoices) -> Project:
    name = reading.level_name if choices.level else path.stem
    project = Project.parse({"name": name, "level": reading.level, "entities": reading.entities})
    return _with_source(project, path, choices, reading.level.obstacles, _records(reading))


def reimported(project: Project, reading: Reading, path: Path, choices: ImportChoices) -> Merged:
    """The file's shapes and entities replace those that came from it. All that was made by hand stays."""
    source, old = project.editor.source, project.level
    came = set(source.obstacles if source else ())
    drawn = [one for one in old.obstacles if one.id not in came]
    walls = _apart_from(drawn, reading.level.obstacles)
    navigation = _navigation(old.navigation, reading.level, keep_grid=source is not None and source.choices == choices)
    level = old.changed(
        bounds=reading.level.bounds, y_axis=reading.level.y_axis, navigation=navigation, obstacles=[*walls, *drawn]
    )
    merged, records, gone = _with_entities(project.changed(level=level), reading, path)
    merged = _with_source(merged, path, choices, walls, records)
    return Merged(merged, list(_warnings(old, merged, reading, gone)))


def _records(reading: Reading) -> list[Imported]:
    return [
        Imported.parse(
            {"entity": one.id, "read_as": one.id, "key": key, "tags": one.tags, "attributes": list(one.attributes)}
        )
        for one, key in zip(reading.entities, reading.keys, strict=True)
    ]


def _with_entities(project: Project, reading: Reading, path: Path) -> tuple[Project, list[Imported], list[str]]:
    """With the records of the file's entities, and the ids of those that it no longer has."""
    records = _records(reading)
    earlier = _earlier(project.editor.source, records, path)
    present = {one.id for one in project.entities}
    came = {one.entity for one in project.editor.source.entities} if project.editor.source else set()
    gone = sorted(present & came - {one.entity for one in earlier if one})
    for name in gone:
        project = edits.delete(project, ("entities", project.entity_index(name))).project
    taken, added, updates = present.difference(gone), [], {}
    for place, (new, old) in enumerate(zip(reading.entities, earlier, strict=True)):
        name = old.entity if old else new.id
        if old is None:
            name = fresh_name(name, taken)
            added.append(new if name == new.id else new.changed(id=name))
        elif name in present:  # one that was deleted by hand stays away
            if old.read_as == name != new.id and new.id not in taken:  # renamed in the file, and never here
                project, name = edits.rename(project, ("entities", project.entity_index(name)), new.id).project, new.id
            updates[name] = new, old
        taken.add(name)
        records[place] = records[place] if name == new.id else records[place].changed(entity=name)
    kept = [_updated(one, *updates[one.id]) if one.id in updates else one for one in project.entities]
    return project.changed(entities=[*kept, *added]), records, gone


def _earlier(source: Source | None, records: Sequence[Imported], path: Path) -> list[Imported | None]:
    """What each entity was at the last import: the one of its name or else, in the same file, the one with its key."""
    if source is None:
        return [None] * len(records)
    by_name = {one.read_as: one for one in source.entities}
    found = [by_name.pop(one.read_as, None) for one in records]
    by_key = {one.key: one for one in by_name.values() if one.key} if source.is_at(path) else {}
    return [old or by_key.pop(new.key, None) for old, new in zip(found, records, strict=True)]


def _updated(entity: Entity, new: Entity, old: Imported) -> Entity:
    """It keeps its route, its mind, and the tags and attributes that did not come from the file."""
    own_tags = [tag for tag in entity.tags if tag not in old.tags]
    own_attributes = {name: value for name, value in entity.attributes.items() if name not in old.attributes}
    return entity.changed(
        position=new.position,
        facing=new.facing or entity.facing,
        tags=list(dict.fromkeys([*new.tags, *own_tags])),
        attributes=own_attributes | new.attributes,
    )


def _warnings(old: Level, project: Project, reading: Reading, gone: Sequence[str]) -> Iterator[str]:
    kept, suggested = project.level.navigation, reading.level.navigation
    if gone:
        yield f"No longer in the file, and removed: {_some(gone)}."
    if isinstance(old.navigation, WaypointNavigation) and kept is not old.navigation:
        yield "The file's navgraph replaces the waypoints."
    if isinstance(kept, GridNavigation) and isinstance(suggested, GridNavigation) and suggested.cell < kept.cell:
        cells = amount(suggested.cell, "m")
        yield f"The grid is kept, but may be too coarse: a new import would have cells of {cells}."
    xmin, ymin, xmax, ymax = project.level.bounds
    if outside := [
        one.id for one in project.entities if not (xmin <= one.position[0] <= xmax and ymin <= one.position[1] <= ymax)
    ]:
        yield f"Outside the level now: {_some(outside)}."


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:5])) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _with_source(
    project: Project, path: Path, choices: ImportChoices, obstacles: Sequence[Obstacle], entities: Sequence[Imported]
) -> Project:
    names = {"obstacles": [one.id for one in obstacles], "entities": entities}
    return replaced(
        project, ("editor", "source"), Source.parse({"file": str(path.resolve()), "choices": choices} | names)
    )


def _apart_from(own: Sequence[Obstacle], incoming: Sequence[Obstacle]) -> list[Obstacle]:
    """The incoming walls, renamed where the designer's own have their names."""
    reserved = {one.id for one in own}
    taken, walls = reserved | {one.id for one in incoming}, []
    for one in incoming:
        walls.append(one.changed(id=fresh_name(one.id, taken)) if one.id in reserved else one)
        taken.add(walls[-1].id)
    return walls


def _navigation(old: Navigation, level: Level, keep_grid: bool) -> Navigation:
    """A mesh or a graph in the file replaces the old one, with the designer's settings. A grid replaces only a grid
    or an imported mesh, and only if the choices have changed.
    """
    new = level.navigation
    match new:
        case MeshNavigation() if isinstance(old, MeshNavigation) and old.faces:
            return old.changed(vertices=new.vertices, faces=new.faces)
        case WaypointNavigation() if isinstance(old, WaypointNavigation):
            return old.changed(nodes=new.nodes, links=new.links, reach=max(old.reach, new.reach))
        case MeshNavigation() | WaypointNavigation():
            return new
    is_own = isinstance(old, WaypointNavigation) or (isinstance(old, MeshNavigation) and not old.faces)
    return old if keep_grid or is_own else new
