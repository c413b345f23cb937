"""A level editor's points and objects as entities."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..declare.errors import located
from ..project.entities import PlacedEntity
from ..world.units import Position
from .markers import Properties, numbered, truth

ENTITY_LIMIT = 50_000

_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d{1,20})?")
_LARGEST = 1e300


class Placed(NamedTuple):
    """A thing that becomes an entity. Its id is its `name` and the file's `key`, so no other edit renames it."""

    name: str
    key: str
    position: Position
    tags: Sequence[str]
    properties: Properties
    facing: float = 0.0


def entities_of(things: Sequence[Placed]) -> list[PlacedEntity]:
    ids = ["_".join(f"{thing.name} {thing.key}".split()) or "entity" for thing in things]
    entities = []
    for name, thing in zip(numbered(ids, "_"), things, strict=True):  # Keys repeat only in a damaged file.
        with located("entities", name):
            entities.append(_entity(name, thing))
    return entities


def _entity(name: str, thing: Placed) -> PlacedEntity:
    properties = {key: value for key, value in thing.properties.items() if key}
    tags = [*thing.tags, *(key for key, value in properties.items() if truth(value))]
    return PlacedEntity.parse(
        {
            "id": name,
            "position": [round(float(value), 6) + 0.0 for value in thing.position],
            "facing": round(thing.facing, 4) + 0.0,
            "tags": list(dict.fromkeys(filter(None, tags))),
            "attributes": {key: number for key, value in properties.items() if (number := _number(value)) is not None},
        }
    )


def _number(value: object) -> float | None:
    """A property as a number, or None. Older files have only text, so text that is a plain number counts too."""
    if isinstance(value, str):
        return float(value) if _NUMBER.fullmatch(value.strip()) else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST:
        return float(value)
    return None
