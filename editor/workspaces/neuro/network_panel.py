"""The network as it trains, with the controls and charts of its training."""

import numpy as np

from ....model.neuro.controller import NetworkController
from ....model.picture.colours import DIM, PIN
from ....model.picture.marks import shortened
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, combo, row, sketch, text, toggle
from ....widgets.inputs import Pointer
from ....widgets.learning_charts import confusion, curves, epoch_axis
from ....widgets.network_diagram import Cell, Diagram
from ....widgets.view import Child
from .probe import Probe
from .training import PACES, Training

_TIP = "Blue is positive, orange negative\nThicker links have larger weights. Click a cell to see its sum worked out."


class NetworkPanel:
    def __init__(self, training: Training, probe: Probe) -> None:
        self.training, self.probe = training, probe
        self.chosen: Cell | None = None
        self.size: XY = (400, 300)

    def diagram(self, controller: NetworkController) -> Diagram | None:
        training, backprop = self.training, self.training.backprop
        if (network := backprop.network if backprop else training.network) is None:
            return None
        inputs, sizes = self.probe.inputs(controller), controller.sizes
        cell = self.chosen
        chosen = cell if cell and cell[0] < len(sizes) and cell[1] < sizes[cell[0]] else None
        matches = (one for one in controller.examples if list(one.inputs) == inputs)
        example = controller.examples[backprop.row] if backprop else next(matches, None)
        wanted, values = example and controller.actions.index(example.action), network.forward(np.array([inputs]))
        names, phase = (controller.input_names, controller.actions), training.backprop_phase
        return Diagram(network, values, *names, self.size, chosen, backprop, phase, wanted)

    def worked_sum(self, controller: NetworkController) -> str:
        """Work out the sum of the chosen cell, or else of the winner."""
        if (diagram := self.diagram(controller)) is None:
            return ""
        last = len(diagram.values) - 1
        if diagram.backprop is None or diagram.phase < 1:
            return diagram.worked_sum(diagram.chosen or (last, int(diagram.values[-1].argmax())))
        adam = " Adam sizes each change by that weight's recent history; choose the recipe “book” for the plain rule."
        worked = diagram.worked_error(diagram.chosen or (last, diagram.wanted or 0))
        return f"{worked}." + adam * (controller.recipe != "book")

    def element(self, controller: NetworkController, size: XY) -> Child:
        charts, height = min(size[0] * 0.31, 380), size[1] - theme.ROW - 6
        self.size = (size[0] - charts - 14, height)
        if (diagram := self.diagram(controller)) is None:
            return None

        def pointed(event: Pointer) -> None:
            if event.kind == "press":
                self.chosen = diagram.cell_at(event.at)

        drawing = sketch(*self.size, diagram.marks(), pointer=pointed, tip=_TIP, name="network")
        return self._controls(controller, size[0]), row(drawing, self._charts(controller, (charts, height)))

    def _controls(self, controller: NetworkController, width: float) -> Child:
        training, backprop = self.training, self.training.backprop
        if backprop is not None:
            doing = "values flow forward" if training.backprop_phase < 0.55 else "the error flows back"
            other = "Show backward" if training.holds_forward else "Show forward"
            hold = button(other, training.toggle_pass, tip="Look at the other pass")
            state = hold, text(shortened(f"Row {backprop.row + 1}: {doing}", width - 580), PIN)
        elif training.scrubbed is not None:
            state = button("Keep these earlier weights", training.keep_scrubbed, tip="Training also goes on from here")
        else:
            state = text("" if controller.layers or training.running else "Untrained: its weights are random.", DIM)
        return row(
            toggle("Pause" if training.running else "Train", True, training.toggle, width=60, name="train"),
            combo(PACES, training.pace, training.set_pace, width=130, name="pace"),
            button("One epoch", training.one_epoch, tip="Learn from every row once"),
            button("One example", training.one_example, tip="Learn from the next row, in slow motion"),
            button("Reset", training.reset, tip="Go back to the seed's random weights"),
            state,
        )

    def _charts(self, controller: NetworkController, size: XY) -> Child:
        training = self.training
        if training.checkpoint is None or training.trainer is None:
            return text("Add examples to train on.", DIM)

        def pointed(event: Pointer) -> None:
            if event.kind in ("press", "drag"):
                training.scrub(epoch_axis(training.checkpoints, size[0]).time(event.at[0]))

        inputs, answers = controller.table()
        answered = self.probe.outputs(controller, inputs).argmax(axis=1)
        matrix = min(40 + 24 * len(controller.actions), size[1] / 2)
        upper = (size[0], size[1] - matrix - 6)
        history = list(curves(training.checkpoints, training.checkpoint, len(answers), upper))
        cells = list(confusion(controller.actions, answers, answered, (size[0], matrix)))
        chart = sketch(*upper, history, pointer=pointed, name="curves")
        return column(chart, sketch(size[0], matrix, cells, name="confusion"))
