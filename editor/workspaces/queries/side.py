"""The Side tab, where the layers of a box can be told apart."""

from collections.abc import Iterator

from ....model.declare.tree import walk
from ....model.picture.camera import Camera
from ....model.picture.colours import DIM, INK, VOID
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import Mark, line
from ....model.picture.side_view import SideView
from ....model.query.generators.patterns import Box
from ....model.query.query import Query
from ....model.world.units import XY
from ....widgets.controls import note, sketch, text
from ....widgets.view import Child
from ...state.session import Session

TAB = "Side"
_NOTE = (
    "The row on the white line, from the side; click a point on the canvas for another. The counts are of whole layers."
)


def has_layers(query: Query) -> bool:
    return any(isinstance(value, Box) for _, _, value in walk(query))


class SidePanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._drawn: tuple[object, list[Mark]] = (None, [])

    def view(self) -> SideView | None:
        evaluation = self.session.results.evaluation
        if evaluation is None or evaluation.trace is None or not len(evaluation.trace.generated):
            return None
        return SideView(evaluation.trace, evaluation.world, evaluation.request.pin)

    def element(self, size: XY) -> Child:
        if (view := self.view()) is None:
            return text("This option has no points to show.", DIM)
        if (key := (self.session.results.evaluation, size)) != self._drawn[0]:
            self._drawn = key, list(view.marks(size[0], size[1] - 26))
        return sketch(size[0], size[1] - 26, self._drawn[1], name="side"), note(_NOTE, size[0])

    def canvas_marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        query = self.session.project.queries.get(self.session.shown.query or "")
        if self.session.view.tab == TAB and query and has_layers(query) and (view := self.view()):
            yield line(camera.to_pixels(view.ends), VOID, 4)
            yield line(camera.to_pixels(view.ends), INK)
