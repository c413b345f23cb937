"""The sheet of gestures and shortcuts."""

from collections.abc import Sequence
from functools import partial

from ...model.picture.colours import ACCENT, DIM
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import item, pane, row, text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.view import Child, Element
from ..commands import keys
from ..commands.action import Action
from ..state.session import Session

GESTURES = [
    ("Pan", "drag with the right or middle button"),
    ("Zoom", "wheel"),
    ("Orbit", "drag in the 3D view"),
    ("Select several", "drag a box on the floor; Shift+click adds or drops one"),
    ("Select what is underneath", "right-click it"),
    ("Move along one axis", "Shift while dragging"),
    ("Snap, or not, this once", "Ctrl while dragging"),
    ("Turn in steps of 15°", "Shift while turning"),
    ("Pin a point", "click it"),
    ("Remove a corner", "right-click it"),
    ("Add a node", "right-click among the nodes, or drop a wire there"),
    ("Move a test", "drag it to its place, or wire a pin to it"),
    ("Unwire a test", "Ctrl+click its wire, or drag it below the rows"),
    ("Scroll the nodes", "drag the background, wheel, or Shift+wheel"),
    ("Add a curve point", "double-click the curve; right-click removes one"),
]
WIDTH, HEIGHT, LEFT = 940, 420, 540


class HelpSheet(Dialog):
    def __init__(self, session: Session, actions: Sequence[Action]) -> None:
        self.session = session
        self._usual = {one.title: next(iter(one.usual_keys), "") for one in actions if one.can_be_bound}
        self._asking: str | None = None

    def _key_of(self, title: str) -> str:
        return self.session.preferences.settings.keys.get(title, self._usual[title])

    def _bind(self, title: str, shortcut: str) -> None:
        """Whatever had that shortcut loses it."""
        losers = {other: "" for other in self._usual if shortcut and self._key_of(other) == shortcut}
        bound = self.session.preferences.settings.keys | losers | {title: shortcut}
        self._store({one: key for one, key in bound.items() if key != self._usual.get(one)})

    def _store(self, changed: dict[str, str]) -> None:
        self.session.preferences.change(keys=changed)
        self._asking = None

    def key(self, key: int) -> None:
        shortcut = keys.shortcut_of(key)
        if self._asking is None:
            if shortcut in ("Esc", "Enter"):
                self.session.dialogs.close()
        elif shortcut == "Esc":
            self._asking = None
        elif shortcut:
            self._bind(self._asking, "" if shortcut == "Backspace" else shortcut)

    def _shortcut_row(self, title: str) -> Element:
        is_asking, ask = title == self._asking, partial(setattr, self, "_asking", title)
        command = item(title.rstrip("…"), is_asking, ask, name=f"keys/{title}", disable_popup_close=True)
        return row(command, text("press the keys" if is_asking else keys.shown(self._key_of(title)), DIM), xoffset=260)

    def element(self, window: XY) -> Element:
        def listing(title: str, rows: Child, width: int) -> Element:
            look = theme.variant(WindowPadding=(10, 8), FramePadding=(0, 0))
            return pane(text(title, ACCENT, font=theme.bold()), rows, width=width, height=HEIGHT, theme=look)

        gestures = [row(text(what), text(keys.shown(how), DIM), xoffset=180) for what, how in GESTURES]
        shortcuts = map(self._shortcut_row, sorted(self._usual, key=lambda title: not self._usual[title]))
        advice = "Backspace leaves it without a shortcut." if self._asking else "Click a command to give it other keys."
        answers = [
            ("Close", self.session.dialogs.close),
            ("Usual keys", partial(self._store, {}) if self.session.preferences.settings.keys else None),
        ]
        body = row(listing("Mouse", gestures, LEFT), listing("Keys", shortcuts, WIDTH - LEFT - theme.GAP))
        footer = row(text(advice, DIM), answer_row(answers, 300), xoffset=WIDTH - 300)
        return modal(self, "Mouse and keys", (WIDTH, HEIGHT + 70), window, body, footer)


def open_help(session: Session, actions: Sequence[Action]) -> None:
    session.dialogs.open(HelpSheet(session, actions))
