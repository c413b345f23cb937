"""What stands beside the network: the curves, the confusion matrices and the decision map."""

from functools import partial

from ....model.neuro.controller import NetworkController
from ....model.neuro.network import Network
from ....model.picture.colours import DIM
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, column, row, sketch, text
from ....widgets.inputs import Pointer
from ....widgets.learning_charts import confusion, curves, epoch_axis
from ....widgets.view import Child
from .planes import Planes
from .training import Training

ROOMY = (480, 440)  # At this size everything is on show at once.


class Charts:
    def __init__(self, training: Training, planes: Planes) -> None:
        self.training, self.planes = training, planes
        self.page = ""

    def element(self, controller: NetworkController, network: Network, size: XY) -> Child:
        (width, height), sets = size, [False, True] if controller.held_out().any() else [False]
        if width >= ROOMY[0] and height >= ROOMY[1]:
            side = min(width - 200, height - 170)
            tall = min(44 + 24 * len(controller.actions), side / 2 - 4)
            rest = side - (tall + 4) * len(sets)
            matrices = [self._confusion(controller, network, held, (width - side - 14, tall)) for held in sets]
            upper = row(
                self.planes.decisions(controller, network, (side, side)),
                column(matrices, self.planes.sliders(controller, (width - side - 14, rest))),
                horizontal_spacing=14,
            )
            return column(upper, self._curves((width, height - side - 4)), key="all")
        pages, room = ["Curves", "Decisions", *["Held out"] * (len(sets) - 1)], height - theme.ROW - 4
        page = self.page if self.page in pages else "Decisions" if len(controller.inputs) == 2 else "Curves"
        if page == "Decisions":
            body = self.planes.decisions(controller, network, (width, room))
        elif page == "Held out":
            body = [self._confusion(controller, network, held, (width, room / 2 - 4)) for held in sets]
        else:
            tall = min(40 + 20 * len(controller.actions), room / 2) if len(sets) == 1 else 0
            matrix = self._confusion(controller, network, False, (width, tall)) if tall else None
            body = self._curves((width, room - tall - 4)), matrix
        headers = [
            button(
                one,
                partial(setattr, self, "page", one),
                theme=theme.chosen() if one == page else theme.quiet(),
                name=f"beside/{one}",
            )
            for one in pages
        ]
        return column(row(headers), column(body, key=page), key="pages")

    def _curves(self, size: XY) -> Child:
        training = self.training
        if training.checkpoint is None or training.trainer is None:
            return text("Add examples to train on.", DIM)

        def pointed(event: Pointer) -> None:
            if event.kind in ("press", "drag"):
                training.scrub(epoch_axis(training.checkpoints, size[0]).time(event.at[0]))

        history = list(curves(training.checkpoints, training.checkpoint, training.trainer, size))
        return sketch(*size, history, pointer=pointed, name="curves")

    def _confusion(self, controller: NetworkController, network: Network, held: bool, size: XY) -> Child:
        controller = self.training.as_taught or controller
        (inputs, answers), chosen = controller.table(), controller.held_out() == held
        inputs, answers = inputs[chosen], answers[chosen]
        if not len(answers):
            return None
        title = "held out" if held else "learnt" if controller.held_out().any() else ""
        cells = confusion(controller.actions, answers, network.forward(inputs)[-1].argmax(axis=1), size, title)
        return sketch(*size, list(cells), name="held-out confusion" if held else "confusion")
