"""Which part of a query's result the canvas shows."""

from collections.abc import Callable
from dataclasses import dataclass

from ...model.debugger.evaluation import Evaluation
from ...model.debugger.stages import RESULT, Stage
from ...model.declare.errors import JsonPath
from ...model.picture.layers import Layer
from ...model.project.node_paths import is_test
from ...model.world.units import Position

_STAGE_OF_NODE = {"generator": Stage("generated"), "projection": Stage("projected")}


@dataclass(frozen=True, eq=False)
class Map:
    """The canvas shows this layer in place of the heatmap, and passes its clicks on."""

    layer: Layer
    click: Callable[[Position], object]


class Heatmap:
    def __init__(self, everywhere: bool = True) -> None:
        self.everywhere = everywhere  # If false, only the Queries workspace shows a heatmap.
        self.node: JsonPath = ()  # The last node that was selected stays on show while the level is edited.
        self.option: int | None = None
        self.stage = RESULT
        self.peek: Stage | None = None  # This is shown in place of `stage` for the length of one drag.
        self.pin: Position | None = None
        self.frozen: Evaluation | None = None
        self.map: Map | None = None

    def show_everywhere(self, everywhere: bool) -> None:
        self.everywhere = everywhere

    def show_node(self, node: JsonPath) -> None:
        if not node:
            self.show_option(None)
        elif node != self.node:
            self.node, self.option = node, int(node[3])
            self.stage = Stage("test", int(node[5])) if is_test(node) else _STAGE_OF_NODE[str(node[4])]

    def show_option(self, option: int | None) -> None:
        self.node, self.option, self.stage = (), option, RESULT

    def show_stage(self, stage: Stage, option: int | None = None) -> None:
        self.stage, self.option = stage, self.option if option is None else option

    def peek_at(self, stage: Stage | None) -> None:
        self.peek = stage

    def pin_at(self, spot: Position | None) -> None:
        self.pin = spot

    def freeze(self, evaluation: Evaluation | None) -> None:
        self.frozen = evaluation
        if evaluation is None and self.stage == Stage("change"):
            self.stage = RESULT

    def show_map(self, shown: Map | None) -> None:
        self.map = shown
