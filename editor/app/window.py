"""Where the panes go."""

import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...model.picture.colours import ACCENT, BAD, CLEAR, WARNING
from ...model.picture.marks import SMALL, Block, shortened
from ...model.world.units import XY, Box
from ...widgets import theme
from ...widgets.controls import note, pane, row, sketch, wrapped
from ...widgets.inputs import Pointer, mouse_position
from ...widgets.menus import Entry
from ...widgets.panes import Panes
from ...widgets.view import Child, Element, flattened
from ..commands.action import Action
from ..files.imports import import_again
from ..panels import play_bar, tool_strip, view_banner, view_rail
from ..panels.bars import menu_bar, status_bar
from ..panels.tabs import tab_pane
from ..panels.transport import top_controls
from ..panels.workspace import StatusButton, Strip, Workbench
from ..workspaces.homework.feature import Homework
from ..workspaces.lessons.guide import Guide
from ..workspaces.recordings.feature import Recordings
from .start import StartScreen

MENU, STATUS, BAR, SEAM = 26, 27, 33, 4
LEGEND, SCALE_BAR = 160, 92  # These take so many pixels at the ends of the canvas's foot.
PAD_X, SCROLLBAR, WIDEST_FORM = theme.PADDING, 8, 900
# Each side pane has a usual, a least and a greatest width, and they leave the middle a least width.
SIDES, NARROWEST_MIDDLE = {"left": (180, 162, 420), "right": (336, 320, 560)}, 560
# Each of these can fill the window, and has these words in the menu.
PANES = {
    "canvas": "The canvas",
    "tabs": "The tabs",
    "inspector": "The inspector",
    "side": "The pane under the inspector",
    "outline": "The outline",
}
_OF_THE_CANVAS = ("tools", "bar", "canvas", "rail", "view", "play")
_FIXED = {"no_scrollbar": True, "no_scroll_with_mouse": True}


