"""The entities of a level that is imported again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..declare.errors import quoted
from ..declare.tree import names_used
from ..declare.words import fresh_name
from ..project import edits
from ..project.editor_state import Imported, Source
from ..project.entities import PlacedEntity
from ..project.project import Project
from .losses import Keeps, Loss, differences
from .parsed_level import ParsedLevel


def records_of(parsed: ParsedLevel) -> list[Imported]:
    return [
        Imported.parse(
            {"entity": one.id, "read_as": one.id, "key": key, "tags": one.tags, "attributes": list(one.attributes)}
        )
        for one, key in zip(parsed.entities, parsed.keys, strict=True)
    ]


def merged_entities(
    project: Project, parsed: ParsedLevel, path: Path, keeps: Keeps
) -> tuple[Project, list[Imported], list[str]]:
    """The merged project, the records of the file's entities, and the ids of those that the file no longer has."""
    records = records_of(parsed)
    earlier = _earlier(project.editor.source, records, path)
    present = {one.id for one in project.entities}
    source, imported = project.editor.source, project.editor.imported
    given = {one.id: one for one in imported.entities} if imported else {}
    found = {one.entity for one in earlier if one}
    missing = [one for one in source.entities if one.entity not in found] if source else []
    if gone := _gone(project, missing, given, keeps):
        project = edits.without_entities(project, set(gone))
    taken, added, updates = present.difference(gone), [], {}
    for place, (new, old) in enumerate(zip(parsed.entities, earlier, strict=True)):
        name = old.entity if old else new.id
        if old is None:
            name = fresh_name(name, taken)
            added.append(new if name == new.id else new.changed(id=name))
        elif name in present:  # An entity that was deleted by hand stays away.
            if old.read_as == name != new.id and new.id not in taken:  # It was renamed in the file, and never here.
                project, name = edits.rename(project, ("entities", project.entity_index(name)), new.id).project, new.id
            updates[name] = new, old
        taken.add(name)
        records[place] = records[place] if name == new.id else records[place].changed(entity=name)
    kept = list(project.entities)
    for place, one in enumerate(kept):
        if one.id in updates:
            new, old = updates[one.id]
            kept[place] = _sparing_edits(one, _updated(one, new, old), given.get(old.read_as), keeps)
    return project.changed(entities=[*kept, *added]), records, gone


def _earlier(source: Source | None, records: Sequence[Imported], path: Path) -> list[Imported | None]:
    """What each entity was at the last import: the one of its name or else, in the same file, the one with its key."""
    if source is None:
        return [None] * len(records)
    by_name = {one.read_as: one for one in source.entities}
    found = [by_name.pop(one.read_as, None) for one in records]
    by_key = {one.key: one for one in by_name.values() if one.key} if source.is_at(path) else {}
    return [old or by_key.pop(new.key, None) for old, new in zip(found, records, strict=True)]


def _updated(entity: PlacedEntity, new: PlacedEntity, old: Imported) -> PlacedEntity:
    """The entity as the file now has it. It keeps its route, its behaviour, and its own tags and attributes."""
    own_tags = [tag for tag in entity.tags if tag not in old.tags]
    own_attributes = {name: value for name, value in entity.attributes.items() if name not in old.attributes}
    return entity.changed(
        position=new.position,
        facing=new.facing or entity.facing,
        tags=list(dict.fromkeys([*new.tags, *own_tags])),
        attributes=own_attributes | new.attributes,
    )


def _facts(entity: PlacedEntity) -> dict[tuple[str, str], Any]:
    """All that a file can say of an entity, in pieces that are edited one by one."""
    return {
        ("position", ""): entity.position,
        ("facing", ""): entity.facing,
        **{("tag", tag): True for tag in entity.tags},
        **{("attribute", name): value for name, value in entity.attributes.items()},
    }


def _sparing_edits(own: PlacedEntity, updated: PlacedEntity, given: PlacedEntity | None, keeps: Keeps) -> PlacedEntity:
    """The updated entity. If the designer keeps their edits, the file still updates all else about it."""
    ours, theirs, before = _facts(own), _facts(updated), given and _facts(given)
    edited = [key for key in ours | before if ours.get(key) != before.get(key)] if before else list(ours)
    if not (lost := [key for key in edited if ours.get(key) != theirs.get(key)]):
        return updated
    change = differences(*({" ".join(key).strip(): facts.get(key) for key in lost} for facts in (ours, theirs)))
    if not keeps(Loss(f"the entity {quoted(own.id)}", change, is_certain=given is not None)):
        return updated
    facts = {key: value for key, value in (theirs | {key: ours.get(key) for key in lost}).items() if value is not None}
    return updated.changed(
        position=facts["position", ""],
        facing=facts["facing", ""],
        tags=[name for kind, name in facts if kind == "tag"],
        attributes={name: value for (kind, name), value in facts.items() if kind == "attribute"},
    )


def _gone(project: Project, missing: Sequence[Imported], given: dict[str, PlacedEntity], keeps: Keeps) -> list[str]:
    """Of the entities that the file no longer has, those to remove. One that is kept becomes the designer's own."""
    own = {one.id: one for one in project.entities}
    named = {name for path, name in names_used(project, "entity") if path[0] != "editor" and "present" not in path}
    gone = []
    for record in missing:
        if (entity := own.get(record.entity)) is None:
            continue
        before = given.get(record.read_as)
        work = {
            "it has a route": entity.route is not None,
            "it is an agent": entity.agent is not None,
            "the project names it": entity.id in named,
            "it was edited here": _facts(entity) != _facts(before)
            if before
            else not ({*entity.tags} <= {*record.tags} and entity.attributes.keys() <= {*record.attributes}),
        }
        reasons = " and ".join(words for words, holds in work.items() if holds)
        if not (
            reasons and keeps(Loss(f"the entity {quoted(entity.id)}", f"the file no longer has it, but {reasons}"))
        ):
            gone.append(entity.id)
    return sorted(gone)
