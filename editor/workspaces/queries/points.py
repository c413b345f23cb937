"""Every point as a sortable table, linked both ways with the canvas."""

from functools import partial

import dearpygui.dearpygui as dpg
import numpy as np

from ....model.debugger.evaluation import Evaluation
from ....model.debugger.table import PointTable
from ....model.picture.colours import BAD, DIM, INK
from ....model.picture.marks import SMALL, shortened, text_width
from ....model.query.trace import SURVIVED, Trace
from ....model.world.units import XY, Position
from ....widgets import theme
from ....widgets.controls import button, column, item, row, space, table, text
from ....widgets.inputs import Pointer
from ....widgets.view import Element, element
from ...files import tables
from ...panels.canvas import CanvasPanel
from ...state.session import Session
from ...tools.hits import pin_point

ROW_HEIGHT = SMALL + 2


class PointsPanel:
    """Only the rows in view exist, so any number of points costs the same."""

    def __init__(self, session: Session, canvas: CanvasPanel) -> None:
        self.session, self.canvas = session, canvas
        self._column, self._descending, self._first = 0, False, 0
        self._followed: Position | None = None

    def _sort_by(self, column: int) -> None:
        self._descending, self._column, self._first = column == self._column and not self._descending, column, 0

    def _scroll(self, rows: int) -> None:
        self._first += rows

    def element(self, evaluation: Evaluation, trace: Trace, size: XY) -> Element:
        session, points = self.session, PointTable(trace)
        self._column = min(self._column, len(points.columns) - 1)
        order, count = points.sorted_by(self._column, self._descending), max(int((size[1] - 56) // ROW_HEIGHT), 1)
        pinned = evaluation.pinned.point if evaluation.pinned else None
        if pinned is not None and evaluation.request.pin != self._followed:
            self._followed, place = evaluation.request.pin, int(np.argmax(order == pinned))
            if not self._first <= place < self._first + count:
                self._first = place - count // 2
        self._first = max(min(self._first, len(order) - count), 0)
        shown = order[self._first : self._first + count]

        def pointed(event: Pointer) -> None:
            self._scroll(-3 * round(event.wheel))
            place = int(event.at[1] // ROW_HEIGHT) - 1
            self.canvas.highlight(int(shown[place]) if 0 <= place < len(shown) and event.kind != "leave" else None)

        arrow = " ▼" if self._descending else " ▲"
        titles, headings, rows = [one.title for one in points.columns], [], []
        for place, title in enumerate(titles):
            words, sort = shortened(title, 140, SMALL) + arrow * (place == self._column), partial(self._sort_by, place)
            look = {"font": theme.bold(SMALL), "tip": f"Sort by {title}"}
            headings.append(item(words, False, sort, name=f"points/by/{title}", **look))
        for place, (point, cells) in enumerate(zip(shown.tolist(), points.text_rows(shown), strict=True)):
            pin, colour = partial(pin_point, session, point), INK if trace.ranked.fates[point] == SURVIVED else DIM
            rank = item(cells[0] or "–", point == pinned, pin, span_columns=True, name=f"points/{place}")
            values = [text(shortened(cell, 140, SMALL), BAD if k == 5 else colour) for k, cell in enumerate(cells) if k]
            rows.append(element(dpg.add_table_row, rank, values))
        grid = table(
            [max(min(text_width(title), 140) + 16, 38) for title in titles],
            titles,
            element(dpg.add_table_row, headings),
            rows,
            header_row=False,
            row_background=True,
            height=int(size[1] - theme.ROW - 6),
            font=theme.small(),
            theme=theme.variant(FramePadding=(0, 0), ItemSpacing=(6, 2)),
        )
        footer = row(
            button("▲", lambda: self._scroll(-count), enabled=self._first > 0, name="points/up"),
            button("▼", lambda: self._scroll(count), enabled=self._first + count < len(order), name="points/down"),
            button("Save as CSV…", lambda: tables.export_points(session, self._column, self._descending)),
            space(4),
            text(f"{min(self._first + 1, len(order)):,} to {self._first + len(shown):,} of {len(order):,}", DIM),
        )
        return column(column(grid, pointer=pointed, name="points"), footer)
