"""The start screen: the examples as pictures, recent files, lessons and exercises."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ...model.declare.words import sentence
from ...model.picture.colours import ACCENT, DIM, Colour
from ...model.picture.marks import SMALL, Mark, line, shortened
from ...model.picture.marks import text as drawn_text
from ...model.world.units import XY, Box
from ...projects import CAMPAIGN, FIRST_EXAMPLE, examples, picture_of, title_of
from ...widgets import theme
from ...widgets.controls import checkbox, item, pane, row, sketch, space, text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.inputs import Pointer
from ...widgets.menus import Entry
from ...widgets.screen import SCREEN
from ...widgets.texture import Texture
from ...widgets.view import Child, Element
from ..files import imports, projects
from ..state.session import Session

TILE, PITCH, COLUMNS, SIDE = (150, 80), (158, 122), 5, 236
AROUND, SCROLLBAR = (44, 132), 12

_TEXTURE = Texture()


class StartScreen(Dialog):
    lets_files_through = True

    def __init__(self, session: Session, lessons: Sequence[Entry], exercises: Sequence[Entry], game: Entry) -> None:
        self.session, self.lessons, self.exercises, self.game = session, lessons, exercises, game
        paths = sorted([*examples().values(), CAMPAIGN], key=lambda path: path.stem != FIRST_EXAMPLE)
        self.tiles = {path: _box(place) for place, path in enumerate(paths)}
        self._size = (PITCH[0] * COLUMNS - 6, PITCH[1] * -(-len(paths) // COLUMNS))
        self._captions = [mark for path, box in self.tiles.items() for mark in _caption(title_of(path), box)]
        self._over: Path | None = None
        self._painted_at = 0.0

    def _paint(self) -> None:
        def dense(x: float, y: float) -> tuple[int, int]:
            return round(x * SCREEN.scale), round(y * SCREEN.scale)

        sheet = Image.new("RGBA", dense(*self._size))
        for path, box in self.tiles.items():
            with Image.open(picture_of(path)) as picture:
                sheet.paste(
                    ImageOps.fit(picture.convert("RGBA"), dense(*TILE), Image.Resampling.LANCZOS), dense(*box[:2])
                )
        _TEXTURE.put(_TEXTURE.pixels_of(np.asarray(sheet)))
        self._painted_at = SCREEN.scale

    def _go(self, run: Callable[[], object]) -> None:
        self.session.dialogs.close()
        run()

    def _pointed(self, event: Pointer) -> None:
        x, y = event.at
        under = (path for path, box in self.tiles.items() if box[0] <= x <= box[2] and box[1] <= y <= box[3] + 36)
        self._over = None if event.kind == "leave" else next(under, None)
        if event.kind == "release" and self._over is not None:
            self._go(partial(projects.open_example, self.session, self._over))

    def cancel(self) -> None:
        self.session.dialogs.close()

    accept = cancel

    def _links(self, width: int) -> Iterator[Child]:
        session = self.session
        sections = {
            "Start": [
                Entry("An empty level", partial(projects.new_project, session)),
                Entry("Open a project…", partial(projects.open_project, session)),
                Entry("Import a level…", partial(imports.import_project, session), help="Tiled, LDtk, a mesh and more"),
                self.game,
            ],
            "Recent": [
                Entry(Path(name).name, partial(projects.open_recent, session, Path(name)), help=name)
                for name in session.preferences.settings.recent[:5]
            ],
            "Lessons": self.lessons,
            "Exercises": self.exercises,
        }
        for title, entries in sections.items():
            if entries:
                yield (
                    text(title, ACCENT, font=theme.bold()),
                    [self._link(one, width) for one in entries],
                    space(height=4),
                )

    def _link(self, entry: Entry, width: int) -> Element:
        words, tip = shortened(entry.title, width - 34), entry.help and f"{entry.title}\n{entry.help}"
        return item(
            words, False, partial(self._go, entry.run), tip=tip, name=f"start/{entry.title}", disable_popup_close=True
        )

    def element(self, window: XY) -> Element:
        session, (width, height) = self.session, self._size
        if self._painted_at != SCREEN.scale:
            self._paint()
        frames = [_frame(box, ACCENT if path == self._over else theme.BORDER) for path, box in self.tiles.items()]
        gallery = sketch(
            width, height, _TEXTURE.drawn(), self._captions, frames, pointer=self._pointed, name="start/examples"
        )
        tall = min(height, int(window[1]) - AROUND[1])  # In a low window the pictures scroll.
        wide = width + SCROLLBAR * (tall < height)
        side = min(SIDE, int(window[0]) - wide - AROUND[0])
        look = theme.variant(WindowPadding=(10, 8), FramePadding=(0, 0))
        ways = pane(self._links(side), width=side, height=tall, theme=look)
        gallery = pane(gallery, width=wide, height=tall, theme=theme.flush())
        again = checkbox(
            "Show this at every start",
            session.preferences.settings.start_screen,
            lambda on: session.preferences.change(start_screen=on),
        )
        whole = wide + side + theme.GAP
        footer = row(again, answer_row([("Close", session.dialogs.close)], 200), xoffset=whole - 200)
        return modal(
            self, "Where to go, whom to fight, what to do", (whole, tall + 70), window, row(ways, gallery), footer
        )


def _box(place: int) -> Box:
    left, top = 1 + place % COLUMNS * PITCH[0], 1 + place // COLUMNS * PITCH[1]
    return left, top, left + TILE[0], top + TILE[1]


def _caption(title: str, box: Box) -> list[Mark]:
    """An example is called "Place: what it shows"."""
    place, _, point = title.partition(": ")
    return [
        drawn_text((box[0], box[3] + 12), shortened(sentence(point or place), TILE[0] + 4, SMALL)),
        drawn_text((box[0], box[3] + 28), shortened(place if point else "", TILE[0], SMALL), DIM),
    ]


def _frame(box: Box, colour: Colour) -> Mark:
    left, top, right, bottom = box
    return line([(left, top), (right, top), (right, bottom), (left, bottom)], colour, 2, closed=True)
