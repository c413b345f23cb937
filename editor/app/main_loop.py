"""The window and its main loop: gesture, edit, evaluation, picture."""

import math
import time
import traceback
from collections.abc import Callable

import dearpygui.dearpygui as dpg

from ...model.declare.errors import InputError
from ...model.declare.words import sentence
from ...model.picture.colours import BAD
from ...model.picture.marks import Mark
from ...model.project.document import Document
from ...model.world.units import XY
from ...widgets import cards, desktop, theme
from ...widgets.dialogs import Dialog
from ...widgets.inputs import LEFT, Inputs
from ...widgets.screen import SCREEN
from ...widgets.view import View, element, named
from ..commands import keys
from ..files import projects
from ..files.autosave import Autosaver, offer_recovery, report_settings
from ..panels.workspace import Feature, Workbench, Workspace
from ..state.engine import Engine
from ..state.session import Session
from ..state.worker import WAKE
from ..workspaces.registry import FEATURES
from .actions import build_actions
from .window import Window

FRAME_SECONDS, COMPILING_FRAME_SECONDS = 1 / 60, 0.3
# Input is only seen by drawing a frame. After so many quiet seconds, frames are this far apart.
IDLE_PAUSES = ((10.0, 1 / 4), (1.0, 1 / 12))
# The layout needs this much room. The scale gives way before this does.
LEAST_SIZE, LEAST_SIZE_PRESENTING = (1090, 600), (1000, 600)
PRESENTING_SCALE, LEAST_SCALE = 1.5, 0.875
LEAST_WINDOW = (1000, 660)  # This fits a projector of 1024 by 768, with the window's frame.


