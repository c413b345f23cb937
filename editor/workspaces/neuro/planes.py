"""The two inputs that the maps are drawn over, and the maps as pictures."""

from collections.abc import Callable
from functools import partial

import dearpygui.dearpygui as dpg

from ....model.arrays import Bytes
from ....model.declare.hints import Number
from ....model.declare.words import rounded
from ....model.neuro.controller import Input, NetworkController
from ....model.neuro.network import Cell, Network
from ....model.neuro.plane import Plane, plane_of, widest_axes
from ....model.neuro.working import cell_name, digits
from ....model.picture.colours import DIM
from ....model.picture.marks import Mark, shortened
from ....model.world.units import XY, Box
from ....widgets import cell_maps, theme
from ....widgets.cell_maps import PlaneFrame
from ....widgets.controls import combo, pane, row, sketch, text
from ....widgets.inputs import RIGHT, Pointer
from ....widgets.menus import Entry
from ....widgets.network_diagram import Diagram
from ....widgets.rows import Rows
from ....widgets.screen import SCREEN
from ....widgets.texture import Texture
from ....widgets.view import Child, Element, element
from .probe import Probe

ENLARGED = 190
_TIP = (
    "Each colour is where an action wins, and fades near a border\n"
    "A dot is a row that it learns from, a ring is held out, and a red rim is wrong. "
    "A speck lies off this plane. Drag the cross to try inputs; right-click to teach."
)


class Planes:
    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self._axes: dict[tuple[str, ...], tuple[int, int]] = {}  # A choice is kept for each set of inputs.
        self._last: tuple[Network, object, Plane] | None = None
        self._textures = {name: Texture() for name in ("cells", "enlarged", "decisions")}
        self._painted: dict[str, tuple[Plane, object]] = {}

    def axes(self, controller: NetworkController) -> tuple[int, int]:
        return self._axes.get(tuple(controller.input_names)) or widest_axes(controller)

    def choosers(self, controller: NetworkController) -> Child:
        axes, names = self.axes(controller), dict(enumerate(controller.input_names))

        def choose(side: int, place: int) -> None:
            other = axes[side] if place == axes[1 - side] else axes[1 - side]
            self._axes[tuple(names.values())] = (other, place) if side else (place, other)

        return [
            (text(words, DIM), combo(names, axes[side], partial(choose, side), width=104, name=f"maps/{words}"))
            for side, words in enumerate(("across", "up"))
        ]

    def sliders(self, controller: NetworkController, size: XY) -> Child:
        """The expanded tabs hide the side pane, so the inputs that are tried are set here."""
        if not self.probe.session.view.tabs_fill or size[1] < 50:
            return None
        values, form = self.probe.inputs(controller), Rows(size[0] - 12)

        def slider(place: int, source: Input) -> Child:
            hint = Number(source.name, slider=(source.min, source.max), whole=source.whole, fixed=True)
            number = form.number(
                hint,
                values[place],
                partial(self.probe.set_one, controller, place),
                form.width - 64,
                f"probe/{source.name}",
            )
            return row(text(shortened(source.name, 60), DIM, tip=source.name), row(number), xoffset=64)

        # Those that the cross cannot set come first.
        order = sorted(enumerate(controller.inputs[:50]), key=lambda one: one[0] in self.axes(controller))
        rows = [slider(*one) for one in order]
        return pane(text("Inputs tried"), rows, width=int(size[0]), height=int(size[1]), theme=theme.flush())

    def plane(self, controller: NetworkController, network: Network) -> Plane:
        axes, held = self.axes(controller), self.probe.inputs(controller)
        key = axes, held, [one.tolist() for one in controller.ranges()], SCREEN.light
        if self._last is None or self._last[0] is not network or self._last[1] != key:
            self._last = network, key, plane_of(controller, network, axes, held)
        return self._last[2]

    def _texture(self, name: str, plane: Plane, paint: Callable[[Plane], Bytes], subject: object = None) -> Texture:
        texture, (painted, before) = self._textures[name], self._painted.get(name, (None, None))
        if painted is not plane or before != subject:
            texture.put(texture.pixels_of(paint(plane)))
            self._painted[name] = plane, subject
        return texture

    def in_cells(self, plane: Plane, diagram: Diagram) -> Element:
        texture = self._texture("cells", plane, cell_maps.atlas)
        tiles = [texture.stretched(cell_maps.tile_of(cell), diagram.box_of(cell)) for cell in diagram.cells()]
        return element(dpg.add_draw_node, tiles, key="cells")

    def enlarged(
        self, controller: NetworkController, plane: Plane, diagram: Diagram, cell: Cell
    ) -> list[list[Mark] | Element]:
        """These layers float beside the cell, on the side that has more room."""
        (left, top, right, _), side = diagram.box_of(cell), min(ENLARGED, diagram.size[1] - 80)
        width, height = PlaneFrame(controller, plane, side).size
        x = right + 16 if left < diagram.size[0] / 2 else left - width - 18
        y = max(min(top - side / 2, diagram.size[1] - height - 6), 26)
        frame, values = PlaneFrame(controller, plane, side, (x, y)), plane.values[cell[0]][..., cell[1]]
        title = f"{cell_name(controller, cell)}: {digits(round(values.min(), 2))} to {digits(round(values.max(), 2))}"
        texture = self._texture("enlarged", plane, partial(cell_maps.cell_image, cell=cell), cell)
        picture = element(
            dpg.add_draw_node, texture.stretched(_whole(plane), frame.box), key="enlarged", name="enlarged"
        )
        return [[*frame.card(title), *frame.axes()], picture, [*frame.probe()]]

    def decisions(self, controller: NetworkController, network: Network, room: XY) -> Element:
        """The decision map is as large a square as fits."""
        plane, probe = self.plane(controller, network), self.probe
        side = max(min(room[0] - cell_maps.LEFT - 4, room[1] - cell_maps.ABOVE - cell_maps.BELOW), 40)
        frame = PlaneFrame(controller, plane, side)

        def pointed(event: Pointer) -> None:
            if event.kind in ("press", "drag", "release") and (found := frame.inputs_at(event.at)) is not None:
                inputs = found.tolist()
                for axis in plane.axes:
                    source = controller.inputs[axis]
                    span = plane.highs[axis] - plane.lows[axis]
                    inputs[axis] = float(round(inputs[axis]) if source.whole else rounded(inputs[axis], span))
                probe.set(inputs)
                if event.kind == "release" and event.button == RIGHT:
                    teach = partial(probe.teach, inputs)
                    probe.session.dialogs.menu(
                        [Entry(one, partial(teach, one), "Here it should") for one in controller.actions]
                    )

        texture = self._texture("decisions", plane, cell_maps.decision_image)
        picture = element(dpg.add_draw_node, texture.stretched(_whole(plane), frame.box), key="decisions")
        layers = [*frame.axes(), *frame.key()], picture, [*frame.rows(network), *frame.probe()]
        return sketch(*frame.size, *layers, pointer=pointed, tip=_TIP, name="decisions", key="decisions")


def _whole(plane: Plane) -> Box:
    return 0, 0, len(plane.values[0]), len(plane.values[0])
