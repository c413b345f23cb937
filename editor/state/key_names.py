"""The keys that a shortcut can have, by the names that are shown and stored."""

import string

_PLAIN = [*string.ascii_uppercase, *string.digits, *(f"F{number}" for number in range(1, 13))]
_PLAIN += ["Delete", "Home", "End", "Insert", "Left", "Right", "Up", "Down"]
_RENAMED = {"Return": "Enter", "NumPadEnter": "Enter", "Escape": "Esc", "Back": "Backspace", "Spacebar": "Space"}
_RENAMED |= {"Comma": ",", "Period": ".", "Prior": "PageUp", "Next": "PageDown"}

KEY_NAMES = {name: name for name in _PLAIN} | _RENAMED  # The keys of this table are Dear PyGui's names.


def is_shortcut(text: str) -> bool:
    return text.removeprefix("Ctrl+").removeprefix("Shift+") in KEY_NAMES.values()
