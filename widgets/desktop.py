"""What the window needs from, and gives to, the desktop that it opens on."""

import ctypes
import string
import sys
from pathlib import Path

ICON = Path(__file__).with_name("icon.ico" if sys.platform == "win32" else "icon.png")
_USUAL_DPI = 96


def take_over_scaling() -> float:
    """Windows would stretch and blur the window on a dense display. This stops that, and gives the display's scale."""
    if sys.platform != "win32":
        return 1.0
    ctypes.windll.user32.SetProcessDPIAware()
    return ctypes.windll.user32.GetDpiForSystem() / _USUAL_DPI


def drives() -> list[str]:
    """Such as "C:". None is looked into, since one on a network may take long to answer."""
    present = ctypes.windll.kernel32.GetLogicalDrives() if sys.platform == "win32" else 0
    return [f"{letter}:" for place, letter in enumerate(string.ascii_uppercase) if present >> place & 1]
