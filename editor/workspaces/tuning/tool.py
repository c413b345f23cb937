"""Drawing an expectation: a region to go to or to keep out of, or a spot that beats another."""

import numpy as np

from ....model.arrays import Floats
from ....model.declare.errors import InputError
from ....model.level import shapes
from ....model.world.units import XY, Position
from ....widgets.inputs import Pointer
from ...tools.drawing import OUTLINE, Drawing
from . import expectations

EXPECTATION_KINDS = {
    "inside": ("Go here", f"Where should the agent go in this situation? {OUTLINE}"),
    "outside": ("Never there", f"Where should the agent never go in this situation? {OUTLINE}"),
    "prefer": ("This beats that", "Click the better spot, then the worse one."),
}
REGION_HINT = f"Where should the agent be at the playhead's time? {OUTLINE}"


class ExpectTool(Drawing):
    title, key, hint = "Expect", "X", EXPECTATION_KINDS["inside"][1]
    accepts_corners = True
    kind = "inside"
    _first: Position = ()  # The storey may be changed before the second spot is clicked.

    def ask_for(self, kind: str) -> None:
        self.kind, self.hint = kind, REGION_HINT if kind == "is_in" else EXPECTATION_KINDS[kind][1]

    def press(self, event: Pointer) -> None:
        self._first = self._first if self.corners else self.position(event)
        super().press(event)
        if self.kind == "prefer" and len(self.corners) == 2:
            self.finish()

    def dragged_rings(self, start: XY, end: XY) -> list[Floats]:
        return [np.array([start, end])] if self.kind == "prefer" else super().dragged_rings(start, end)

    def clicked_rings(self, corners: list[XY]) -> list[Floats]:
        if self.kind != "prefer":
            return super().clicked_rings(corners)
        if len(corners) < 2:
            raise InputError("click the worse spot too")
        return [np.array(corners)]

    def use(self, rings: list[Floats]) -> None:
        corners = shapes.corners(rings[0])
        kind = self.kind
        self.ask_for("inside")
        if kind == "is_in":
            expectations.expect_in_region(self.session, corners, **self.floor_of(rings[0]))
        elif kind == "prefer":
            worse = self.session.viewport.position_under((corners[1][0], corners[1][1]))
            expectations.expect_of_query(self.session, prefer=self._first, over=worse)
        else:
            expectations.expect_of_query(self.session, **{kind: corners}, **self.floor_of(rings[0]))
