"""The right end of the menu bar: the workspaces, and the simulation's controls."""

from functools import partial

import dearpygui.dearpygui as dpg

from ...model.picture.colours import INK
from ...model.picture.marks import TEXT, text_width
from ...widgets import theme
from ...widgets.controls import button, combo, space, text, toggle
from ...widgets.view import Child, element
from ..state.session import Session
from .workspace import Workbench

SPEEDS = {speed: f"{speed:g}×" for speed in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)}
MENUS_WIDTH, CONTROLS_WIDTH = 262, 330


def top_controls(bench: Workbench, width: float) -> list[Child]:
    session, workspaces, tabs = bench.session, bench.workspaces.values(), []
    for name, one in bench.workspaces.items():
        show = partial(session.show_workspace, name)
        look = theme.chosen() if one is bench.workspace else theme.quiet(INK)
        tabs.append(button(one.title, show, tip=one.tip, name=f"workspace/{one.title}", theme=look))
    free = width - MENUS_WIDTH - CONTROLS_WIDTH - sum(text_width(one.title, TEXT) + 18 for one in workspaces) - 30
    scrubber = int(min(free - 40, 240))
    return [space((free - scrubber) * 0.4), tabs, space((free - scrubber) * 0.6), _transport(session, scrubber)]


def _transport(session: Session, spare: int) -> list[Child]:
    playback = session.playback
    play = "Pause" if playback.playing else "Play"
    scrubber = element(
        dpg.add_slider_int,
        value=playback.tick,
        max_value=playback.last_tick,
        format="",
        no_input=True,
        width=spare,
        on=playback.seek,
        theme=theme.variant(FrameBg=theme.RAISED, FrameBgHovered=theme.HOVER, FrameBgActive=theme.HOVER),
        tip="Scrub to any moment",
        name="scrub",
    )
    return [
        button("|◀", playback.rewind, tip="Back to the start  (Shift+Left)", name="rewind"),
        button("‹", lambda: playback.step(-1), width=22, tip="One tick back  (Left)", name="step back"),
        toggle(
            play, playback.playing, playback.toggle, width=52, tip="Play or pause the simulation  (Space)", name="play"
        ),
        button("›", lambda: playback.step(1), width=22, tip="One tick on  (Right)", name="step"),
        combo(SPEEDS, playback.speed, playback.set_speed, width=68, tip="Speed", name="speed"),
        toggle("Loop", playback.loop, playback.toggle_loop, tip="Start again at the end"),
        scrubber,
        text(f"{int(session.playback.time // 60):02}:{session.playback.time % 60:05.2f}", name="clock"),
    ]
