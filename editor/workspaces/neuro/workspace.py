"""The Neurocontroller workspace: a controller, the inputs that it is tried on, and teaching it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ....model.declare.hints import Number
from ....model.declare.words import figure
from ....model.neuro.controller import Consideration, Controller, NetworkController, UtilityController
from ....model.neuro.reference import reference_network, reference_utility
from ....model.picture.colours import DIM, GOOD, INK, shade
from ....model.picture.marks import SMALL, shortened
from ....model.project import edits
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, flow, note, row, small_button, space, text
from ....widgets.menus import Entry
from ....widgets.rows import Rows
from ....widgets.view import Child
from ...commands.action import Action, actions_of
from ...panels.tabs import Tab, TabButton, fill_button
from ...panels.workspace import Workbench, Workspace
from ...state.session import Session
from .data_sets import DataSetDialog
from .examples import ExamplesPanel
from .expecting import Expecting
from .film import save_training
from .forms import ControllerForms
from .importing import network_from_table
from .map_panel import MapPanel
from .network_panel import NetworkPanel
from .planes import Planes
from .probe import Probe
from .sizes import SizesPanel
from .training import Training
from .utility_table import utility_table


class NeuroWorkspace(Workspace):
    title = "Neurocontroller"
    tip = "What to do: a network that learns from examples"
    section = "controllers"
    lower_share, least_lower = 0.55, 370

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        session, forms = self.session, ControllerForms(self.session)
        self.forms, self.training = forms, Training(session)
        self.probe = Probe(session, self.training)
        planes = Planes(self.probe)
        self.network = NetworkPanel(self.training, self.probe, planes)
        self.map = MapPanel(session, self.probe, planes)
        self.sizes = SizesPanel()
        self._examples = ExamplesPanel(session, self.probe)
        self._expecting = Expecting(bench, self.probe)
        bench.outline.add_section(self.section, partial(_new_controllers, session))
        bench.inspector.add_form(Controller, forms.rows)
        bench.inspector.add_form(Consideration, forms.consideration, lambda one: f"{one.action} by {one.input}")

    @property
    def controller(self) -> Controller | None:
        return self.session.project.controllers.get(self.session.shown.controller or "")

    @property
    def spares_canvas(self) -> bool:
        return self.controller is not None and not (self.session.project.entities or self.session.shown.recording)

    @property
    def busy(self) -> bool:
        return self.sizes.running or (self.training.running and self.training.pace != "slow")

    @property
    def is_animated(self) -> bool:
        return self.training.running or self.training.backprop is not None

    def actions(self) -> list[Action]:
        film = partial(save_training, self.session, self.training)
        return [
            Action("File/Save an animated GIF", "Of the training run…", film),
            *actions_of("Simulate", _new_controllers(self.session)),
        ]

    def tabs(self) -> list[Tab]:
        controller, network, timeline = self.controller, self.training.controller, self.bench.timeline

        def tab(title: str, tip: str, body: Callable[[Any, XY], Child], buttons: Sequence[TabButton] = ()) -> Tab:
            return Tab(title, tip, partial(body, controller) if controller else self._advice, buttons)

        fill = [fill_button(self.session)]
        data_sets = [("Data sets…", partial(_choose_data_set, self.session), "Make a network with made-up examples")]
        data_sets *= self.session.view.tabs_fill
        shared = [
            tab("Map", "What it does in every input state", self.map.element, fill),
            Tab("Timeline", "The living agent's targets and actions over time", timeline.element, timeline.buttons()),
            self._expecting.tab(),
        ]
        if isinstance(controller, UtilityController):
            return [tab("Curves", "What each input adds to each action", self._curves), *shared]
        buttons = self._examples.buttons(network) if network else ()
        return [
            tab("Network", "Watch it learn", self.network.element, [*data_sets, *fill]),
            tab("Examples", "What it learns from", self._examples.element, buttons),
            *shared,
            tab("Sizes", "How many hidden cells it takes", self.sizes.element),
        ]

    def _curves(self, controller: UtilityController, size: XY) -> Child:
        return utility_table(self.session, controller, self.probe.inputs(controller), size)

    def _advice(self, size: XY) -> Child:
        words = text("A controller chooses what an agent does: attack, run, wander or hide.", DIM, indent=20)
        ways = [button(entry.title, entry.run, tip=entry.help) for entry in _new_controllers(self.session)]
        return column(space(height=16), words, row(flow(ways, size[0] - 40), indent=20))

    def collect(self) -> bool:
        return self.training.collect() | self.sizes.collect() | self._expecting.collect()

    def side_height(self) -> int:
        return 176 + 27 * len(self.controller.inputs) if self.controller else 80

    def side(self, width: float) -> Iterator[Child]:
        session, controller, probe = self.session, self.controller, self.probe
        who = f"{shortened(session.shown.agent or '', 150)} at {session.playback.time:.2f} s"
        who = who if probe.agent_state else "inputs set by hand"
        who = f"row {self.training.backprop.row + 1}" if self.training.backprop else who
        yield text(f"What to do: {who}" if controller else "What to do", font=theme.bold(), name="probe/title")
        if controller is None:
            yield note("Once there is a controller, try any inputs on it here.", width)
            return
        form, values = Rows(width), probe.inputs(controller)
        for index, source in enumerate(controller.inputs):
            hint = Number(source.name, slider=(source.min, source.max), whole=source.whole, fixed=True)
            change = partial(probe.set_one, controller, index)
            yield form.labelled(hint, form.number(hint, values[index], change, form.room, f"probe/{source.name}"))
        backprop = self.training.backprop
        outputs = (backprop.values[-1] if backprop else probe.outputs(controller, np.array([values])))[0]
        best, second = np.argsort(-outputs, kind="stable")[:2].tolist()
        won, lost = (f"{controller.actions[place]} ({figure(outputs[place], 2)})" for place in (best, second))
        words = f"It chooses {won}, ahead of {lost}."
        yield note(words, width, GOOD, name="probe/answer")
        if isinstance(controller, NetworkController):
            tip, teachers = "Add this as an example, and learn it now", []
            for place, action in enumerate(controller.actions):
                label, teach = shortened(action, 120, SMALL), partial(probe.teach, values, action)
                teachers.append(
                    small_button(label, teach, theme=theme.tinted(shade(place)), name=f"teach/{action}", tip=tip)
                )
            yield row(text("Here it should", DIM), flow(teachers, form.room + 6, SMALL), xoffset=width - form.room)
            yield note(self.network.worked_sum(controller), width, INK, name="probe/sum")


def _choose_data_set(session: Session) -> None:
    session.dialogs.open(DataSetDialog(session))


def _new_controllers(session: Session) -> list[Entry]:
    def add(name: str, make: Callable[[], Controller]) -> None:
        session.apply("New controller", edits.add_named(session.project, "controllers", name, make()))

    network, utility = partial(add, "brain", reference_network), partial(add, "table", reference_utility)
    return [
        Entry("New network", network, help="It starts as the reference, with its 18 examples."),
        Entry(
            "New network from a spreadsheet…",
            partial(network_from_table, session),
            help="Your own examples, from a CSV file or an Excel workbook.",
        ),
        Entry(
            "New network from a data set…",
            partial(_choose_data_set, session),
            help="Made-up examples, from easy to hard.",
        ),
        Entry("New utility table", utility, help="Curves over the same inputs, to compare with."),
    ]
