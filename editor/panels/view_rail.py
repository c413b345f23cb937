"""The rail beside the canvas, which chooses the plan or the 3D view, and the floor that they show."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...model.picture import colours
from ...model.picture.cuts import Cut, storeys_of
from ...model.picture.marks import Block, Dot, Mark, Patch, line, text
from ...widgets import theme
from ...widgets.controls import sketch, toggle
from ...widgets.inputs import LEFT, Pointer
from ...widgets.view import Child
from ..state.session import Session

WIDTH = 72
LAYOUTS = {
    "plan": ("Plan", "The level from above, where the tools work"),
    "both": ("Both", "The plan and the 3D view side by side"),
    "3d": ("3D", "Drag to orbit, right-drag to pan, and click a point to ask why"),
}
_INNER, _TRACK, _TOP, _SNAP, _LONGEST_STEP = WIDTH - 10, 9, 36, 5, 64
_TIP = (
    "Floor\nWhat is above the cut is hidden, and lower floors are dimmed. Click a floor, or drag the cut to any height."
    " The dot is the agent, and the ring is the pick."
)


def view_rail(session: Session, height: float) -> Child:
    viewport, view = session.viewport, session.view
    look = {"width": _INNER, "font": theme.small(), "height": theme.ROW}
    buttons = [
        toggle(title, viewport.layout == name, partial(viewport.lay_out, name), tip=tip, name=f"layout/{name}", **look)
        for name, (title, tip) in LAYOUTS.items()
    ]
    if (cut := viewport.camera.cut) is None:
        return buttons
    slider = FloorSlider(session, cut, height - 4 * (theme.ROW + 4) - 12)
    tip = "Why not walkable\nMark the places that are too steep, too low or too narrow for the agent"
    why = toggle("Footing", "footing" in view.overlays, partial(view.toggle_overlay, "footing"), tip=tip, **look)
    return [
        buttons,
        sketch(_INNER, slider.height, list(slider.marks()), pointer=slider.pointed, tip=_TIP, name="floor cut"),
        why,
    ]


class FloorSlider:
    """Its stops are evenly spaced, whatever their heights: the lowest floor, each storey's cut, and no cut at all."""

    def __init__(self, session: Session, cut: Cut, height: float) -> None:
        self.session, self.cut, self.height, self.storeys = session, cut, max(height, _TOP + 20), storeys_of(cut.world)
        floor, tops = self.storeys[0].floor if self.storeys else 0.0, [one.top for one in self.storeys]
        self._heights = [floor, *tops, max([floor, *tops]) + 2 * cut.world.level.navigation.agent_height]
        self._step = min((self.height - _TOP - 8) / (len(tops) + 0.6), _LONGEST_STEP)
        self._rows = _TOP + self._step * np.array([len(tops) + 0.6, *range(len(tops), -1, -1)])

    def row_of(self, height: float) -> float:
        return float(np.interp(min(height, self._heights[-1]), self._heights, self._rows))

    def pointed(self, event: Pointer) -> None:
        viewport, y = self.session.viewport, event.at[1]
        stop = int(np.abs(self._rows[1:] - y).argmin())
        if event.kind == "wheel":
            viewport.step_storey(1 if event.wheel > 0 else -1)
        elif event.button == LEFT and event.kind in ("press", "drag"):
            if event.kind == "press" or abs(self._rows[stop + 1] - y) <= _SNAP or y < _TOP:
                viewport.cut_at([*self._heights[1:-1], math.inf][stop])
            else:
                viewport.cut_at(max(round(np.interp(-y, -self._rows, self._heights), 2), self._heights[0] + 0.05))
        viewport.set_moving(event.kind == "drag")

    def marks(self) -> Iterator[Mark]:
        cut, at = self.cut, self.row_of(self.cut.top)
        yield text((_INNER / 2, 15), "Floor", colours.DIM, align=0.5)
        yield Block((_TRACK - 2, _TOP), (_TRACK + 2, self._rows[0]), theme.FIELD, 2)
        yield Block((_TRACK - 2, at), (_TRACK + 2, self._rows[0]), theme.CHOSEN, 2)
        names = [*(_metres(one.floor) for one in self.storeys), "All"]
        chosen = len(self.storeys) if math.isinf(cut.top) else cut.storey
        for place, (name, y) in enumerate(zip(names, self._rows[1:].tolist(), strict=True)):
            yield line([(_TRACK - 5, y), (_TRACK + 5, y)], theme.MUTED, 1)
            is_clear = abs(y - at) > 14 and (self._step >= 14 or place % math.ceil(14 / self._step) == 0)
            if is_clear or abs(y - at) < 0.01:
                yield text((_TRACK + 12, y), name, colours.INK if place == chosen else colours.DIM)
        if np.abs(self._rows[1:] - at).min() >= 0.01:
            yield text((_TRACK + 12, at), _metres(cut.top), colours.ACCENT)
        yield from (dot for dot in self._cast() if abs(dot.at[1] - at) > 12)
        handle = [(-8, -5), (3, -5), (9, 0), (3, 5), (-8, 5)]
        yield Patch([[_TRACK + x, at + y] for x, y in handle], colours.ACCENT)

    def _cast(self) -> Iterator[Dot]:
        """The agent and the pick are marked under the names of their storeys."""
        evaluation, tops = self.session.results.evaluation, self._heights[1:-1]
        if evaluation is None or self._step < 30 or not tops:
            return

        def row(z: float) -> float:
            return float(self._rows[1 + np.searchsorted(tops[:-1], z)]) + 16

        if (agent := evaluation.agent_position) is not None:
            colour_of = self.session.shown.colours
            colour = colour_of.get(self.session.results.roles[0] or "", colours.INK)
            yield Dot((_TRACK + 17, row(self.cut.placed([agent])[0, 2])), 4, colour)
        if (pick := evaluation.pick_position) is not None:
            yield Dot((_TRACK + 31, row(pick[2])), 4, colours.CLEAR, colours.INK)


def _metres(height: float) -> str:
    return f"{round(height, 1 if abs(height) < 100 else 0) + 0.0:g} m".replace("-", "−")
