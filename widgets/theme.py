"""The editor's theme, its fonts and a few variants. Each is made on first use."""

import functools
import sys
from typing import cast

import dearpygui.dearpygui as dpg

from ..model.picture.colours import ACCENT, CLEAR, DIM, INK, VOID, Colour, faded, rgb
from ..model.picture.marks import SMALL, TEXT, fit_letters_to_pixels
from ..model.picture.typefaces import own_file
from . import fonts
from .screen import SCREEN
from .view import Item

WINDOW, PANEL, RAISED, FIELD = rgb(0x0C0E12), rgb(0x1B1F27), rgb(0x2C3340), rgb(0x11141A)
HOVER, CHOSEN, BORDER, MUTED = rgb(0x384254), rgb(0x27517F), rgb(0x343C4B), rgb(0x707A8C)

PADDING, GAP, ROW, NODE_INSET = 10, 6, TEXT + 6, 6

_COLOURS: dict[Colour, tuple[str, ...]] = {
    WINDOW: ("WindowBg", "MenuBarBg"),
    PANEL: ("ChildBg",),
    rgb(0x222732): ("PopupBg", "TableRowBgAlt"),
    FIELD: ("FrameBg",),
    rgb(0x161A22): ("FrameBgHovered", "FrameBgActive"),
    RAISED: ("Button", "TableHeaderBg", "TitleBg", "TitleBgActive", "Separator", "TableBorderLight"),
    HOVER: ("ButtonHovered", "HeaderHovered", "ScrollbarGrab"),
    CHOSEN: ("ButtonActive", "Header", "HeaderActive", "PlotHistogram", "TextSelectedBg"),
    BORDER: ("Border", "TableBorderStrong"),
    MUTED: ("TextDisabled", "ScrollbarGrabHovered", "ScrollbarGrabActive"),
    INK: ("Text", "InputTextCursor", "SliderGrabActive"),
    ACCENT: ("CheckMark", "SliderGrab", "Node_LinkHovered", "Node_PinHovered"),
    CLEAR: ("ScrollbarBg", "BorderShadow", "TableRowBg", "NavCursor", "Node_BoxSelector", "Node_BoxSelectorOutline"),
    rgb(0, 150): ("ModalWindowDimBg",),
    VOID: ("Node_GridBackground",),
    rgb(0x171A21): ("Node_GridLine",),
    rgb(0x252B37): ("Node_NodeBackground", "Node_NodeBackgroundHovered", "Node_NodeBackgroundSelected"),
    DIM: ("Node_Link", "Node_LinkSelected", "Node_Pin"),
}
_STYLES: dict[str, tuple[float, ...]] = {
    "WindowPadding": (PADDING, 8),
    "FramePadding": (6, 3),
    "ItemSpacing": (GAP, 4),
    "CellPadding": (6, 1),
    "FrameRounding": (4,),
    "GrabRounding": (3,),
    "GrabMinSize": (9,),
    "ChildRounding": (5,),
    "WindowRounding": (6,),
    "PopupRounding": (6,),
    "ScrollbarSize": (10,),
    "ChildBorderSize": (0,),
    "WindowBorderSize": (0,),
    "Node_NodePadding": (NODE_INSET, 3),
    "Node_NodeCornerRounding": (5,),
    "Node_LinkThickness": (2,),
    "Node_PinHoverRadius": (8,),
    "Node_PinCircleRadius": (4,),
    "Node_GridSpacing": (24,),
    "ItemInnerSpacing": (4, 4),
}


def font(size: int, weight: str) -> Item:
    return fonts.loaded(own_file(weight), size)


def small() -> Item:
    return font(SMALL, "Regular")


def bold(size: int = TEXT) -> Item:
    return font(size, "Semibold")


def _add(component: Item, settings: dict[str, tuple[float, ...]]) -> None:
    """Names are Dear PyGui's, without their prefix. Four numbers are a colour."""
    for name, value in settings.items():
        short, is_node = name.removeprefix("Node_"), name.startswith("Node_")
        category = dpg.mvThemeCat_Nodes if is_node else dpg.mvThemeCat_Core
        if len(value) == 4:
            target = getattr(dpg, f"mv{'Node' if is_node else 'Theme'}Col_{short}")
            dpg.add_theme_color(target, SCREEN.colour(cast(Colour, value)), category=category, parent=component)
        else:
            target = getattr(dpg, f"mv{'Node' if is_node else ''}StyleVar_{short}")
            dpg.add_theme_style(target, *(size * SCREEN.scale for size in value), category=category, parent=component)


@functools.cache
def variant(**settings: tuple[float, ...]) -> Item:
    theme = dpg.add_theme()
    _add(dpg.add_theme_component(dpg.mvAll, parent=theme), settings)
    resting = faded(RAISED, 110) if settings.get("Button") != CLEAR else CLEAR
    disabled = {"Text": MUTED, "Button": resting, "ButtonHovered": resting, "ButtonActive": resting}
    for kind in (dpg.mvButton, dpg.mvMenuItem):
        _add(dpg.add_theme_component(kind, enabled_state=False, parent=theme), settings | disabled)
    return theme


def install() -> None:
    """This follows the screen's scale and theme. Items that were made before must be made again."""
    for made in (fonts.loaded, variant):
        made.cache_clear()
    if sys.platform == "win32":  # There Dear PyGui hints its letters, which makes a line up to 7% wider.
        fit_letters_to_pixels(SCREEN.scale)
    for size, weight in ((SMALL, "Regular"), (SMALL, "Semibold"), (TEXT, "Semibold"), (20, "Semibold")):
        font(size, weight)  # A font that is added mid-session shows late.
    dpg.bind_font(font(TEXT, "Regular"))
    dpg.bind_theme(variant(**{name: colour for colour, names in _COLOURS.items() for name in names}, **_STYLES))


def chosen() -> Item:
    return variant(Button=CHOSEN, ButtonHovered=rgb(0x30639B))


def quiet(colour: Colour = DIM) -> Item:
    return variant(Button=CLEAR, Text=colour)


def tinted(colour: Colour) -> Item:
    return variant(Text=colour)


def flush(background: Colour = CLEAR) -> Item:
    return variant(WindowPadding=(0, 0), ChildBg=background)
