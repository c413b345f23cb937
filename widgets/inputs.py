"""The mouse and keyboard, read once a frame and handed to the elements that want them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import dearpygui.dearpygui as dpg

from ..model.world.units import XY
from .screen import SCREEN
from .view import MOUNTED, WATCHED, Item, Mounted, mounted_with, touch

LEFT, RIGHT, MIDDLE = dpg.mvMouseButton_Left, dpg.mvMouseButton_Right, dpg.mvMouseButton_Middle
DRAG_PIXELS = 4
DOUBLE_CLICK_SECONDS = 0.4
TIP_DELAY_SECONDS = 0.5
_FIRST_OTHER_KEY = 632  # The keyboard's own keys come before this code.

PointerKind = Literal["hover", "press", "drag", "release", "wheel", "leave"]


@dataclass(frozen=True)
class Pointer:
    kind: PointerKind
    at: XY  # This is measured from the element's corner.
    screen: XY
    button: int = LEFT
    dragged: bool = False  # The pointer has moved since the press.
    double: bool = False
    wheel: float = 0
    shift: bool = False
    command: bool = False  # This is Ctrl, or Cmd on a Mac.


def shift_down() -> bool:
    return dpg.is_key_down(dpg.mvKey_ModShift)


def command_down() -> bool:
    return dpg.is_key_down(dpg.mvKey_ModCtrl) or dpg.is_key_down(dpg.mvKey_ModSuper)


def mouse_position() -> XY:
    return SCREEN.unscaled(dpg.get_mouse_pos(local=False))


def is_hovered(item: Item) -> bool:
    return bool(dpg.get_item_state(item).get("hovered"))


def is_active(item: Item) -> bool:
    return item in MOUNTED and bool(dpg.get_item_state(item).get("active"))


def _of_kind(add: object) -> list[Item]:
    return [one.item for one in WATCHED.values() if one.element.add is add]


class Inputs:
    """Every handler runs through `guarded`, on the main thread."""

    def __init__(self, guarded: Callable[[Callable[[], object]], None]) -> None:
        self._guarded = guarded
        self.position: XY = (-1, -1)
        self.held: set[int] = set()
        self.typing = False  # This stays true for a frame, since Enter and Escape end typing as they are seen.
        self.left_a_field = False
        self.pressed_keys: list[int] = []
        self.is_steady = True  # Nothing was clicked or typed; the pointer may have moved or dragged.
        self._combo_is_open = False  # Dear PyGui does not report this.
        self.last_input = time.monotonic()
        self.tip = ""
        self._was_typing = False
        self._typed: tuple[Item, Callable[[str], object], str] | None = None
        self._wheel = 0.0
        self._over: Mounted | None = None
        self._grab: tuple[int, XY] | None = None
        self._dragged = False
        self._last_press: tuple[float, XY] = (0.0, (0, 0))
        self._tip_is_due = False
        handlers = dpg.add_handler_registry()
        dpg.add_mouse_wheel_handler(callback=self._on_wheel, parent=handlers)
        dpg.add_key_press_handler(callback=self._on_key, parent=handlers)

    def _on_wheel(self, sender: Item, turn: float, user_data: Any) -> None:
        self._wheel += turn

    def _on_key(self, sender: Item, key: int, user_data: Any) -> None:
        self.pressed_keys.append(key)

    def poll(self) -> bool:
        """Run what the last frame's input asks for, and say whether there was any."""
        queued, held_before, self.pressed_keys = dpg.get_callback_queue() or (), self.held, []
        # Dear PyGui also reports a held mouse button as a key, over and over.
        jobs = [job for job in queued if job[0] != self._on_key or job[2] < _FIRST_OTHER_KEY]
        self._commit_if_left()
        for callback, sender, data, user_data in jobs:
            mounted = MOUNTED.get(sender)
            if mounted is not None and mounted.element.commit is not None:
                touch(mounted)
                self._typed = sender, mounted.element.commit, data
            elif callback is not None:
                self._combo_is_open &= mounted is None
                self._guarded(lambda job=callback, given=(sender, data, user_data): job(*given))
        self._commit_if_left()
        typing = any(map(is_active, _of_kind(dpg.add_input_text)))
        self.left_a_field = self._was_typing and not typing
        self.typing, self._was_typing = typing or self._was_typing, typing
        active = self._point() or bool(jobs)
        self.is_steady = self.held == held_before and not self.left_a_field and not (jobs and not self.held)
        if active:
            self.last_input, self.tip, self._tip_is_due = time.monotonic(), "", not jobs
        elif self._tip_is_due and time.monotonic() - self.last_input > TIP_DELAY_SECONDS:
            hovered = [one.element.tip for one in mounted_with("tip") if is_hovered(one.item)]
            self.tip, self._tip_is_due = hovered[-1] if hovered and not self.held else "", False
        return active

    def _commit_if_left(self) -> None:
        if self._typed is not None and not is_active(self._typed[0]):
            self.commit_typing()

    def commit_typing(self) -> None:
        if self._typed is not None:
            (_, commit, text), self._typed = self._typed, None
            self._guarded(lambda: commit(text))

    @property
    def list_is_open(self) -> bool:
        """A list is a drop-down, or a menu of the bar."""
        return self._combo_is_open or any(map(dpg.is_item_focused, _of_kind(dpg.add_menu)))

    def close_list(self, window: Item) -> None:
        dpg.focus_item(window)  # This closes whatever has popped up over it.
        self._combo_is_open = False

    def _point(self) -> bool:
        position = mouse_position()
        held = {button for button in (LEFT, RIGHT, MIDDLE) if dpg.is_mouse_button_down(button)}
        moved, pressed, released = position != self.position, held - self.held, self.held - held
        wheel, self._wheel, self.position, self.held = self._wheel, 0.0, position, held
        if pressed:
            self.commit_typing()  # A click may change what the field belongs to.
            self._combo_is_open = any(map(is_hovered, _of_kind(dpg.add_combo)))
        if self._grab is not None:
            button, start = self._grab
            self._dragged |= max(abs(position[0] - start[0]), abs(position[1] - start[1])) > DRAG_PIXELS
            if moved and self._dragged:
                self._send("drag", button)
            if button in released:
                self._grab = None
                self._send("release", button)
        else:
            over = next((one for one in WATCHED.values() if one.element.pointer and is_hovered(one.item)), None)
            entered = over is not self._over
            if entered:
                self._send("leave")
                self._over = over
            if moved or entered:
                self._send("hover")
            if pressed and over is not None:
                self._press(min(pressed))
        if wheel:
            self._send("wheel", wheel=wheel)
        return bool(moved or pressed or released or wheel)

    def _press(self, button: int) -> None:
        (then, there), now = self._last_press, time.monotonic()
        near = max(abs(self.position[0] - there[0]), abs(self.position[1] - there[1])) <= DRAG_PIXELS
        double = near and button == LEFT and now - then < DOUBLE_CLICK_SECONDS
        self._grab, self._dragged = (button, self.position), False
        self._last_press = (0.0 if double else now, self.position)
        self._send("press", button, double=double)

    def _send(self, kind: PointerKind, button: int = LEFT, double: bool = False, wheel: float = 0) -> None:
        over = self._over
        if over is None or over.item not in MOUNTED or (handler := over.element.pointer) is None:
            return
        left, top = SCREEN.corner_of(over.item)
        at = self.position[0] - left, self.position[1] - top
        event = Pointer(kind, at, self.position, button, self._dragged, double, wheel, shift_down(), command_down())
        self._guarded(lambda: handler(event))
