"""Dear PyGui's fonts. It has no fallback from one to another, so an item whose text needs the system's gets that."""

import functools
import locale
import sys
from contextlib import suppress
from pathlib import Path

import dearpygui.dearpygui as dpg

from ..model.picture.marks import TEXT
from ..model.picture.typefaces import system_file
from .screen import SCREEN

_SIZES: dict[int | str, int] = {}


@functools.cache
def loaded(file: Path, size: int) -> int | str:
    _make_openable(file)
    font = dpg.add_font(str(file), round(size * SCREEN.scale), parent=dpg.add_font_registry())
    _SIZES[font] = size
    return font


def _make_openable(file: Path) -> None:
    """Dear PyGui hands the path to the C library as UTF-8, which on Windows expects a code page unless it is told."""
    if sys.platform == "win32" and not str(file).isascii():
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, ".UTF-8")


def able_to_draw(text: str, font: int | str = 0, size: int = TEXT) -> int | str:
    """That font, or the system's at the same size. A font of 0 is the usual one."""
    file = None if text.isascii() else system_file(text)
    return font if file is None else loaded(file, _SIZES.get(font, size))
