"""What tuning adds to the canvas, the timeline, the inspector, the menus and the other workspaces."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from ....model.declare.words import counted, sentence
from ....model.picture.camera import Camera
from ....model.picture.colours import BAD, GOOD
from ....model.picture.expectations import expectation_marks, verdict_style
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import Mark
from ....model.project.expectations import Chooses, Expectation, IsIn, OnMoment, Settles
from ....widgets.menus import Entry
from ....widgets.timeline import Marker, MarkerRow, Place
from ....widgets.view import Child
from ...commands.action import Action
from ...panels.tabs import Tab
from ...panels.workspace import Feature, StatusButton, Workbench
from . import expectations, sweep_panel
from .checker import Checker
from .expect_panel import ExpectPanel
from .fit_dialog import start_fit
from .form import expectation_rows
from .tool import EXPECTATION_KINDS, ExpectTool

NEAR_SECONDS = 1.0  # A region shows while the playhead is this near to its time.


class Tuning(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        session = self.session
        self.checker, self.sweeps = Checker(session), sweep_panel.SweepPanel(session)
        self._list = ExpectPanel(session, self.checker, self._draw)
        bench.inspector.add_form(Expectation, partial(expectation_rows, session, self.checker))
        bench.canvas.tool_kinds.append(ExpectTool)
        bench.canvas.marks.append(self._marks)
        bench.canvas.point_entries.append(
            lambda point: Entry("It should have gone here", partial(expectations.should_go_to, session, point))
        )
        bench.canvas.point_entries.append(
            lambda point: Entry("It should beat the pick", partial(expectations.beats_the_pick, session, point))
        )
        bench.timeline.rows.append(self._flags)
        bench.timeline.menu_entries.append(partial(expectations.selector_entries, session))
        bench.timeline.menu_entries.append(partial(expectations.agent_entries, session, self._draw))

    @property
    def busy(self) -> bool:
        return self.checker.worker.busy or self.sweeps.worker.busy

    def collect(self) -> bool:
        return self.checker.collect() | self.sweeps.collect()

    def expect_tab(self, section: str, adders: Callable[[], Child] | None = None) -> Tab:
        """A section that cannot be fitted brings its own buttons that add expectations."""
        unmet = sum(not one.passed for one in self.checker.verdicts)
        tip = "Say what should happen, keep it checked, and let Fit find the numbers"
        return Tab(
            expectations.TAB, tip, partial(self._list.element, section, adders), badge=unmet and f"{unmet} unmet"
        )

    def sweep_tab(self) -> Tab:
        tip = "Run the query with an entity on every spot, or a number varied, and map the outcome"
        return Tab(sweep_panel.TAB, tip, self.sweeps.element)

    def actions(self) -> list[Action]:
        def fit(menu: str, title: str, section: str, starts_group: bool) -> Action:
            def name() -> str:
                return self.session.shown.name_in(section) or ""

            return Action(
                menu, title, lambda: start_fit(self.session, (section, name())), (), name, starts_group=starts_group
            )

        return [
            *(
                Action("Query", f"Expect: {title.lower()}", partial(self._draw, kind), starts_group=kind == "inside")
                for kind, (title, _) in EXPECTATION_KINDS.items()
            ),
            fit("Query", "Fit the weights…", "queries", starts_group=False),
            fit("Simulate", "Fit the stickiness…", "selectors", starts_group=True),
        ]

    def status_buttons(self) -> list[StatusButton]:
        session, verdicts = self.session, self.checker.verdicts
        failing = [one for one in verdicts if not one.passed]
        met = f"{len(verdicts) - len(failing)} of {counted(len(verdicts), 'expectation')} met" if verdicts else ""

        def show() -> None:
            session.show_workspace(expectations.workspace_of(session, (failing or verdicts)[0].expectation))
            session.view.show_tab(expectations.TAB)

        return [StatusButton("expectations", met, BAD if failing else GOOD, show)]

    def _draw(self, kind: str) -> None:
        self.bench.canvas.use("expect")
        cast(ExpectTool, self.bench.canvas.tool).ask_for(kind)

    def _marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        """The selected expectation is drawn. With their list in front, so are the others about this situation."""
        session = self.session
        for index, one in enumerate(session.project.expectations):
            is_chosen = session.selection.path == ("expectations", index)
            is_listed = session.view.tab == expectations.TAB and one.subject == ("queries", session.shown.query)
            if isinstance(one, IsIn) and one.agent == session.shown.agent and session.view.workspace != "queries":
                is_listed = (
                    session.view.tab == expectations.TAB or abs(one.time - session.playback.time) <= NEAR_SECONDS
                )
            is_listed &= session.shown.recording is None
            if is_chosen or (is_listed and expectations.is_on_show(session.shown.project, one)):
                yield from expectation_marks(one, self.checker.verdict_on(index), camera, placer, is_chosen)

    def _flags(self) -> MarkerRow:
        session = self.session
        subjects = [("selectors", session.shown.selector), ("entities", session.shown.agent)]
        timed = [
            (index, one, one.settles_by if isinstance(one, Settles) else one.time)
            for index, one in enumerate(session.project.expectations)
            if isinstance(one, Chooses | OnMoment | Settles)
            and one.subject in subjects
            and one.scenario == session.project.scenario
            and not session.shown.recording
        ]

        def marker(place: int) -> Marker:
            index, one, _ = timed[place]
            verdict = self.checker.verdict_on(index)
            sign, colour = verdict_style(verdict)

            def view() -> None:
                expectations.go_to(session, index, verdict)
                session.view.show_tab("Timeline")

            return Marker(colour, f"{sentence(one.describe())}\n{verdict.reason if verdict else ''}", view, sign)

        return MarkerRow("expectations", [time for _, _, time in timed], marker, Place.TOP)
