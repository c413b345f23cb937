"""What the editor shows. A step sets it, and may wait for the learner to."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Annotated

from ....model.debugger.stages import Stage
from ....model.declare.errors import InputError, JsonPath, located, quoted, unknown
from ....model.declare.hints import PLAIN_NUMBER, Choice, Number, Numbers, Several, Text
from ....model.declare.spec import Spec
from ....model.declare.words import amount, counted
from ....model.neuro.controller import Controller
from ....model.project.expectations import spot_text
from ....model.project.node_paths import node_at, row_of
from ....model.project.project import Project
from ....model.world.units import XY, Box
from ...panels.view_rail import LAYOUTS
from ...panels.workspace import Workbench
from ..neuro.workspace import NeuroWorkspace
from .addresses import in_words, path_of

# A lesson file can name these workspaces and tabs, so they are part of its format.
TABS = {
    "queries": ("Nodes", "Tests", "Points", "Side", "Picks", "Run", "Compare", "Expect", "Sweep", "Problems"),
    "targets": ("Timeline", "Nodes", "Compare", "Expect", "Problems"),
    "neurocontroller": ("Network", "Examples", "Curves", "Map", "Timeline", "Expect", "Sizes", "Problems"),
    "behaviours": ("Picture", "Timeline", "Expect", "Problems"),
}
STAGES = ("generated", "projected", "filter", "score", "total", "pool", "spread", "pick")
_LATER = {"Side", "Picks", "pool", "spread"}  # These words came with version 2.
PIN_REACH = 1.5  # A pin within this many metres counts.

SPOT = Numbers("Spot", parts=("x", "y"), each=PLAIN_NUMBER)
INPUTS = Several("Inputs", each=PLAIN_NUMBER)


def one_of(label: str, *words: str) -> Choice:
    return Choice(label, words={word: word for word in words}, added=dict.fromkeys(_LATER.intersection(words), 2))


TAB = one_of("Tab", *(tab for tabs in TABS.values() for tab in tabs))


def controller_on_show(bench: Workbench) -> Controller:
    if (controller := bench.feature(NeuroWorkspace).controller) is None:
        raise InputError("the project has no controller")
    return controller


def verify_inputs(project: Project, inputs: tuple[float, ...]) -> None:
    if not any(len(one.inputs) == len(inputs) for one in project.controllers.values()):
        raise InputError(f"the project has no controller with {counted(len(inputs), 'input')}", ("inputs",))


class Showing(Spec):
    """What is left out is left alone."""

    workspace: Annotated[str | None, one_of("Workspace", *TABS)] = None
    tab: Annotated[str | None, TAB] = None
    query: Annotated[str | None, Text("Query")] = None
    agent: Annotated[str | None, Text("Agent")] = None
    selector: Annotated[str | None, Text("Selector", since=2)] = None
    controller: Annotated[str | None, Text("Controller", since=2)] = None
    select: Annotated[str | None, Text("Select")] = None
    stage: Annotated[str | None, one_of("Stage", *STAGES)] = None
    option: Annotated[int | None, Number("Option", whole=True, least=0, fixed=True, since=2)] = None
    test: Annotated[int | None, Number("Test", whole=True, least=0, fixed=True, since=2)] = None
    time: Annotated[float | None, Number("Time", unit="s", least=0, fixed=True)] = None
    pin: Annotated[XY | None, SPOT] = None
    inputs: Annotated[tuple[float, ...] | None, INPUTS] = None
    area: Annotated[Box | None, Numbers("Area", parts=("xmin", "ymin", "xmax", "ymax"), each=PLAIN_NUMBER)] = None
    cut: Annotated[float | None, Number("Cut", unit="m", fixed=True, since=2)] = None
    layout: Annotated[str | None, Choice("Layout", words={one: one for one in LAYOUTS}, since=2)] = None

    def check(self) -> None:
        if self.workspace and self.tab and self.tab not in TABS[self.workspace]:
            raise InputError(unknown(f"tab of {self.workspace}", self.tab, TABS[self.workspace]), ("tab",))
        if self.area and not (self.area[0] < self.area[2] and self.area[1] < self.area[3]):
            raise InputError("xmin and ymin must be less than xmax and ymax", ("area",))

    def over(self, usual: "Showing") -> "Showing":
        return usual.changed(**{key: value for key, value in self.fields().items() if value is not None})

    def describe(self) -> str:
        """What a student does to get here."""
        words = {
            "workspace": f"go to {str(self.workspace).title()}",
            "tab": f"open the {self.tab} tab",
            "agent": f"watch {self.agent}",
            "select": f"select {in_words(self.select or '')}",
            "stage": f"step to the {self.stage} stage",
            "time": f"play to {amount(self.time or 0, 's')}",
            "cut": f"show the floor under {amount(self.cut or 0, 'm')}",
            "pin": f"ask why at {spot_text(self.pin or (0, 0))}",
            "inputs": f"try the inputs {', '.join(map(amount, self.inputs or ()))}",
        }
        given = {key: value for key, value in self.fields().items() if value is not None}
        return " and ".join(words.get(key, f"show the {key} {value}") for key, value in given.items())

    @staticmethod
    def _named(project: Project) -> dict[str, Collection[str]]:
        return {"query": project.queries, "selector": project.selectors, "controller": project.controllers}

    def verify(self, project: Project) -> None:
        for key, known in self._named(project).items():
            if (name := getattr(self, key)) is not None and name not in known:
                raise InputError(unknown(key, name, known), (key,))
        with located("agent"):
            if self.agent is not None:
                project.entity_index(self.agent)
        with located("select"):
            self._selection(project)
        if self.time is not None and self.time > project.simulation.duration:
            raise InputError(f"the simulation ends at {project.simulation.duration:g} s", ("time",))
        if self.inputs is not None:
            verify_inputs(project, self.inputs)

    def _selection(self, project: Project) -> JsonPath:
        path = () if self.select is None else path_of(project, self.select)
        is_shape = path[:1] == ("level",) and len(path) == 3 and isinstance(path[2], int)
        if path and not (is_shape or node_at(path)):
            raise InputError(f"{quoted(self.select)} is not something that can be selected")
        return path if is_shape else node_at(path)

    def apply(self, bench: Workbench) -> None:
        session, project = bench.session, bench.session.project
        if self.workspace is not None:
            session.show_workspace(self.workspace)
        if self.query is not None:
            session.show_query(self.query)
        if self.agent is not None:
            session.shown.watch(self.agent)
        for section, name in (("selectors", self.selector), ("controllers", self.controller)):
            if name is not None and name != session.shown.name_in(section):
                session.shown.show(section, name)
                if session.selection.path[:1] == (section,):
                    session.select((section, name))
        if self.select is not None:
            session.select(self._selection(project))
        if self.tab is not None:
            session.view.show_tab(self.tab)
        if self.stage is not None:
            self._show_stage(bench)
        if self.time is not None:
            session.playback.pause_at(self.time)
        if self.pin is not None:
            session.heatmap.pin_at(self.pin)
        if self.inputs is not None:
            bench.feature(NeuroWorkspace).probe.set(self.inputs)
        if self.layout is not None:
            session.viewport.lay_out(self.layout)
        if self.cut is not None:
            session.viewport.cut_at(self.cut)
        if self.area is not None:
            session.viewport.frame(self.area)

    def _show_stage(self, bench: Workbench) -> None:
        """Unless it is given, a filter or a score is the first one, in the selected option or else the first."""
        session, kind = bench.session, self.stage
        query, row = session.project.queries.get(session.shown.query or ""), row_of(session.heatmap.node)
        options = query.options if query else ()
        given = self.option if self.option is not None and self.option < len(options) else None
        if kind not in ("filter", "score"):
            session.heatmap.show_stage(Stage(kind), given)  # pyright: ignore[reportArgumentType]
        elif options:
            option = given if given is not None else int(row[3]) if row else 0
            places = [place for place, one in enumerate(options[option].tests) if getattr(one, kind)]
            session.heatmap.show_stage(Stage(kind, self.test if self.test in places else [*places, -1][0]), option)

    def holds(self, bench: Workbench) -> bool:
        session, project, cut = bench.session, bench.session.project, bench.session.viewport.camera.cut
        pairs = [
            (self.workspace, session.view.workspace),
            (self.tab, session.view.tab or bench.workspace.tabs()[0].title),
            (self.query, session.shown.query),
            (self.selector, session.shown.selector),
            (self.controller, session.shown.controller),
            (self.option, session.heatmap.option),
            (self.test, session.heatmap.stage.test),
            (self.agent, session.shown.agent),
            (self._selection(project) or None, session.selection.path),
            (self.stage, session.heatmap.stage.kind),
            (self.layout, session.viewport.layout),
        ]
        return (
            all(wanted in (None, found) for wanted, found in pairs)
            and (self.cut is None or (cut is not None and cut.storey == replace(cut, top=self.cut).storey))
            and (self.time is None or session.playback.tick >= project.simulation.tick_at_or_before(self.time))
            and (
                self.pin is None
                or (session.heatmap.pin is not None and math.dist(self.pin[:2], session.heatmap.pin[:2]) <= PIN_REACH)
            )
            and (
                self.inputs is None
                or list(self.inputs) == bench.feature(NeuroWorkspace).probe.inputs(controller_on_show(bench))
            )
        )