class App:
    def __init__(self, document: Document, size: tuple[int, int] = (1366, 768), at: tuple[int, int] = (40, 40)) -> None:
        self._display_scale = desktop.take_over_scaling()
        dpg.create_context()
        dpg.configure_app(manual_callback_management=True)
        dpg.create_viewport(
            title="navscope",
            small_icon=str(desktop.ICON),
            large_icon=str(desktop.ICON),
            width=round(size[0] * self._display_scale),
            height=round(size[1] * self._display_scale),
            x_pos=at[0],
            y_pos=at[1],
            min_width=LEAST_WINDOW[0],
            min_height=LEAST_WINDOW[1],
            disable_close=True,
        )
        self.session = Session(
            document, {one.title.lower(): one.section for one in FEATURES if issubclass(one, Workspace)}
        )
        self.engine = Engine(self.session)
        self.inputs = Inputs(self.guarded)
        self.bench = Workbench(self.session, self.engine, FEATURES)
        self.window = Window(self.bench)
        self.actions, self._settings = build_actions(self.bench, self.window), self.session.preferences.settings
        root = self._root = dpg.add_window()
        self._main, self._floating, self._front = View(root), View(), View(dpg.add_viewport_drawlist(front=True))
        self._dialog: Dialog | None = None
        self._size: XY = size
        self._look: tuple[float, bool] | None = None
        self._title = ""
        self._subject: object = None
        self._hover_card: list[Mark] = []
        self._waiting: object = None
        self._stale = True
        self._last_change = self._last_frame = time.monotonic()
        self._update_look(size)
        dpg.set_primary_window(root, True)
        dpg.configure_item(root, no_scrollbar=True, no_scroll_with_mouse=True)
        dpg.set_exit_callback(lambda *_: projects.quit_editor(self.session))
        dpg.setup_dearpygui()
        dpg.show_viewport()

    def guarded(self, run: Callable[[], object]) -> None:
        """Whatever goes wrong in a handler, the editor says so and goes on."""
        self._stale = True
        try:
            run()
        except InputError as error:
            self.session.dialogs.say(sentence(error.message), BAD)
        except Exception as error:
            traceback.print_exc()
            cause = error.__cause__ if isinstance(error, SystemError) and error.__cause__ else error
            words = " ".join(f"{type(cause).__name__}: {cause}".split())[:300]
            self.session.dialogs.say(f"Something went wrong, but your project is as it was. {words}", BAD)

    @property
    def settled(self) -> bool:
        """Nothing is being worked out, and the window shows the present state."""
        is_busy = any(one.busy for one in self._background())
        return not (self._stale or is_busy or self.window.panes.behind)

    def _background(self) -> list[Engine | Feature | Dialog]:
        return [self.engine, *self.bench.features, *filter(None, [self.session.dialogs.current])]

    def frame(self) -> None:
        dpg.render_dearpygui_frame()
        self.respond()

    def respond(self) -> None:
        """This is all that a frame does besides drawing."""
        session, inputs = self.session, self.inputs
        inputs.poll()
        if inputs.pressed_keys and not inputs.list_is_open:
            keys.dispatch(self.actions, session, inputs, self.guarded)
        elif dpg.mvKey_Escape in inputs.pressed_keys:
            inputs.close_list(self._root)
        if LEFT not in inputs.held and (session.heatmap.peek or session.document.is_mid_edit):
            session.document.seal()
            session.heatmap.peek_at(None)
            self._stale = True
        if session.dialogs.message is not None and time.monotonic() > session.dialogs.message.until:
            session.dialogs.clear_message()
            self._stale = True
        elapsed, self._last_frame = time.monotonic() - self._last_frame, time.monotonic()
        if session.playback.playing:
            session.playback.advance(elapsed)
            self._stale = True
        look_changed = self._update_look((dpg.get_viewport_client_width(), dpg.get_viewport_client_height()))
        waiting = self.engine.starting, self.engine.is_slow, self.engine.is_slow and session.baker.is_baking
        stale = self._stale or look_changed or waiting != self._waiting or inputs.left_a_field
        self._waiting, said = waiting, session.dialogs.message
        self.guarded(lambda: self._refresh(stale, inputs.is_steady and not look_changed))
        self._stale = self._dialog is not session.dialogs.current or session.dialogs.message is not said

    def _update_look(self, pixels: XY) -> bool:
        """Follow the window's size, the scale and the theme, and say whether any has changed."""
        settings = self.session.preferences.settings
        wanted = self._display_scale * settings.scale * (PRESENTING_SCALE if self.session.view.presenting else 1)
        least = LEAST_SIZE_PRESENTING if self.window.is_bare else LEAST_SIZE
        room = math.floor(8 * min(pixels[0] / least[0], pixels[1] / least[1])) / 8
        look, before = (max(min(wanted, room), LEAST_SCALE), settings.light), (self._look, self._size)
        if look != self._look:
            SCREEN.scale, SCREEN.light = self._look = look
            for view in (self._main, self._floating, self._front):
                view.show()
            theme.install()
        self._size = SCREEN.unscaled(pixels)
        return before != (self._look, self._size)

    def _refresh(self, stale: bool, steady: bool) -> None:
        session, window, dialog = self.session, self.window, self.session.dialogs.current
        changed = stale | (sum(one.collect() for one in self._background()) > 0)
        if changed or window.panes.behind:
            self._last_change = time.monotonic()
            if self._settings is not session.preferences.settings:
                self.actions, self._settings = build_actions(self.bench, window), session.preferences.settings
            # Panes must not hold on to what is no longer there.
            subject, self._subject = (
                self._subject,
                (session.document, session.view.workspace, session.selection.path, dialog),
            )
            steady &= not window.arrange(self._size) and subject == self._subject
            self._main.show(window.elements(self.actions, changed, self.inputs.position if steady else None))
            self._show_dialog()
            self._show_title()
            if (name := session.view.take_field_to_focus()) and (field := named(name)) is not None:
                dpg.focus_item(field.item)
            self.engine.request()  # This is last, so that the workers have the interpreter while this thread draws.
            self._hover_card = self.bench.canvas.hover_card(self._size)
        tip = cards.tooltip(self.inputs.tip, self.inputs.position, self._size) if self.inputs.tip else []
        marks = [mark for one in self.bench.features for mark in one.marks()]
        self._front.show(element(dpg.add_draw_node, marks=[*marks, *(tip or self._hover_card)]))

    def _show_dialog(self) -> None:
        # Dear PyGui ignores a pop-up that opens in the frame in which another closes.
        wanted = self.session.dialogs.current
        self._dialog = wanted if self._dialog in (None, wanted) else None
        self._floating.show(self._dialog.element(self._size) if self._dialog else None)

    def _show_title(self) -> None:
        title = f"{self.session.document.name}{'*' if self.session.document.modified else ''} - navscope"
        if title != self._title:
            self._title = title
            dpg.set_viewport_title(title)

    def run(self, with_start_screen: bool = False) -> None:
        dpg.maximize_viewport()
        autosaver = Autosaver(self.session)
        if with_start_screen and self.session.preferences.settings.start_screen:
            self.window.show_start_screen()
        projects.report_libraries(self.session)
        offer_recovery(self.session, autosaver)
        report_settings(self.session)
        while dpg.is_dearpygui_running() and not self.session.quitting:
            started = time.monotonic()
            WAKE.clear()
            self.frame()
            quiet = started - max(self._last_change, self.inputs.last_input)
            if self.engine.starting is not None and started - self.inputs.last_input > 1:
                WAKE.wait(COMPILING_FRAME_SECONDS)  # Frames would take the processor from the compiler.
            elif pause := next((pause for after, pause in IDLE_PAUSES if quiet > after), 0):
                WAKE.wait(pause)
            else:
                time.sleep(max(started + FRAME_SECONDS - time.monotonic(), 0))
        autosaver.close()
        dpg.destroy_context()
