"""Small heatmaps side by side: every test of an option, or a frozen result beside the present one."""

from collections.abc import Callable, Sequence

from ....model.debugger.comparison import compare
from ....model.debugger.evaluation import Evaluation
from ....model.debugger.stages import RESULT, Stage
from ....model.declare.words import amount, counted, figure
from ....model.picture.camera import Camera
from ....model.picture.colours import ACCENT, DIM
from ....model.picture.contact_sheet import ContactSheet, Tile, contact_sheet
from ....model.picture.marks import line
from ....model.query.trace import Trace
from ....model.world.units import XY
from ....widgets.controls import button, column, note, row, sketch, space, text
from ....widgets.inputs import Pointer
from ....widgets.screen import SCREEN
from ....widgets.texture import Pixels, Texture
from ....widgets.view import Element
from ...state.session import Session
from ...state.worker import Worker
from . import commands

FACTS_WIDTH = 210


class GalleryPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.worker = Worker("gallery", self._paint)
        self._texture = Texture()
        self._sheet: ContactSheet | None = None

    def _paint(self, job: tuple[Sequence[Tile], Trace | None, Camera]) -> tuple[ContactSheet, Pixels]:
        sheet = contact_sheet(*job)
        return sheet, self._texture.pixels_of(sheet.image)

    def collect(self) -> bool:
        if (painted := self.worker.take()) is not None:
            self._sheet = painted[0]
            self._texture.put(painted[1])
        return painted is not None

    def tiles(self, tiles: Sequence[Tile], size: XY, choose: Callable[[Tile], object]) -> Element:
        whole = SCREEN.camera(*size)
        frozen = self.session.heatmap.frozen
        self.worker.ask((tuple(tiles), whole), (tiles, frozen and frozen.trace, whole))
        boxes = list(zip(self._sheet.tiles, self._sheet.boxes, strict=True)) if self._sheet else []

        def pointed(event: Pointer) -> None:
            for tile, (left, top, right, bottom) in boxes if event.kind == "press" else ():
                if left <= event.at[0] <= right and top <= event.at[1] <= bottom:
                    choose(tile)

        chosen = [
            line([(left + 1, top + 1), (right, top + 1), (right, bottom), (left + 1, bottom)], ACCENT, 2, closed=True)
            for tile, (left, top, right, bottom) in boxes
            if tile.stage == self.session.heatmap.stage and tile.title != "Frozen"
            if tile.evaluation.request.query == self.session.shown.query
        ]
        return sketch(
            *size, self._texture.drawn(), self._sheet and self._sheet.marks, chosen, pointer=pointed, name="gallery"
        )

    def tests(self, evaluation: Evaluation, trace: Trace, size: XY) -> Element:
        session, shown = self.session, evaluation.shown

        def choose(tile: Tile) -> None:
            if tile.stage.kind == "test" and shown is not None:
                session.select(("queries", str(session.shown.query), "options", shown.index, "tests", tile.stage.test))
            session.heatmap.show_stage(tile.stage)

        tiles = [Tile(one.test.id, evaluation, Stage("test", one.index)) for one in trace.ranked.tests]
        return self.tiles([*tiles, Tile("Total", evaluation, RESULT)], size, choose)

    def comparison(self, evaluation: Evaluation, trace: Trace, size: XY) -> Element:
        session, frozen = self.session, self.session.heatmap.frozen
        if frozen is None or frozen.trace is None:
            return column(
                text("Freeze the result, change anything, and see here what the change did.", DIM),
                button("Freeze this result", lambda: commands.freeze(session)),
            )
        tiles = [
            Tile("Frozen", frozen, RESULT),
            Tile("Now", evaluation, RESULT),
            Tile("Change", evaluation, Stage("change")),
        ]
        notes = [
            note(words, FACTS_WIDTH - 8, name=f"compare/{k}") for k, words in enumerate(_facts(frozen.trace, trace))
        ]
        again = button("Freeze again", lambda: commands.freeze(session))
        facts = column(notes, space(height=2), row(again, button("Forget it", lambda: session.heatmap.freeze(None))))
        room = (size[0] - FACTS_WIDTH - 10, size[1])
        return row(self.tiles(tiles, room, lambda tile: session.heatmap.show_stage(tile.stage)), facts)


def _facts(frozen: Trace, now: Trace) -> list[str]:
    comparison = compare(frozen, now, 3)
    before, after = (len(trace.ranked.ranking) for trace in (frozen, now))
    facts = [
        f"{counted(after, 'survivor')}, from {before:,}: {comparison.gained:,} spots gained, {comparison.lost:,} lost."
    ]
    if len(frozen.picked) and len(now.picked):
        moved = float(((frozen.points.xy[frozen.picked[0]] - now.points.xy[now.picked[0]]) ** 2).sum() ** 0.5)
        old, new = (figure(float(trace.ranked.totals[trace.picked[0]])) for trace in (frozen, now))
        facts += [
            f"The pick moved {amount(moved, 'm', 3)}." if moved else "The pick is the same.",
            f"Its total is {new}, from {old}.",
        ]
    elif len(frozen.picked) != len(now.picked):
        facts.append("There is a pick now." if len(now.picked) else "There is no pick any more.")
    return [*facts, "In Change, orange is better and blue worse. Click it to see it on the canvas."]
