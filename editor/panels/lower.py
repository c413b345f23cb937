"""The pane under the canvas: the nodes, and the debugger's other views, as tabs."""

import threading

from ...model.picture.colours import DIM
from ...model.picture.marks import TEXT, text_width
from ...model.world.level import XY
from ...widgets import theme
from ...widgets.controls import button, column, row, space, text
from ...widgets.view import Child
from ..session import Session
from .canvas import CanvasPanel
from .gallery import GalleryPanel
from .nodes import NodesPanel
from .points import PointsPanel
from .reports import problem_list, run_report

TABS = {
    "Nodes": "Build the query\nRight-click to add a node. Drag a test, or wire its pins, to move it.",
    "Tests": "Every test as a small heatmap",
    "Points": "Every point as a table",
    "Run": "Which option answered, why the others did not, and the time per stage",
    "Compare": "A frozen result beside the present one",
    "Problems": "What is wrong or suspect",
}


class LowerPane:
    def __init__(self, session: Session, canvas: CanvasPanel, nodes: NodesPanel, wake: threading.Event) -> None:
        self.session, self.nodes = session, nodes
        self.gallery = GalleryPanel(session, wake)
        self._points = PointsPanel(session, canvas)

    def elements(self, size: XY) -> list[Child]:
        session = self.session
        body = column(self._body((size[0], size[1] - theme.ROW - 4)), key=session.tab)
        count = len(session.evaluation.problems) if session.evaluation else 0
        labels = {tab: f"{tab} ({count})" if tab == "Problems" and count else tab for tab in TABS}
        tabs = [
            button(
                label,
                lambda tab=tab: setattr(session, "tab", tab),
                name=f"tab/{tab}",
                tip=TABS[tab],
                theme=theme.chosen() if tab == session.tab else theme.quiet(),
            )
            for tab, label in labels.items()
        ]
        used = sum(text_width(label, TEXT) + 18 for label in labels.values())
        more = "drag or scroll to see more" if session.tab == "Nodes" and self.nodes.graph.overflows else ""
        gap = space(size[0] - used - 112 - text_width(more, TEXT))
        return [
            row(
                tabs,
                gap,
                text(more, DIM),
                button("+ Add node", self.nodes.add_menu, width=94, tip="Add a node  (Shift+A)"),
            ),
            body,
        ]

    def _body(self, size: XY) -> Child:
        session, evaluation, trace = self.session, self.session.evaluation, self.session.trace
        if session.tab == "Nodes":
            return self.nodes.element(size)
        if evaluation is not None and session.tab in ("Run", "Problems"):
            return (run_report if session.tab == "Run" else problem_list)(session, evaluation, size)
        if evaluation is None or trace is None:
            return text("There are no points to show. Build a query under Nodes, or see Problems.", DIM)
        if session.tab == "Points":
            return self._points.element(trace, size)
        return (self.gallery.tests if session.tab == "Tests" else self.gallery.comparison)(evaluation, trace, size)