class Window:
    def __init__(self, bench: Workbench) -> None:
        self.session, self.bench, self.guide, self.panes = bench.session, bench, bench.feature(Guide), Panes()
        self._sizes = dict(
            self.session.preferences.settings.panes
        )  # Widths are in pixels, and heights are shares of the window.
        self._boxes: dict[str, Box] = {}
        self._size: XY = (0, 0)
        self._strip: Strip | None = None

    @property
    def is_bare(self) -> bool:
        """Presentation mode hides the outline and the status bar, unless a lesson points into them."""
        return self.session.view.presenting and not self.guide.points_aside

    def arrange(self, size: XY) -> bool:
        """Say whether anything moved."""
        session, workspace, (width, height), self._size = self.session, self.bench.workspace, size, size
        bottom = height - (SEAM if self.is_bare else STATUS)
        beside = tool_strip.WIDTH + SEAM
        room = width - NARROWEST_MIDDLE - beside
        right_width = self._width("right", room - SIDES["left"][1])
        left = SEAM if self.is_bare else self._width("left", room - right_width) + beside + 2 * SEAM
        right = width - right_width - SEAM
        edge, tall, filling = right - SEAM, bottom - MENU, session.view.filling
        if filling:
            left, edge = (SEAM + beside if filling == "canvas" else SEAM), width - SEAM
        strip = self._strip = next(filter(None, (one.strip() for one in reversed(self.bench.features))), None)
        top = MENU + (strip.height(edge - left - 2 * PAD_X) + SEAM if strip else 0)
        wanted = 1 if workspace.spares_canvas else max(workspace.lower_share, workspace.least_lower / (bottom - top))
        usual = min(wanted, 0.7)
        lower = int(bottom - (bottom - top) * self._share("lower", usual))
        lower = bottom + SEAM if filling == "canvas" else lower
        why = int(bottom - tall * self._share("why", min(workspace.side_height() / tall, 0.5)))
        rail, tools = edge - view_rail.WIDTH, left - beside
        boxes = {
            "menus": (0, 0, width, MENU),
            "outline": (SEAM, MENU, tools - SEAM, bottom),
            "left": (tools - SEAM, MENU, tools, bottom),
            "tools": (tools, MENU, left - SEAM, bottom),
            "guide": (left, MENU, edge, top - SEAM),
            "bar": (left, top, edge, top + BAR),
            "canvas": (left, top + BAR, rail, lower - SEAM),
            "rail": (rail, top + BAR, edge, lower - SEAM),
            "view": (left, top + BAR, rail, top + BAR + view_banner.HEIGHT),
            "play": (left + LEGEND, lower - 47, rail - 8, lower - 12),
            "lower": (left, lower - SEAM, edge, lower),
            "tabs": (left, lower, edge, bottom),
            "right": (edge, MENU, right, bottom),
            "inspector": (right, MENU, right + right_width, why - SEAM),
            "why": (right, why - SEAM, right + right_width, why),
            "side": (right, why, right + right_width, bottom),
            "status": (SEAM, bottom, width, height),
        }
        hidden = set() if strip else {"guide"}
        hidden |= {"outline", "left", "tools", "status"} if self.is_bare else set()
        if self.is_bare and not session.selection.path and not strip:
            hidden, boxes["side"] = hidden | {"inspector", "why"}, (right, MENU, right + right_width, bottom)
        if filling == "canvas":
            hidden |= boxes.keys() - {"menus", "guide", "status", *_OF_THE_CANVAS}
        elif filling:
            hidden = (hidden | boxes.keys() - {"menus", "guide", "status"}) - {filling}
            boxes[filling] = (SEAM, top, edge, bottom)
            boxes["message"] = (edge - 560, top + 30, edge - 6, top + 60)
        before, self._boxes = self._boxes, {name: box for name, box in boxes.items() if name not in hidden}
        if "canvas" in self._boxes:
            session.viewport.resize(max(int(rail - left), 50), max(int(lower - SEAM - top - BAR), 50))
        return before != self._boxes

    def fill_from_pointer(self) -> None:
        """The pane under the pointer fills the window, or the one that does gives it back."""
        x, y = mouse_position()
        under = [name for name, box in self._boxes.items() if box[0] <= x < box[2] and box[1] <= y < box[3]]
        self.session.view.toggle_filling(self.session.view.filling or next(filter(PANES.__contains__, under), "canvas"))

    def _width(self, side: str, room: float) -> int:
        usual, least, most = SIDES[side]
        return int(max(min(self._sizes.get(side, usual), most, room), least))

    def _share(self, name: str, usual: float) -> float:
        key = f"{self.bench.workspace.title} {name}"
        return min(max(self._sizes[key], 0.16), 0.7) if key in self._sizes else usual

    def elements(self, actions: Sequence[Action], changed: bool, pointer: XY | None) -> list[Element]:
        """While the `pointer` only moves or drags, the panes away from it may fall a few frames behind."""
        session, workspace, boxes = self.session, self.bench.workspace, self._boxes
        width = {name: box[2] - box[0] for name, box in boxes.items()}
        form = min(width.get("side", width.get("inspector", 0)), WIDEST_FORM) - 2 * PAD_X - SCROLLBAR
        snug = {"theme": theme.variant(WindowPadding=(5, 5)), **_FIXED}
        height = {name: box[3] - box[1] for name, box in boxes.items()}
        tabs = (width.get("tabs", 0) - 10, height.get("tabs", 0) - 10)

        is_in_control = session.playback.teaching.demonstration is not None

        def filled(name: str, build: Callable[[], Child], /, **settings: Any) -> tuple[str, Callable[[], Element]]:
            return name, lambda: _at(boxes[name], _or_failure_note(build), **{"key": name} | settings)

        builders = dict(
            [
                ("menus", lambda: menu_bar(actions, top_controls(self.bench, self._size[0]))),
                filled("outline", lambda: self.bench.outline.elements(width["outline"] - 2 * PAD_X), name="outline"),
                filled(
                    "tools",
                    lambda: tool_strip.tool_strip(self.bench.canvas, height["tools"]),
                    theme=theme.variant(WindowPadding=tool_strip.PADDING),
                    name="tools",
                    **_FIXED,
                ),
                filled("bar", lambda: workspace.bar(width["bar"]), show=not is_in_control, **snug),
                filled("canvas", self.bench.canvas.element, theme=theme.flush(), **_FIXED),
                filled("rail", lambda: view_rail.view_rail(session, height["rail"]), **snug),
                filled(
                    "view",
                    lambda: view_banner.view_banner(session, width["view"] - 20),
                    theme=theme.variant(WindowPadding=(10, 5)),
                    show=session.shown.situation is not None,
                    **_FIXED,
                ),
                ("play", partial(self._play_bar, is_in_control)),
                filled(
                    "tabs", lambda: tab_pane(session, self.bench.tabs(), workspace.nodes, tabs), name="tabs", **snug
                ),
                ("message", self._message),
                filled("side", lambda: workspace.side(form), name="why"),
                filled(
                    "inspector",
                    lambda: self.bench.inspector.element(form),
                    key=session.selection.path,
                    name="inspector",
                ),
                filled(
                    "status",
                    lambda: self._status_bar(width["status"] - SEAM - 8),
                    theme=theme.variant(WindowPadding=(6, 2), ChildBg=CLEAR),
                    name="status bar",
                    **_FIXED,
                ),
                *((name, partial(self._splitter, name)) for name in ("lower", "why", "left", "right")),
                filled("guide", lambda: self._strip and self._strip.element(width["guide"] - 2 * PAD_X), **_FIXED),
            ]
        )
        urgent = [
            name
            for name, (left, top, right, bottom) in boxes.items()
            if pointer is None or name == "canvas" or (left <= pointer[0] < right and top <= pointer[1] < bottom)
        ]
        urgent += ["tabs"] * (session.playback.playing or workspace.is_animated)
        return self.panes.elements({name: build for name, build in builders.items() if name in boxes}, changed, urgent)

    def _status_bar(self, width: float) -> Element:
        buttons = [one for feature in self.bench.features for one in feature.status_buttons()]
        outdated, again = shortened(self.session.watch.outdated, 160), partial(import_again, self.session)
        buttons.insert(
            0, StatusButton("outdated", outdated and f"{outdated} has changed: import it again", WARNING, again)
        )
        view = self.session.view
        restore = "Restore the panes" * (view.filling not in ("", "tabs"))
        buttons.insert(0, StatusButton("restore panes", restore, ACCENT, partial(view.toggle_filling, "")))
        return status_bar(self.session, self.bench.canvas.hint, buttons, width)

    def _message(self) -> Element:
        """A message is usually on the canvas, which another pane may hide."""
        (left, top, right, _), message = self._boxes["message"], self.session.dialogs.message
        words, colour = (message.words, message.colour) if message else ("", BAD)
        box = left, top, right, top + 12 + SMALL * len(wrapped(words, right - left - 22))
        look = theme.variant(WindowPadding=(10, 3), ChildBg=theme.RAISED)
        return _at(box, note(words, right - left - 20, colour), theme=look, show=bool(words), key="message", **_FIXED)

    def _play_bar(self, is_on_top: bool) -> Element:
        """It lies along the canvas's foot. While the user is in control it replaces the bar above, to hide nobody."""
        left, top, right, foot = self._boxes["bar" if is_on_top else "play"]
        rows = play_bar.play_bar(self.session, right - left)
        width, height = play_bar.size_of(rows)
        if is_on_top:
            box = (left, top, right, top + height)
        else:
            left = max(right - SCALE_BAR - width, left)
            box = (left, foot - height, min(left + width, right), foot)
        look = theme.variant(WindowPadding=play_bar.PADDING)
        return _at(box, list(map(row, rows)), theme=look, show=bool(rows), key="play", **_FIXED)

    def _splitter(self, name: str) -> Element:
        session, box = self.session, self._boxes[name]

        def pointed(event: Pointer) -> None:
            x, y = event.screen
            if event.kind == "drag" and name in SIDES:
                self._sizes[name] = max(round(x - 1.5 * SEAM if name == "left" else self._size[0] - x - 1.5 * SEAM), 0)
            elif event.kind == "drag":
                top, bottom = self._boxes["bar"][1] if name == "lower" else MENU, self._boxes["tabs"][3]
                self._sizes[f"{self.bench.workspace.title} {name}"] = max(round((bottom - y) / (bottom - top), 3), 0)
            elif event.kind == "release" and event.dragged:
                session.preferences.change(panes=dict(self._sizes))

        width, height = box[2] - box[0], box[3] - box[1]
        across, down = (1, 18) if name in SIDES else (18, 1)
        grip = [Block((width / 2 - across, height / 2 - down), (width / 2 + across, height / 2 + down), theme.MUTED, 1)]
        bar = sketch(width, height, grip, pointer=pointed, tip="Drag to resize", name=f"splitter/{name}")
        return _at(box, bar, theme=theme.flush(), key=name, **_FIXED)

    def show_start_screen(self) -> None:
        exercises = self.bench.feature(Homework).entries()
        game = Entry("Watch a game live", self.bench.feature(Recordings).game.start, help="Starts the example game")
        self.session.dialogs.open(StartScreen(self.session, self.guide.entries(), exercises, game))

    def reset_layout(self) -> None:
        self._sizes.clear()
        self.session.preferences.change(panes={})


def _or_failure_note(build: Callable[[], Child]) -> Child:
    """A pane that fails says so, and the rest of the window still works."""
    try:
        return flattened([build()])
    except Exception as error:
        traceback.print_exc()
        return note(f"Something went wrong in this pane. {type(error).__name__}: {error}", 300, BAD, name="failed pane")


def _at(box: Box, *children: Child, **settings: object) -> Element:
    left, top, right, bottom = map(int, box)
    return pane(*children, pos=[left, top], width=right - left, height=bottom - top, **settings)
