"""The slim strip of tools beside the canvas."""

from functools import partial

from ...model.declare.words import amount, figure, parse_number
from ...widgets import theme
from ...widgets.controls import column, field, rule
from ...widgets.icons import SIDE, icon_toggle
from ...widgets.view import Element
from .canvas import CanvasPanel

WIDTH, PADDING = 34, (3, 4)
_STARTS_A_GROUP = ("entity", "route", "ruler")
_SNAP_TIP = "Snap  (S)\nHold Ctrl while dragging to do the opposite."
_LOCK_TIP = "Lock the level  (Ctrl+L)\nThe canvas then picks only entities and points."


def tool_strip(canvas: CanvasPanel, height: float) -> Element:
    preferences, view, rows = canvas.session.preferences, canvas.session.view, list[Element]()
    margin = int(min(max(((height - 44) / (len(canvas.tools) + 2) - SIDE - 2) / 2, 0), 4))
    for name, tool in canvas.tools.items():
        tip = f"{tool.title}  ({tool.key})\n{tool.hint}"
        rows += [rule()] * (name in _STARTS_A_GROUP)
        rows.append(
            icon_toggle(name, name == view.tool, partial(canvas.use, name), margin, name=f"tool/{name}", tip=tip)
        )

    def set_step(typed: str) -> None:
        preferences.change(snap_step=parse_number(typed, "m"), snap=True)

    step, snug = preferences.settings.snap_step, theme.variant(FramePadding=(2, 1))
    tip, snap = f"Things snap to steps of {amount(step, 'm')}", partial(preferences.toggle, "snap")
    return column(
        rows,
        rule(),
        icon_toggle("snap", preferences.settings.snap, snap, margin, name="Snap", tip=_SNAP_TIP),
        field(figure(step), set_step, tip=tip, name="snap step", width=SIDE + 8, font=theme.small(), theme=snug),
        icon_toggle("lock", view.level_locked, view.toggle_lock, margin, name="Lock", tip=_LOCK_TIP),
        theme=theme.variant(ItemSpacing=(0, 2)),
    )
