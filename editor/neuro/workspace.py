"""The Neurocontroller workspace: a controller, the inputs that it is tried on, and teaching it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...model.declare.hints import Number
from ...model.declare.words import figure
from ...model.neuro.controller import Controller, NetworkController, UtilityController
from ...model.picture.colours import DIM, GOOD, INK, shade
from ...model.picture.marks import SMALL, shortened
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import button, column, flow, note, row, space, text
from ...widgets.rows import Rows
from ...widgets.view import Child
from .. import commands
from ..panels.workspace import TabButton, Workspace
from ..session import Session
from ..targets.workspace import TargetsWorkspace
from .examples import ExamplesPanel
from .map_panel import MapPanel
from .network_panel import NetworkPanel
from .probe import Probe
from .sizes import SizesPanel
from .training import Training
from .utility_table import utility_table


class NeuroWorkspace(Workspace):
    title = "Neurocontroller"
    tip = "What to do: a network that learns from examples"
    lower_share, least_lower = 0.55, 370

    def __init__(self, session: Session, targets: TargetsWorkspace) -> None:
        super().__init__(session)
        self.training = Training(session)
        self.probe = Probe(session, self.training)
        self.network = NetworkPanel(self.training, self.probe)
        self.map = MapPanel(session, self.probe)
        self.sizes = SizesPanel()
        self._examples = ExamplesPanel(session, self.probe)
        self._targets = targets

    @property
    def controller(self) -> Controller | None:
        return self.session.project.controllers.get(self.session.controller or "")

    @property
    def busy(self) -> bool:
        return self.sizes.running or (self.training.running and self.training.pace != "slow")

    @property
    def is_animated(self) -> bool:
        return self.training.running or self.training.backprop is not None

    def tabs(self) -> dict[str, str]:
        shared = {
            "Map": "What it does in every input state",
            "Timeline": "The living agent's targets and actions over time",
        }
        if isinstance(self.controller, UtilityController):
            return {"Curves": "What each input adds to each action"} | shared
        own = {"Network": "Watch it learn", "Examples": "What it learns from"}
        return own | shared | {"Sizes": "How many hidden cells it takes"}

    def collect(self) -> bool:
        return self.training.collect() | self.sizes.collect()

    def bar(self, width: float) -> Child:
        return self._targets.bar(width)

    def tab_buttons(self, tab: str) -> list[TabButton]:
        if tab == "Examples" and self.training.controller is not None:
            return self._examples.buttons(self.training.controller)
        return self._targets.tab_buttons(tab)[2:] if tab == "Timeline" else []

    def body(self, tab: str, size: XY) -> Child:
        controller = self.controller
        if tab == "Timeline":
            return self._targets.body(tab, size)
        if controller is None:
            return column(
                space(height=16),
                text("A controller chooses what an agent does: attack, run, wander or hide.", DIM, indent=20),
                row(
                    [
                        button(entry.title, entry.run, tip=entry.help)
                        for entry in commands.new_controllers(self.session)
                    ],
                    indent=20,
                ),
            )
        if tab == "Map":
            return self.map.element(controller, size)
        if isinstance(controller, NetworkController):
            return {"Network": self.network, "Examples": self._examples, "Sizes": self.sizes}[tab].element(
                controller, size
            )
        return (
            utility_table(self.session, controller, self.probe.inputs(controller), size)
            if isinstance(controller, UtilityController)
            else None
        )

    def side_height(self) -> int:
        return 176 + 27 * len(self.controller.inputs) if self.controller else 80

    def side(self, width: float) -> Iterator[Child]:
        session, controller, probe = self.session, self.controller, self.probe
        who = f"{shortened(session.agent or '', 150)} at {session.time:.2f} s" if probe.life else "inputs set by hand"
        who = f"row {self.training.backprop.row + 1}" if self.training.backprop else who
        yield text(f"What to do: {who}" if controller else "What to do", font=theme.bold(), name="probe/title")
        if controller is None:
            yield note("Once there is a controller, try any inputs on it here.", width)
            return
        form, values = Rows(width), probe.inputs(controller)
        for index, source in enumerate(controller.inputs):
            hint = Number(source.name, slider=(source.min, source.max), whole=source.whole, fixed=True)

            def change(value: float, index: int = index) -> None:
                probe.set([*values[:index], float(value), *values[index + 1 :]])

            yield form.labelled(hint, form.number(hint, values[index], change, form.room, f"probe/{source.name}"))
        backprop = self.training.backprop
        outputs = (backprop.values[-1] if backprop else probe.outputs(controller, np.array([values])))[0]
        best, second = np.argsort(-outputs, kind="stable")[:2].tolist()
        won, lost = (f"{controller.actions[place]} ({figure(outputs[place], 2)})" for place in (best, second))
        words = f"It chooses {won}, ahead of {lost}."
        yield note(words, width, GOOD, name="probe/answer")
        if isinstance(controller, NetworkController):
            teachers = [
                button(
                    shortened(action, 120, SMALL),
                    partial(probe.teach, values, action),
                    font=theme.small(),
                    height=theme.ROW,
                    theme=theme.tinted(shade(place)),
                    name=f"teach/{action}",
                    tip="Add this as an example, and learn it now",
                )
                for place, action in enumerate(controller.actions)
            ]
            yield row(text("Here it should", DIM), flow(teachers, form.room + 6, SMALL), xoffset=width - form.room)
            yield note(self.network.worked_sum(controller), width, INK, name="probe/sum")
