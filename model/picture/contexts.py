"""The marks of a selected context."""

from collections.abc import Iterable, Iterator, Mapping

from ..world.entities import Entity
from ..world.units import XYZ
from .camera import Camera
from .colours import ACCENT, CLEAR
from .entities import ENTITY_RADIUS
from .marks import Dot, Mark, label, line

_MOST_LABELS = 12


def member_marks(members: Iterable[Entity], destinations: Mapping[str, XYZ], camera: Camera) -> Iterator[Mark]:
    """A ring goes round each member, or round its destination if that is given."""
    for entity in members:
        goal = destinations.get(entity.id)
        here, (x, y) = camera.to_pixels(camera.placed([entity.position, goal or entity.position])).tolist()
        yield Dot((x, y), ENTITY_RADIUS + 5, CLEAR, ACCENT, 2)
        if abs(here[0] - x) + abs(here[1] - y) > 3 * ENTITY_RADIUS:
            yield line([here, (x, y)], ACCENT, 1)
            yield from label((x, y + 24), f"for {entity.id}", ACCENT) if len(destinations) <= _MOST_LABELS else ()
