"""A map's objects in the level: as walls, or as entities."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, headings
from ...declare.errors import check_limit, quoted
from ..entities import ENTITY_LIMIT, Placed
from ..markers import says_open
from .files import Files, UsedTile
from .format import MapObject
from .layers import Nested
from .outlines import Outline, drawn, footprint, object_shapes
from .spaces import Space, shift


@dataclass(frozen=True, eq=False)
class Thing:
    """An object, complete with what its template and its tile give it."""

    stored: MapObject
    stamp: UsedTile | None
    layer: Nested
    space: Space

    @property
    def can_block(self) -> bool:
        return not (self.stored.is_spot or self.stored.text is not None or says_open(self.stored.properties))

    @property
    def kind(self) -> str:
        """Its class, or else its name without a number at the end."""
        name = self.stored.name.strip()
        return self.stored.type or name.rstrip("0123456789").rstrip(" _-.#") or name

    @property
    def label(self) -> str:
        return f"object {self.stored.id}" if self.stored.id else f"an object in {quoted(self.layer.name)}"

    @property
    def _to_level(self) -> Floats:
        return self.space.to_level @ shift(*self.layer.offset)

    def outline(self) -> Outline:
        one, space = self.stored, self.space
        on_screen = footprint(one, self.stamp, space) if self.stamp else drawn(one, space.from_objects)
        return on_screen.through(self._to_level)

    def as_wall(self) -> list[Outline]:
        """The outlines that block. A tile object blocks by its collision shapes, if it has any."""
        if self.stamp and self.stamp.shapes:
            return [shape.through(self._to_level) for shape in object_shapes(self.stored, self.stamp, self.space)]
        return [self.outline()]

    def as_entity(self) -> Placed:
        one, facing = self.stored, 0.0
        if one.rotation:  # A rotation turns the object's x axis on the screen.
            ahead = self.space.from_objects[:2, 0]
            x, y = self.space.to_level[:2, :2] @ headings(one.rotation + np.degrees(math.atan2(ahead[1], ahead[0])))
            facing = math.degrees(math.atan2(y, x))
        name = one.name.strip() or one.type.strip() or self.layer.name
        return Placed(name, str(one.id or ""), self.outline().middle(), [one.type or one.name], one.properties, facing)


def read_things(layers: list[Nested], files: Files, space: Space) -> list[Thing]:
    check_limit(sum(len(layer.stored.objects) for layer in layers), ENTITY_LIMIT, "objects")
    return [Thing(*files.resolved(one), layer, space) for layer in layers for one in layer.stored.objects]
