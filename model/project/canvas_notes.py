"""Notes that are pinned to a place in the level."""

from typing import Annotated

from ..declare.hints import Prose, Text
from ..declare.spec import Spec
from ..world.units import XY, Position, position_hint


class CanvasNote(Spec):
    """Says why a place is as it is. It is saved, and not exported."""

    title = "Note"
    since = 2

    id: Annotated[str, Text("Name")]
    position: Annotated[Position, position_hint("Position", "A z chooses the floor.")]
    text: Annotated[str, Prose("Text", may_be_empty=True)] = ""

    @property
    def xy(self) -> XY:
        return self.position[0], self.position[1]
