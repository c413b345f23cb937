"""The Queries workspace: the stage on show, the nodes, and the debugger's views."""

from collections.abc import Iterable

from ...model.debugger.stages import RESULT, Stage, stage_title, stages_of
from ...model.picture.colours import DIM
from ...model.picture.marks import shortened
from ...model.world.units import XY
from ...widgets.controls import button, combo, row, space, text, toggle
from ...widgets.view import Child, Element
from .. import commands
from ..panels.canvas import CanvasPanel
from ..panels.workspace import EXPECT_TIP, NODES_TIP, Workspace
from ..session import Session
from ..tuning import expectations, sweep_panel
from ..tuning.expect_panel import ExpectPanel
from .gallery import GalleryPanel
from .nodes import QueryNodes
from .points import PointsPanel
from .run_report import run_report
from .why import why_height, why_panel


class QueriesWorkspace(Workspace):
    title = "Queries"
    tip = "Where to go: queries and their heatmaps"

    def __init__(self, session: Session, canvas: CanvasPanel, expect: ExpectPanel) -> None:
        super().__init__(session)
        self.nodes = self._nodes = QueryNodes(session)
        self._gallery = GalleryPanel(session)
        self._expect, self.sweeps = expect, sweep_panel.SweepPanel(session)
        self._points = PointsPanel(session, canvas)

    @property
    def busy(self) -> bool:
        return self._gallery.worker.busy or self._expect.worker.busy or self.sweeps.worker.busy

    def tabs(self) -> dict[str, str]:
        return {
            "Nodes": f"Build the query\n{NODES_TIP}",
            "Tests": "Every test as a small heatmap",
            "Points": "Every point as a table",
            "Run": "Which option answered, why the others did not, and the time per stage",
            "Compare": "A frozen result beside the present one",
            expectations.TAB: EXPECT_TIP,
            sweep_panel.TAB: "Run the query with an entity on every spot, or a number varied, and map the outcome",
        }

    def collect(self) -> bool:
        return self._gallery.collect() | self._expect.collect() | self.sweeps.collect()

    def side(self, width: float) -> Iterable[Child]:
        return why_panel(self.session, width)

    def side_height(self) -> int:
        return why_height(self.session)

    def body(self, tab: str, size: XY) -> Child:
        session, evaluation, trace = self.session, self.session.evaluation, self.session.trace
        if tab == "Nodes":
            return self._nodes.element(size)
        if tab == expectations.TAB:
            return self._expect.element("queries", size)
        if tab == sweep_panel.TAB:
            return self.sweeps.element(size)
        if evaluation is not None and tab == "Run":
            return run_report(session, evaluation, size)
        if evaluation is None or trace is None:
            return text("There are no points to show. Build a query under Nodes, or see Problems.", DIM)
        if tab == "Points":
            return self._points.element(trace, size)
        return (self._gallery.tests if tab == "Tests" else self._gallery.comparison)(evaluation, trace, size)

    def _shows_a_spare_option(self) -> bool:
        evaluation = self.session.evaluation
        answer = evaluation and evaluation.result and evaluation.result.answer
        return answer is not None and self.session.option not in (None, answer.index)

    def _show_total(self) -> None:
        if self._shows_a_spare_option():
            self.session.show_option(None)
        self.session.stage = RESULT

    def bar(self, width: float) -> Element:
        session, trace = self.session, self.session.trace
        result = session.evaluation and session.evaluation.result
        options: dict[int | None, str] = {None: "The option that answers"}
        options |= {
            one.index: shortened(f"{one.index + 1}. {one.name}", 300) for one in (result.attempts if result else ())
        }
        stages = (
            {stage: stage_title(stage, trace) for stage in stages_of(trace)} if trace else {RESULT: "No points yet"}
        )
        numbered = (
            {stage: f"{number}. {title}" for number, (stage, title) in enumerate(stages.items(), 1)}
            if trace
            else stages
        )
        extras = [session.stage, *([Stage("change")] if session.frozen else [])]
        numbered |= {
            stage: stage_title(stage, trace) if trace else "No points yet" for stage in extras if stage not in stages
        }
        combo_width = int(min((width - 290) / 2, 230))
        return row(
            combo(
                options,
                session.option,
                session.show_option,
                width=combo_width,
                name="option",
                tip="Which option the canvas shows",
            ),
            button("◀", lambda: commands.step_stage(session, -1), enabled=bool(trace), tip="Previous stage  (,)"),
            combo(
                numbered,
                session.stage,
                lambda stage: setattr(session, "stage", stage),
                width=combo_width,
                name="stage",
                tip="Which stage the canvas shows",
            ),
            button("▶", lambda: commands.step_stage(session, 1), enabled=bool(trace), tip="Next stage  (.)"),
            toggle(
                "Total",
                session.stage == RESULT and not self._shows_a_spare_option(),
                self._show_total,
                tip="Show the total and the pick, whatever is selected",
            ),
            space(width - 2 * combo_width - 275),
            button(
                "Freeze",
                lambda: commands.freeze(session),
                enabled=bool(trace),
                tip="Keep this result, to compare it with later ones",
            ),
            button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)"),
        )
