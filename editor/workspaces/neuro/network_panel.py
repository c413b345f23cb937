"""The network as it trains, with the controls of its training, and of the weight or cell that is chosen."""

from dataclasses import replace
from functools import partial

import numpy as np

from ....model.declare.hints import PLAIN_NUMBER, Number
from ....model.neuro.controller import NetworkController
from ....model.neuro.network import Cell, Link, Network
from ....model.neuro.working import Working, link_name, value_sums
from ....model.picture.colours import DIM, PIN, WARNING
from ....model.picture.marks import shortened
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, combo, note, row, sketch, text, toggle, wrapped
from ....widgets.inputs import Pointer
from ....widgets.network_diagram import Diagram, Flow
from ....widgets.rows import Rows
from ....widgets.view import Child
from .charts import Charts
from .planes import Planes
from .probe import Probe
from .settings import settings_rows
from .training import PACES, Training
from .walkthrough import Walkthrough

LINE = theme.ROW + 4
_WEIGHT = Number("", slider=(-5, 5), fixed=True)
_TIP = (
    "Blue is positive, orange negative\nThicker links have larger weights. Each cell shows what it gives across two "
    "inputs. Click a link to edit its weight, or a cell to edit its bias or switch it off."
)


class NetworkPanel:
    def __init__(self, training: Training, probe: Probe, planes: Planes) -> None:
        self.training, self.probe, self.planes = training, probe, planes
        self.charts, self.walkthrough = Charts(training, planes), Walkthrough(training, probe)
        self.diagram: Diagram | None = None  # This is the one last drawn.
        self._chosen: Link | None = None  # A cell is chosen by way of its bias.
        self._subject: str | None = None
        self._hovered: Cell | None = None

    def chosen(self, controller: NetworkController) -> Link | None:
        if self._subject != (shown := self.training.session.shown.controller):
            self._subject, self._chosen = shown, None
        link, sizes = self._chosen, controller.sizes
        fits = link and link.layer < len(sizes) and link.end < sizes[link.layer]
        return link if link and fits and (link.start or 0) < sizes[link.layer - 1] else None

    def worked_sum(self, controller: NetworkController) -> str:
        """Work out the sum of the chosen cell, or else of the winner. After an example, work out its delta."""
        training, link = self.training, self.chosen(controller)
        if (network := training.backprop.network if training.backprop else training.network) is None:
            return ""
        if training.backprop is not None and training.backprop_phase >= 1:
            working = Working(controller, training.backprop)
            return str(working.delta_sum((link.layer, link.end) if link else (len(network.layers), working.wanted)))
        values = network.forward(np.array([self.probe.inputs(controller)]))
        cell = (link.layer, link.end) if link else (len(network.layers), int(values[-1].argmax()))
        return "\n".join(map(str, value_sums(controller, network, values, cell)))

    def element(self, controller: NetworkController, size: XY) -> Child:
        training, working, network = self.training, self.walkthrough.working, self.training.network
        if network is None:
            return None
        is_filling = training.session.view.tabs_fill
        settings = settings_rows(training.session, controller, size[0]) if is_filling else []
        advice = "" if working else training.advice
        beside = min(size[0] * 0.44, 760) if working or is_filling else min(size[0] * 0.31, 380)
        height = size[1] - LINE * (1 + len(settings)) - 2
        height -= 15 * len(wrapped(advice, size[0] - 2)) + 4 if advice else 0
        diagram = self.diagram = self._diagram(controller, network, working, (size[0] - beside - 14, height - LINE))
        if working and diagram.chosen:
            side = self.walkthrough.element(working, diagram.chosen, (beside, height))
        else:
            side = self.charts.element(controller, network, (beside, height))
        left = column(self._drawing(controller, diagram), self._editor(controller, network, diagram))
        return (
            self._controls(controller, working is not None, size[0]),
            column(settings, show=bool(settings)),
            row(left, side),
            note(advice, size[0], WARNING, name="advice") if advice else None,
        )

    def _diagram(self, controller: NetworkController, network: Network, working: Working | None, size: XY) -> Diagram:
        backprop, chosen = working.backprop if working else self.training.backprop, self.chosen(controller)
        inputs = backprop.inputs.tolist() if backprop else self.probe.inputs(controller)
        matches = (one for one in (self.training.as_taught or controller).examples if list(one.inputs) == inputs)
        example = controller.examples[backprop.row] if backprop else next(matches, None)
        wanted, network = (
            example and controller.actions.index(example.action),
            backprop.network if backprop else network,
        )
        names = controller.input_names, controller.actions
        diagram = Diagram(network, network.forward(np.array([inputs])), *names, size, chosen, wanted=wanted)
        if working:
            link = chosen or working.telling_link()
            return replace(
                diagram, chosen=link, flow=Flow.at_step(working.backprop, self.walkthrough.step(working, link)[0])
            )
        if backprop:
            return replace(diagram, flow=Flow.at_phase(backprop, self.training.backprop_phase))
        return replace(diagram, has_maps=True)

    def _drawing(self, controller: NetworkController, diagram: Diagram) -> Child:
        def pointed(event: Pointer) -> None:
            self._hovered = None if event.kind == "leave" else diagram.cell_at(event.at)
            if event.kind == "press":
                self._chosen = diagram.link_at(event.at)

        under, over = diagram.layers()
        layers = [under, None, over]
        if diagram.has_maps:
            plane = self.planes.plane(controller, diagram.network)
            layers[1] = self.planes.in_cells(plane, diagram)
            if self._hovered is not None and self._hovered in diagram.cells():
                layers += self.planes.enlarged(controller, plane, diagram, self._hovered)
        return sketch(*diagram.size, *layers, pointer=pointed, tip="" if self._hovered else _TIP, name="network")

    def _editor(self, controller: NetworkController, network: Network, diagram: Diagram) -> Child:
        width = diagram.size[0]
        if (link := self.chosen(controller)) is None:
            if not diagram.has_maps:
                return text(shortened("Click a link or a cell to follow or edit it.", width), DIM)
            hint = text("Click a link or a cell to edit it.", DIM) if width > 535 else None
            return row(text("Maps", DIM), self.planes.choosers(controller), hint, key="axes")

        def set_weight(value: float) -> None:
            self.training.edit("Change weight", lambda one: one.with_weight(link, PLAIN_NUMBER.check(value)))

        cell, switch = (link.layer, link.end), None
        if link.start is None and link.layer < len(network.layers):
            label = "Switch on" if cell in network.off else "Switch off"
            run = partial(self.training.edit, f"{label} a cell", lambda one: one.switched(cell))
            switch = button(label, run, name="cell/switch", tip="A cell that is off gives 0, and does not learn")
        return row(
            text(shortened(link_name(controller, link), max(width - 320, 60)), name="weight/title"),
            Rows(width).number(_WEIGHT, link.of(network.layers), set_weight, 190, "weight"),
            switch,
            button("×", partial(setattr, self, "_chosen", None), theme=theme.quiet(), name="weight/close"),
            key="weight",
        )

    def _controls(self, controller: NetworkController, is_stepping: bool, width: float) -> Child:
        training, backprop = self.training, self.training.backprop
        if backprop is not None:
            doing = "values flow forward" if training.backprop_phase < 0.55 else "the error flows back"
            other = "Show backward" if training.holds_forward else "Show forward"
            hold = button(other, training.toggle_pass, tip="Look at the other pass")
            state = hold, text(shortened(f"Row {backprop.row + 1}: {doing}", max(width - 650, 0)), PIN)
        elif training.scrubbed is not None:
            state = button("Keep these earlier weights", training.keep_scrubbed, tip="Training also goes on from here")
        elif training.as_taught is not None:
            tip = "These are the weights at the playhead. Training goes on from the project's own."
            state = text("As taught in mid-play", PIN, tip=tip, name="network/taught")
        else:
            state = text("" if controller.layers or training.running else "Untrained: its weights are random.", DIM)
        return row(
            toggle("Pause" if training.running else "Train", True, training.toggle, width=60, name="train"),
            combo(PACES, training.pace, training.set_pace, width=130, name="pace"),
            button("One epoch", training.one_epoch, tip="Learn from every row once"),
            button("One example", training.one_example, tip="Learn from the next row, in slow motion"),
            toggle(
                "Step by step", is_stepping, self.walkthrough.toggle, tip="Work one row through, with every formula"
            ),
            button("Reset", training.reset, tip="Go back to the seed's random weights"),
            state,
        )
