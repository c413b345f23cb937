"""Shortcuts, written as they are shown: "Ctrl+Shift+S"."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

import dearpygui.dearpygui as dpg

from ...widgets.inputs import Inputs, command_down, shift_down
from ..state.key_names import KEY_NAMES
from ..state.session import Session
from .action import Action

# mvKey_Prior and mvKey_Next hold codes that are never reported. Dear ImGui lists these two keys just before Home.
_CODES = {"Prior": dpg.mvKey_Home - 2, "Next": dpg.mvKey_Home - 1}
_NAMES = {_CODES.get(key) or getattr(dpg, f"mvKey_{key}"): name for key, name in KEY_NAMES.items()}


def shown(shortcut: str) -> str:
    return shortcut.replace("Ctrl", "Cmd") if sys.platform == "darwin" else shortcut


def shortcut_of(key: int) -> str:
    """A shortcut includes the modifiers that are held, and is empty for a key that cannot be one."""
    types_a_letter = command_down() and dpg.is_key_down(dpg.mvKey_ModAlt)  # Windows reports AltGr like this.
    if key not in _NAMES or types_a_letter:
        return ""
    return "Ctrl+" * command_down() + "Shift+" * shift_down() + _NAMES[key]


def dispatch(
    actions: Sequence[Action], session: Session, inputs: Inputs, guarded: Callable[[Callable[[], object]], None]
) -> None:
    for key in inputs.pressed_keys:
        dialog, shortcut = session.dialogs.current, shortcut_of(key)
        if dialog is not None and (dialog.hears_typing or not inputs.typing):
            guarded(partial(dialog.key, key))
        if dialog is not None and not dialog.lets_files_through:
            continue
        for action in (one for one in actions if shortcut in one.keys):
            # A text field has its own undo and delete; only File commands reach past it.
            reaches = action.menu == "File" or not (inputs.typing or dialog)
            if reaches and (not inputs.held or shortcut == "Esc") and action.enabled():
                inputs.commit_typing()
                guarded(action.run)
                break
