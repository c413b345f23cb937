"""The entities that a game reports."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..declare.arguments import plain_list, plain_number, plain_vector
from ..declare.errors import InputError, located, quoted
from ..world.entities import EYE_HEIGHT, Entity
from ..world.units import COORDINATE_LIMIT

Fields = dict[str, Any]
_SEQUENCES = (list, tuple)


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
    copies: dict[str, Entity] = {}
    for index, entity in enumerate(listed):
        if (copy := _plain_copy(entity, axes)) is None:
            with located("entities", index):
                copy = _copy_of(entity, axes)
        if copies.setdefault(copy.id, copy) is not copy:
            raise InputError(f"duplicate id {quoted(copy.id)}", ("entities", index, "id"))
    return copies


def _plain_copy(entity: GameEntity, axes: int) -> Entity | None:
    """Nearly all entities are plainly valid, and are spared the full check, which also words what is wrong."""
    if type(entity) is not GameEntity or type(entity.attributes) is not dict or type(entity.tags) not in _SEQUENCES:
        return None
    name, position, tags, attributes = entity.id, entity.position, tuple(entity.tags), entity.attributes.copy()
    position = position.tolist() if type(position) is np.ndarray else position
    if type(position) not in _SEQUENCES or len(position) < 2:  # pyright: ignore[reportArgumentType]
        return None
    try:
        # Adding 0.0 turns a whole number into a float, and fails for text.
        x, y, facing = position[0] + 0.0, position[1] + 0.0, entity.facing + 0.0  # pyright: ignore[reportIndexIssue]
        spot = (x, y) if axes == 2 or len(position) == 2 else (x, y, position[2] + 0.0)  # pyright: ignore
        size = abs(x) + abs(y) + abs(spot[-1]) + abs(facing)
        for key, value in attributes.items():
            attributes[key] = value = value + 0.0
            size += abs(value)
        if type(size) is not float or not size <= COORDINATE_LIMIT:
            return None
        rest = _fixed_fields(name, tags, entity.eye_height, entity.radius, entity.height, *attributes)
    except (TypeError, OverflowError, InputError):
        return None
    return Entity.unchecked({**rest, "position": spot, "facing": facing, "attributes": attributes})


@functools.lru_cache(4096)
def _fixed_fields(
    name: str, tags: tuple[str, ...], eye_height: float, radius: Any, height: Any, *attributes: str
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
