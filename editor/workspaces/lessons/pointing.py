"""What a step can point at, and where that is on the screen."""

from typing import Annotated, NamedTuple

import dearpygui.dearpygui as dpg
import numpy as np

from ....model.declare.errors import located
from ....model.declare.hints import Flag, Text
from ....model.declare.spec import Family, Spec
from ....model.declare.words import amount
from ....model.project.node_paths import head_of, row_of
from ....model.project.project import Project
from ....model.world.units import XY, Box
from ....widgets.view import Mounted, named
from ...panels.workspace import Workbench
from ..neuro.workspace import NeuroWorkspace
from .addresses import in_words, path_of
from .showing import INPUTS, SPOT, TAB, one_of, verify_inputs

# A lesson's words for controls never change, so they are mapped to the names of elements, which may.
CONTROLS = {
    "Queries": "workspace/Queries",
    "Targets": "workspace/Targets",
    "Neurocontroller": "workspace/Neurocontroller",
    "Behaviours": "workspace/Behaviours",
    "Next stage": "▶",
    "Total": "Total",
    "Freeze": "Freeze",
    "Apply": "why/apply/0",
    "Mute": "Mute",
    "Preset": "preset",
    "Play": "play",
    "Next switch": "Switch ›",
    "Agent": "agent",
    "Selector": "uses",
    "Train": "train",
    "One example": "One example",
}
RING = 17


class Place(NamedTuple):
    element: Mounted
    part: Box | None = None  # The part is measured from the element's corner, and None means all of it.
    is_round: bool = False


class Target(Spec):
    def describe(self) -> str:
        given = getattr(self, self.kind)
        return in_words(given) if isinstance(given, str) else f"({', '.join(map(amount, given))})"

    def verify(self, project: Project) -> None:
        """Raise InputError if the project has no such thing."""

    def place(self, bench: Workbench) -> Place | None:
        """Give None if it is not on show. This may raise InputError, if the learner has removed it."""
        raise NotImplementedError


TARGETS: Family[Target] = Family("thing to point at", key=None)


def _whole(*names: str) -> Place | None:
    return next((Place(found) for found in map(named, names) if found is not None), None)


def on_canvas(bench: Workbench, spot: XY, metres: float = 0) -> Place | None:
    camera, canvas = bench.session.viewport.camera, named("canvas")
    (x, y), radius = camera.to_pixels(spot).tolist(), max(metres * camera.scale, RING)
    return canvas and Place(canvas, (x - radius, y - radius, x + radius, y + radius), is_round=True)


@TARGETS.add("control", "Control")
class Control(Target):
    control: Annotated[str, one_of("Control", *CONTROLS)]

    def place(self, bench: Workbench) -> Place | None:
        return _whole(CONTROLS[self.control])


@TARGETS.add("element", "Any other control", since=2)
class Named(Target):
    """The editor's own name for a control. If a later version has none by that name, there is no ring."""

    element: Annotated[str, Text("Element")]
    aside: Annotated[bool, Flag("Aside", "It is in the outline or the status bar.")] = False

    @property
    def is_aside(self) -> bool:
        """The outline's rows and tools say so by their names."""
        return self.aside or self.element.startswith(("outline/", "tool/"))

    def place(self, bench: Workbench) -> Place | None:
        found = named(self.element)
        return Place(found) if found and "rect_min" in dpg.get_item_state(found.item) else None


@TARGETS.add("tab", "Tab")
class Tab(Target):
    tab: Annotated[str, TAB]

    def place(self, bench: Workbench) -> Place | None:
        return _whole(f"tab/{self.tab}")


@TARGETS.add("item", "Item")
class Item(Target):
    """An item is an entity on the canvas, a node, or a value in the inspector."""

    item: Annotated[str, Text("Item")]

    def verify(self, project: Project) -> None:
        with located("item"):
            path_of(project, self.item)

    def place(self, bench: Workbench) -> Place | None:
        session = bench.session
        path = path_of(session.project, self.item)
        if path[0] == "entities" and len(path) == 2:
            name = session.project.entities[int(path[1])].id
            return next((on_canvas(bench, one.xy) for one in session.results.entities if one.id == name), None)
        name = "/".join(map(str, head_of(path) if path == row_of(path) else path))
        slider, switch, chip = f"{name}~", f"{name}?", f"{name.rpartition('/')[0]}-{self.item.rpartition('/')[2]}"
        return _whole(f"node/{name}", slider, name, switch, chip)


@TARGETS.add("spot", "Spot")
class Spot(Target):
    spot: Annotated[XY, SPOT]

    def place(self, bench: Workbench) -> Place | None:
        return on_canvas(bench, self.spot)


@TARGETS.add("inputs", "Cell of the map")
class Cell(Target):
    inputs: Annotated[tuple[float, ...], INPUTS]

    def verify(self, project: Project) -> None:
        verify_inputs(project, self.inputs)

    def place(self, bench: Workbench) -> Place | None:
        grid, drawing = bench.feature(NeuroWorkspace).map.grid, named("map")
        if grid is None or drawing is None or grid.map.states.shape[2] != len(self.inputs):
            return None
        for row, column in np.argwhere((grid.map.states == self.inputs).all(axis=2)).tolist():
            (x, y), (right, below) = grid.middle(row, column), grid.middle(row + 1, column + 1)
            across, down = (right - x) / 2, (below - y) / 2
            return Place(drawing, (x - across, y - down, x + across - 2, y + down - 2))
        return None
