"""The entities that a game reports."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from operator import attrgetter, itemgetter
from typing import Any

from ..declare.arguments import plain_list, plain_number, plain_vector
from ..declare.errors import InputError, check_unique, located
from ..world.entities import EYE_HEIGHT, Entity
from .updates import checked_column, checked_positions

Fields = dict[str, Any]
_FIELDS = attrgetter("id", "position", "facing", "tags", "attributes", "eye_height", "radius", "height")


@dataclass
class GameEntity:
    """Someone or something in a game. It stands on the ground at `position`, an (x, y). A z only chooses the floor."""

    id: str
    position: Iterable[float]
    facing: float = field(default=0.0, kw_only=True)
    eye_height: float = field(default=EYE_HEIGHT, kw_only=True)
    tags: Iterable[str] = field(default=(), kw_only=True)
    attributes: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    radius: float | None = field(default=None, kw_only=True)
    height: float | None = field(default=None, kw_only=True)


def captured(entities: Iterable[GameEntity], axes: int) -> dict[str, Entity]:
    """Checked copies by id, which later changes to the game's own cannot reach."""
    if not isinstance(listed := plain_list(entities), list):
        raise InputError(f"expected a list of entities, not a {type(entities).__name__}", ("entities",))
    try:
        copies = _plain_copies(listed, axes)
    except (TypeError, InputError):
        copies = {}
    if len(copies) == len(listed):
        return copies
    checked: list[Entity] = []
    for index, entity in enumerate(listed):
        with located("entities", index):
            checked.append(_copy_of(entity, axes))
    check_unique([one.id for one in checked], "id", "entities", "id")
    return {one.id: one for one in checked}


def _plain_copies(entities: list[GameEntity], axes: int) -> dict[str, Entity]:
    """Nearly always all are plainly valid, and are spared the full check, which also words what is wrong."""
    if set(map(type, entities)) != {GameEntity}:
        return {}
    names, positions, facings, tags, attributes, *sizes = zip(*map(_FIELDS, entities), strict=True)
    if set(map(type, attributes)) != {dict} or not set(map(type, tags)) <= {list, tuple}:
        return {}
    values = list(chain.from_iterable(map(dict.values, attributes)))
    numbers, are_floats = iter(checked_column(values, len(values))), set(map(type, values)) <= {float}
    own_attributes = map(dict.copy, attributes) if are_floats else map(dict, map(zip, attributes, repeat(numbers)))
    fields = list(map(dict.copy, map(_fixed_fields, names, map(tuple, tags), map(tuple, attributes), *sizes)))
    spots, ways = checked_positions(positions, len(names), axes), checked_column(facings, len(names))
    for own, spot, way, its_attributes in zip(fields, spots, ways, own_attributes, strict=True):
        own["position"], own["facing"], own["attributes"] = spot, way, its_attributes
    return dict(zip(map(itemgetter("id"), fields), Entity.all_unchecked(fields), strict=True))


@functools.lru_cache(4096)
def _fixed_fields(
    name: str, tags: tuple[str, ...], attributes: tuple[str, ...], eye_height: float, radius: Any, height: Any
) -> Fields:
    """What seldom changes is checked only the first time."""
    values = dict.fromkeys(attributes, 0)
    plain = GameEntity(name, (0, 0), tags=tags, eye_height=eye_height, attributes=values, radius=radius, height=height)
    return dict(_copy_of(plain, 2))


def _copy_of(entity: GameEntity, axes: int) -> Entity:
    if not isinstance(entity, GameEntity):
        raise InputError(f"expected a GameEntity, not a {type(entity).__name__}")
    attributes = entity.attributes
    if isinstance(attributes, Mapping):
        attributes = {name: plain_number(value) for name, value in attributes.items()}
    return Entity.parse(
        {
            "id": entity.id,
            "position": plain_vector(entity.position, axes),
            "facing": plain_number(entity.facing),
            "eye_height": plain_number(entity.eye_height),
            "tags": plain_list(entity.tags),
            "attributes": attributes,
            "radius": None if entity.radius is None else plain_number(entity.radius),
            "height": None if entity.height is None else plain_number(entity.height),
        }
    )
