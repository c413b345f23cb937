"""Where each query with a random pick sends the agent over many seeds, side by side in the situation on show."""

from collections.abc import Sequence
from dataclasses import replace

from ....model.debugger.evaluation import Evaluator, Request
from ....model.debugger.stages import SPREAD_SEEDS, Stage, times_picked
from ....model.declare.words import counted, figure
from ....model.picture.contact_sheet import Tile
from ....model.query.trace import Trace
from ....model.world.units import XY
from ....widgets.controls import note, row
from ....widgets.view import Child
from ...state.session import Session
from ...state.worker import Worker
from .gallery import GalleryPanel

MOST_TILES, NOTE_WIDTH = 3, 150
_NOTE = (
    f"Each query with a random pick, drawn with {SPREAD_SEEDS} seeds. The brighter a spot, the more often it came up."
    "\nClick one to see it on the canvas."
)


class PicksPanel:
    def __init__(self, session: Session, gallery: GalleryPanel) -> None:
        self.session, self._gallery = session, gallery
        self.worker = Worker("picks", self._tiles_for)
        self.tiles: Sequence[Tile] = ()

    def _tiles_for(self, request: Request) -> list[Tile]:
        random = [name for name, query in request.project.queries.items() if query.pick.random]
        nearest = sorted(random, key=lambda name: name != request.query)[:MOST_TILES]
        evaluate, tiles = Evaluator(self.session.baker), []
        for name in sorted(nearest, key=random.index):
            evaluation = evaluate(replace(request, query=name, option=None, node=(), pin=None))
            if evaluation.trace is not None:
                tiles.append(Tile(name, evaluation, Stage("spread"), _caption(evaluation.trace)))
        return tiles

    def collect(self) -> bool:
        tiles = self.worker.take()
        self.tiles = self.tiles if tiles is None else tiles
        return tiles is not None

    def _show(self, tile: Tile) -> None:
        self.session.select(("queries", tile.title))
        self.session.heatmap.show_stage(tile.stage)

    def element(self, size: XY) -> Child:
        if (evaluation := self.session.results.evaluation) is not None:
            self.worker.ask(evaluation, evaluation.request)
        tiles = (
            self._gallery.tiles(self.tiles, (size[0] - NOTE_WIDTH - 10, size[1]), self._show) if self.tiles else None
        )
        return row(tiles, note(_NOTE, NOTE_WIDTH))


def _caption(trace: Trace) -> str:
    totals = trace.ranked.totals[times_picked(trace) > 0]
    if not len(totals):
        return "finds nothing"
    return f"{counted(len(totals), 'spot')}, with totals from {figure(totals.min())} to {figure(totals.max())}"
