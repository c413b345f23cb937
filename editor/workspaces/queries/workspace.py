"""The Queries workspace: the stage on show, the nodes, and the debugger's views."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ....model.debugger.evaluation import Evaluation
from ....model.debugger.stages import RESULT, Stage, stage_title, stages_of
from ....model.declare.errors import JsonPath
from ....model.picture.colours import DIM
from ....model.picture.marks import shortened
from ....model.query.query import Query
from ....model.query.trace import Trace
from ....model.world.units import XY
from ....widgets.controls import button, combo, row, space, text, toggle
from ....widgets.form import Form
from ....widgets.view import Child, Element
from ...commands import building, editing
from ...commands.action import Action, actions_of
from ...forms.owner import name_row
from ...forms.variants import variant_rows
from ...panels.agent_bar import AS_GAME_WIDTH, as_game_toggle
from ...panels.nodes import NODES_TIP
from ...panels.tabs import Tab
from ...panels.workspace import Workbench, Workspace
from ..tuning.feature import Tuning
from . import commands
from .gallery import GalleryPanel
from .nodes import QueryNodes
from .picks import PicksPanel
from .points import PointsPanel
from .run_report import run_report
from .side import SidePanel, has_layers
from .why import why_height, why_panel

_NO_POINTS = "There are no points to show. Build a query under Nodes, or see Problems."


class QueriesWorkspace(Workspace):
    title = "Queries"
    tip = "Where to go: queries and their heatmaps"
    section = "queries"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.nodes = self._nodes = QueryNodes(self.session)
        self._gallery, self._points = GalleryPanel(self.session), PointsPanel(self.session, bench.canvas)
        self.picks, self.side_view = PicksPanel(self.session, self._gallery), SidePanel(self.session)
        bench.canvas.marks.append(self.side_view.canvas_marks)
        bench.outline.add_section(self.section, partial(building.from_templates, self.session, self.section))
        bench.inspector.add_form(Query, self._query_form, lambda _: "Query")

    @property
    def busy(self) -> bool:
        return self._gallery.worker.busy or self.picks.worker.busy

    def actions(self) -> list[Action]:
        session, step = self.session, partial(commands.step_stage, self.session)

        def has_points() -> bool:
            return session.results.trace is not None

        def add_node() -> None:
            if (nodes := self.bench.workspace.nodes) is not None:
                nodes.add_menu()

        mute, can_mute = partial(editing.toggle_mute, session), partial(editing.can_mute, session)
        return [
            Action("Query", "New query", partial(building.new_query, session)),
            *actions_of("Query/New from a template", building.from_templates(session, self.section)[1:]),
            Action("Query", "Add a node…", add_node, ("Shift+A",), lambda: self.bench.workspace.nodes),
            Action("Query", "Mute the node", mute, ("M",), can_mute),
            Action("Query", "Previous stage", partial(step, -1), (",",), has_points, starts_group=True),
            Action("Query", "Next stage", partial(step, 1), (".",), has_points),
            Action("Query", "Freeze the result", partial(commands.freeze, session), (), has_points, starts_group=True),
            Action("Query", "Try another seed", partial(commands.reseed, session)),
        ]

    def tabs(self) -> list[Tab]:
        tuning = self.bench.feature(Tuning)
        return [
            Tab("Nodes", f"Build the query\n{NODES_TIP}", self._nodes.element),
            Tab("Tests", "Every test as a small heatmap", partial(self._with_points, self._gallery.tests)),
            Tab("Points", "Every point as a table", partial(self._with_points, self._points.element)),
            *self._tabs_of_the_query(),
            Tab("Run", "Which option answered, why the others did not, and the time per stage", self._run),
            Tab(
                "Compare",
                "A frozen result beside the present one",
                partial(self._with_points, self._gallery.comparison),
            ),
            tuning.expect_tab(self.section),
            tuning.sweep_tab(),
        ]

    def _tabs_of_the_query(self) -> Iterator[Tab]:
        """These have something to show only for a box, or for a random pick."""
        query = self.session.project.queries.get(self.session.shown.query or "")
        if query is not None and has_layers(query):
            yield Tab("Side", "The box's layers from the side, and where each point lands", self.side_view.element)
        if query is not None and query.pick.random:
            yield Tab("Picks", "Where the random picks of many seeds land", self.picks.element)

    def _with_points(self, body: Callable[[Evaluation, Trace, XY], Child], size: XY) -> Child:
        evaluation = self.session.results.evaluation
        return body(evaluation, evaluation.trace, size) if evaluation and evaluation.trace else text(_NO_POINTS, DIM)

    def _run(self, size: XY) -> Child:
        evaluation = self.session.results.evaluation
        return run_report(self.session, evaluation, size) if evaluation else text(_NO_POINTS, DIM)

    def _query_form(self, form: Form, path: JsonPath, query: Query) -> Iterator[Child]:
        yield name_row(self.session, form, path, str(path[1]))
        yield form.fields(query, path, ["pick", "params"])
        yield form.remark(
            "Bind any number in a node to a parameter with its ƒ button. A game sets parameters for each run."
        )
        yield variant_rows(self.session, form, str(path[1]))

    def collect(self) -> bool:
        return self._gallery.collect() | self.picks.collect()

    def side(self, width: float) -> Iterable[Child]:
        return why_panel(self.session, width)

    def side_height(self) -> int:
        return why_height(self.session)

    def _shows_a_spare_option(self) -> bool:
        evaluation = self.session.results.evaluation
        answer = evaluation and evaluation.result and evaluation.result.answer
        return answer is not None and self.session.heatmap.option not in (None, answer.index)

    def _show_total(self) -> None:
        if self._shows_a_spare_option():
            self.session.show_option(None)
        self.session.heatmap.show_stage(RESULT)

    def _stage_titles(self) -> dict[Stage, str]:
        heatmap, trace = self.session.heatmap, self.session.results.trace
        extras = [heatmap.stage, *([Stage("change")] if heatmap.frozen else [])]
        if not trace:
            return dict.fromkeys([RESULT, *extras], "No points yet")
        titles = {stage: f"{number}. {stage_title(stage, trace)}" for number, stage in enumerate(stages_of(trace), 1)}
        return titles | {stage: stage_title(stage, trace) for stage in extras if stage not in titles}

    def bar(self, width: float) -> Element:
        session, heatmap, evaluation = self.session, self.session.heatmap, self.session.results.evaluation
        options: dict[int | None, str] = {None: "The option that answers"}
        for one in evaluation.result.attempts if evaluation and evaluation.result else ():
            options[one.index] = shortened(f"{one.index + 1}. {one.name}", 300)
        width -= AS_GAME_WIDTH + 6
        size, has_points = int(min((width - 290) / 2, 230)), bool(session.results.trace)
        step, freeze = partial(commands.step_stage, session), partial(commands.freeze, session)
        is_total = heatmap.stage == RESULT and not self._shows_a_spare_option()

        def chooser(name: str, words: Mapping[Any, str], value: object, show: Callable[[Any], object]) -> Element:
            return combo(words, value, show, width=size, name=name, tip=f"Which {name} the canvas shows")

        return row(
            chooser("option", options, heatmap.option, session.show_option),
            button("◀", partial(step, -1), enabled=has_points, tip="Previous stage  (,)"),
            chooser("stage", self._stage_titles(), heatmap.stage, heatmap.show_stage),
            button("▶", partial(step, 1), enabled=has_points, tip="Next stage  (.)"),
            toggle("Total", is_total, self._show_total, tip="Show the total and the pick, whatever is selected"),
            space(width - 2 * size - 275),
            as_game_toggle(session),
            button("Freeze", freeze, enabled=has_points, tip="Keep this result, to compare it with later ones"),
            button("Frame all", session.viewport.frame, tip="Show the whole level  (Home)"),
        )
