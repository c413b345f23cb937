"""The entities that a game reports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..declare.arguments import plain_list, plain_number, plain_vector
from ..declare.errors import InputError, located, quoted
from ..world.entities import EYE_HEIGHT, Entity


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
        with located("entities", index):
            copy = _copy_of(entity, axes)
            if copies.setdefault(copy.id, copy) is not copy:
                raise InputError(f"duplicate id {quoted(copy.id)}", ("id",))
    return copies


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
