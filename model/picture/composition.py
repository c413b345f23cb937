"""One picture of an evaluation, as the canvas and PNG files both show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bytes
from ..debugger.evaluation import Evaluation
from ..debugger.stages import RESULT, Stage
from ..declare.words import amount, counted
from ..query.guides import Stroke
from ..query.trace import Trace
from . import colours, overlay
from .camera import Camera
from .entities import entity_marks
from .label_placer import LabelPlacer
from .layers import Layer, layer_of
from .marks import Mark, line
from .scenario import action_labels

OVERLAYS = {
    "navgraph": "Navgraph",
    "names": "Names and heights",
    "islands": "Islands",
    "chokepoints": "Chokepoints",
    "trails": "Trails",
}
USUAL_OVERLAYS = frozenset({"navgraph", "names", "trails"})


@dataclass(frozen=True, eq=False)
class Shot:
    """What to show, and from where."""

    evaluation: Evaluation
    camera: Camera
    stage: Stage = RESULT
    frozen: Trace | None = None
    overlays: frozenset[str] = USUAL_OVERLAYS
    layer: Layer | None = None  # If given, this is drawn in place of the stage's layer.


@dataclass(frozen=True, eq=False)
class Picture:
    shot: Shot
    layer: Layer | None
    image: Bytes
    placer: LabelPlacer  # It knows where the entities and labels are, so that later labels avoid them.
    marks: list[Mark]  # These marks are fixed to the level. Entities and the legend go on top.

    @cached_property
    def legend(self) -> list[Mark]:
        """The marks of the legend and the scale bar, in the bottom corners."""
        camera = self.shot.camera
        return [
            *(overlay.legend_marks(self.layer, (8, camera.height - 8)) if self.layer else ()),
            *overlay.scale_marks(camera),
        ]


def compose(shot: Shot) -> Picture:
    from .painter import paint  # The painter imports numba, which is slow.

    evaluation, camera = shot.evaluation, shot.camera
    layer = shot.layer or (
        evaluation.trace and layer_of(evaluation.trace, shot.stage, shot.frozen, evaluation.world.level)
    )
    trace, request = evaluation.trace, evaluation.request
    moment = request.moment
    now = moment.situation if moment and moment.tick else None  # At the start, the canvas shows the entities as placed.
    placer = entity_marks(request.project, camera, now, moment and action_labels(moment)).placer
    marks: list[Mark] = []
    if "names" in shot.overlays:
        # Names give way to entities that stand still, but do not hop about in a simulation.
        marks += _names(evaluation, camera, LabelPlacer(() if moment else placer.taken))
    if "chokepoints" in shot.overlays:
        marks += overlay.chokepoint_marks(evaluation.world.gaps, evaluation.world.graph.radius, camera)
    marks += overlay.overlay_notes(_overlay_words(shot), camera)
    strokes = [guide.xy for guide in evaluation.guides if isinstance(guide, Stroke)]
    marks += [line(camera.to_pixels(xy), colours.ACCENT) for xy in strokes[:200]]
    picks = trace.points.xy[trace.picked] if shot.layer is not None and trace is not None else layer and layer.picks
    if picks is not None:
        marks += overlay.pick_marks(picks, evaluation.path, camera, placer)
    if shot.stage.kind == "change" and shot.frozen is not None:
        marks += overlay.frozen_marks(shot.frozen.points.xy[shot.frozen.picked], camera)
    if evaluation.pinned is not None and shot.layer is None:
        marks += overlay.pinned_marks(evaluation.pinned, evaluation.positions[evaluation.pinned.point], camera)
    backdrop = request.project.editor.backdrop
    return Picture(shot, layer, paint(evaluation.world, camera, layer, shot.overlays, backdrop), placer, marks)


def _overlay_words(shot: Shot) -> Iterator[str]:
    world = shot.evaluation.world
    if "islands" in shot.overlays:
        yield f"{counted(world.graph.island_count, 'island')}; the largest is light blue"
    if "chokepoints" in shot.overlays:
        widest = amount(world.level.navigation.chokepoint_width, "m")
        yield f"{counted(len(world.gaps), 'chokepoint')} up to {widest} wide"


def _names(evaluation: Evaluation, camera: Camera, placer: LabelPlacer) -> list[Mark]:
    level, edges = evaluation.world.level, evaluation.world.geometry.obstacles.outlines
    firsts = np.searchsorted(edges.owners, np.arange(len(level.obstacles)))
    corners = edges.edges[:, :2]
    boxes = np.hstack([np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)])
    grounds = [*level.platforms, *level.areas]
    boxes = np.vstack([boxes, *(shape.outline().bounds for shape in grounds)])
    return list(overlay.shape_names([*level.obstacles, *grounds], boxes, camera, placer))
