"""Choosing what a step points at. A clear sheet over the window takes the click, so that nothing is pressed."""

from collections.abc import Callable

import dearpygui.dearpygui as dpg

from ....model.picture.colours import WARNING
from ....model.world.units import XY
from ....widgets import cards, theme
from ....widgets.controls import sketch
from ....widgets.dialogs import Dialog
from ....widgets.inputs import LEFT, Pointer
from ....widgets.view import Element, element
from ...panels.workspace import Workbench
from .capturing import target_at
from .pointing import Target

ADVICE = "Click an entity, a spot, a node, a value, a tab or a button. Esc cancels."


class PointerDialog(Dialog):
    def __init__(self, bench: Workbench, done: Callable[[Target], object]) -> None:
        self._bench, self._done = bench, done
        self.target: Target | None = None

    def cancel(self) -> None:
        self._bench.session.dialogs.close()

    def _pointed(self, event: Pointer) -> None:
        self.target = target_at(self._bench, event.screen)
        if event.kind == "release" and event.button != LEFT:
            self.cancel()
        elif event.kind == "release" and self.target is not None:
            self.cancel()
            self._done(self.target)

    def element(self, window: XY) -> Element:
        words = f"Click to point at {self.target.describe()}." if self.target else ADVICE
        sheet = sketch(*window, cards.banner(words, WARNING, window[0], 32), pointer=self._pointed)
        bare = dict.fromkeys(("no_title_bar", "no_move", "no_resize", "no_background", "no_scrollbar"), True)
        size = {"width": int(window[0]), "height": int(window[1])}
        look = theme.variant(WindowPadding=(0, 0))
        return element(
            dpg.add_window, sheet, pos=(0, 0), no_scroll_with_mouse=True, theme=look, key=self, **bare | size
        )
