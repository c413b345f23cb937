"""What every canvas tool has."""

from collections.abc import Iterable

import numpy as np

from ...model.arrays import Floats
from ...model.declare.words import rounded
from ...model.picture.camera import Camera
from ...model.picture.marks import Mark
from ...model.world.units import XY, Position
from ...widgets.inputs import Pointer
from ..state.session import Session


class Tool:
    """It hears the left button and the hovering pointer; the canvas itself pans and zooms."""

    title: str
    key: str
    hint: str

    def __init__(self, session: Session) -> None:
        self.session = session

    def spot(self, event: Pointer) -> XY:
        """The pointer's place in the level is snapped, or else rounded to suit the zoom."""
        return self.snapped(self.session.viewport.camera.to_level(event.at), event)

    def position(self, event: Pointer) -> Position:
        """The pointer's spot, on the floor that is shown."""
        return self.session.viewport.position_under(self.spot(event))

    def floor_of(self, ring: Floats) -> dict[str, float]:
        """The `floor` of a polygon that is drawn on the floor that is shown. On a flat level it has none."""
        if (cut := self.session.viewport.camera.cut) is None:
            return {}
        return {"floor": round(float(cut.under(np.vstack([ring, ring.mean(axis=0)]))[:, 2].max()), 3) + 0.0}

    def snaps(self, event: Pointer) -> bool:
        return self.session.preferences.settings.snap != event.command

    def snapped(self, xy: Floats, event: Pointer) -> XY:
        step, span = self.session.preferences.settings.snap_step, min(300 / self.session.viewport.camera.scale, 60)
        x, y = (round(round(one / step) * step, 9) if self.snaps(event) else rounded(one, span) for one in xy.tolist())
        return x, y

    def hover(self, event: Pointer) -> None: ...

    def press(self, event: Pointer) -> None: ...

    def drag(self, event: Pointer) -> None: ...

    def release(self, event: Pointer) -> None: ...

    def right_click(self, event: Pointer) -> None:
        if not self.cancel():
            self.session.view.use_tool("select")

    def finish(self) -> None:
        """Enter was pressed."""

    def cancel(self) -> bool:
        """Drop the gesture in progress, and say whether there was one."""
        return False

    def marks(self, camera: Camera) -> Iterable[Mark]:
        return ()
