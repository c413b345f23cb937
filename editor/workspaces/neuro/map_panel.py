"""The decision map, where a click tries a state or teaches the right action for it."""

from functools import partial

import numpy as np

from ....model.arrays import Ints
from ....model.neuro.controller import Controller, NetworkController
from ....model.neuro.decision_map import DecisionMap, decision_map, whole_layout
from ....model.picture.colours import DIM, PIN
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import checkbox, column, combo, names_or_none, note, row, sketch, text
from ....widgets.inputs import Pointer
from ....widgets.map_grid import MapGrid
from ....widgets.menus import Entry
from ....widgets.view import Child
from ...state.session import Session
from .planes import Planes
from .probe import Probe

_KEY = (
    "Each cell gives the winner and its margin. A dot marks an example (red if it is missed), and ? a state with no"
    " example within one step. Click a cell to teach it."
)
_SMOOTH_KEY = (
    "Each colour is where an action wins, and fades near a border. Any other inputs are held at the sliders.\n\n"
    "A dot is a row that it learns from, a ring is held out, and a red rim is wrong. A speck lies off this plane.\n\n"
    "Drag the cross to try inputs. Right-click to teach it there."
)


class MapPanel:
    def __init__(self, session: Session, probe: Probe, planes: Planes) -> None:
        self.session, self.probe, self.planes = session, probe, planes
        self.grid: MapGrid | None = None
        self._every_state = True
        self._smooth: bool | None = None  # By default, a map is smooth if there are too many states to show them all.
        self._axes = [0, 1]
        self._rival: str | None = None

    def element(self, controller: Controller, size: XY) -> Child:
        session, count, held = self.session, len(controller.inputs), self.probe.inputs(controller)
        whole, (x, y) = whole_layout(controller), (min(axis, count - 1) for axis in self._axes)
        is_smooth = (
            not all(one.whole for one in controller.inputs) or not whole if self._smooth is None else self._smooth
        )
        smooth = checkbox("Smooth", is_smooth, partial(setattr, self, "_smooth"), name="map/smooth")
        if not isinstance(controller, NetworkController) or (network := self.probe.training.network) is None:
            smooth = None
        elif is_smooth:
            self.grid, side = None, min(size[1] - theme.ROW - 8, size[0] - 200)
            picture = self.planes.decisions(controller, network, (side, side))
            width = min(size[0] - side - 20, 320)
            beside = column(note(_SMOOTH_KEY, width), self.planes.sliders(controller, (width, side - 200)))
            return row(smooth, self.planes.choosers(controller)), row(picture, beside)
        across, down = whole if whole and self._every_state else ([x], [y] if y != x else [])
        taught = self.probe.training.as_taught or controller
        found = decision_map(taught, partial(self.probe.outputs, controller), across, down, held)
        rivals = {
            name: one
            for name, one in session.project.controllers.items()
            if one is not controller and one.input_names == controller.input_names and not any(one.faults())
        }
        rival = _winners(rivals[self._rival], controller, found) if self._rival in rivals and self._rival else None
        grid = self.grid = MapGrid(controller, found, (size[0], size[1] - theme.ROW - 44), held, rival)

        def pointed(event: Pointer) -> None:
            if event.kind == "release" and not event.dragged and (cell := grid.cell_at(event.at)) is not None:
                self.probe.set(state := found.states[cell].tolist())
                if isinstance(controller, NetworkController):
                    teach = partial(self.probe.teach, state)
                    session.dialogs.menu(
                        [Entry(one, partial(teach, one), "Here it should") for one in controller.actions]
                    )

        names = dict(enumerate(controller.input_names))
        axes = [
            (
                text(words, DIM),
                combo(names, (x, y)[side], partial(self._axes.__setitem__, side), width=110, name=f"map/{words}"),
            )
            for side, words in enumerate(("across", "down"))
        ]
        name, choose = self._rival if self._rival in rivals else None, partial(setattr, self, "_rival")
        chooser = combo(names_or_none(rivals, "(nothing)"), name, choose, width=120, name="map/rival")
        comparison = [text("Compare with", DIM), chooser]
        if rival is not None:
            differing = int((rival != found.winners).sum())
            comparison.append(text(f"differs in {differing} of {rival.size}", PIN, name="map/differences"))
        every = checkbox("Every state", self._every_state, partial(setattr, self, "_every_state")) if whole else None
        settings = row(smooth, every, None if whole and self._every_state else axes, comparison if rivals else None)
        key = _KEY if isinstance(controller, NetworkController) else "Each cell gives the winner and its margin."
        return settings, sketch(*grid.size, grid.marks(), pointer=pointed, name="map"), note(key, size[0])


def _winners(rival: Controller, controller: Controller, found: DecisionMap) -> Ints:
    places = np.array([controller.actions.index(one) if one in controller.actions else -1 for one in rival.actions])
    return places[rival.outputs(found.states.reshape(-1, len(rival.inputs))).argmax(axis=1)].reshape(
        found.winners.shape
    )
