"""One picture of an evaluation, as the canvas and PNG files both show it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bytes
from ..debugger.evaluation import Evaluation
from ..debugger.stages import RESULT, Stage
from ..query.guides import Stroke
from ..query.trace import Trace
from . import colours, overlay
from .camera import Camera
from .layers import Layer, layer_of
from .marks import Mark, line


@dataclass(frozen=True, eq=False)
class Shot:
    """What to show, and from where."""

    evaluation: Evaluation
    camera: Camera
    stage: Stage = RESULT
    frozen: Trace | None = None
    navgraph: bool = True
    names: bool = True


@dataclass(frozen=True, eq=False)
class Picture:
    shot: Shot
    layer: Layer | None
    image: Bytes
    marks: list[Mark]  # what is fixed to the level; entities and the legend go on top


def compose(shot: Shot) -> Picture:
    from .painter import paint  # numba takes a while to import

    evaluation, camera = shot.evaluation, shot.camera
    layer = None if evaluation.trace is None else layer_of(evaluation.trace, shot.stage, shot.frozen)
    marks: list[Mark] = []
    if shot.names:
        marks += _names(evaluation, camera)
    strokes = [guide.xy for guide in evaluation.guides if isinstance(guide, Stroke)]
    marks += [line(camera.to_pixels(xy), colours.ACCENT) for xy in strokes[:200]]
    if layer is not None and layer.picks is not None:
        marks += overlay.pick_marks(layer.picks, evaluation.path, camera)
    if shot.stage.kind == "change" and shot.frozen is not None:
        marks += overlay.frozen_marks(shot.frozen.points.xy[shot.frozen.picked], camera)
    if evaluation.pinned is not None:
        marks += overlay.pinned_marks(evaluation.pinned, evaluation.positions[evaluation.pinned.point], camera)
    return Picture(shot, layer, paint(evaluation.world, camera, layer, shot.navgraph), marks)


def _names(evaluation: Evaluation, camera: Camera) -> list[Mark]:
    level, edges = evaluation.world.level, evaluation.world.geometry.obstacles.outlines
    firsts = np.searchsorted(edges.owners, np.arange(len(level.obstacles)))
    corners = edges.edges[:, :2]
    boxes = np.hstack([np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)])
    grounds = [*level.platforms, *level.areas]
    boxes = np.vstack([boxes, *(shape.outline().bounds for shape in grounds)])
    return list(overlay.shape_names([*level.obstacles, *grounds], boxes, camera))
