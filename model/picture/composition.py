"""One picture of an evaluation, as the canvas and PNG files both show it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bytes, Floats, lengths
from ..debugger.evaluation import Evaluation
from ..debugger.stages import RESULT, Stage
from ..declare.words import amount, counted
from ..query.guides import Stroke
from ..query.trace import Trace
from ..world.units import XY
from . import colours, overlay
from .backdrop import underlays_of
from .camera import Camera
from .cuts import Showing
from .entities import entity_marks
from .footings import footing_legend, why_not_walkable
from .label_placer import LabelPlacer
from .layers import Layer, layer_of
from .links import link_marks
from .marks import Mark, line
from .orbit import slack_for
from .scenario import action_labels

OVERLAYS = {
    "navgraph": "Navgraph",
    "names": "Names and heights",
    "islands": "Islands",
    "chokepoints": "Chokepoints",
    "trails": "Trails",
    "footing": "Why not walkable",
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
    depth: Floats  # Among floors and in 3D, this has the nearness of what each of the image's pixels shows.

    def surface_at(self, pixel: XY) -> Floats | None:
        """The position that a pixel shows, if the picture has a depth there."""
        camera = self.shot.camera.dense()
        x, y = np.multiply(pixel, self.shot.camera.density).astype(np.int64).tolist()
        if not (0 <= y < self.depth.shape[0] and 0 <= x < self.depth.shape[1]) or np.isinf(self.depth[y, x]):
            return None
        return camera.inverse @ np.array([x + 0.5, y + 0.5, self.depth[y, x], 1])

    def nearest_in_3d(self, positions: Floats, pixel: XY, reach: float) -> int | None:
        """Which of the layer's positions is drawn at a pixel, or within `reach` pixels, and is not hidden there."""
        camera, surface, size = self.shot.camera, self.surface_at(pixel), self.layer.spacing if self.layer else 0.0
        positions = camera.lifted(positions)
        view = camera.to_view(positions)
        away = pixel - view[:, :2]
        on_floor = away @ np.linalg.inv(camera.matrix[:2, :2]).T
        near = camera.keeps(positions) & ((np.abs(on_floor).max(axis=1) <= size / 2) | (lengths(away) <= reach))
        if surface is not None:
            own = view[:, 2] + on_floor @ camera.matrix[2, :2] + slack_for(size, camera)
            near &= own >= camera.to_view(surface)[2]
        return int(np.where(near, lengths(on_floor), np.inf).argmin()) if near.any() else None

    @property
    def explains_footing(self) -> bool:
        return "footing" in self.shot.overlays and self.shot.evaluation.world.axes == 3

    def footing_at(self, pixel: XY) -> list[str]:
        """Why the place at a pixel is not walkable, if the picture shows that."""
        if not self.explains_footing or (surface := self.surface_at(pixel)) is None:
            return []
        return why_not_walkable(self.shot.evaluation.world, surface, beneath=not self.shot.camera.in_3d)

    @cached_property
    def legend(self) -> list[Mark]:
        """The marks of the legend and the scale bar, in the bottom corners."""
        camera = self.shot.camera
        return [
            *(overlay.legend_marks(self.layer, (8, camera.height - 8)) if self.layer else ()),
            *overlay.scale_marks(camera),
            *(footing_legend((8, 40)) if self.explains_footing else ()),
        ]


def compose(shot: Shot) -> Picture:
    from .painter import painted  # The painter imports numba, which is slow.

    evaluation, world = shot.evaluation, shot.evaluation.world
    shot = replace(shot, camera=(camera := shot.camera.on(world, evaluation.agent_position)))
    layer = shot.layer or (
        evaluation.trace and layer_of(evaluation.trace, shot.stage, shot.frozen, evaluation.world.level)
    )
    trace, request = evaluation.trace, evaluation.request
    moment = request.moment
    # At a simulation's start, the canvas shows the entities as placed.
    now = moment.situation if moment and (moment.tick or moment.recorded) else None
    placer = entity_marks(request.project, camera, now, moment and action_labels(moment)).placer
    picks = (
        evaluation.positions[trace.picked] if shot.layer is not None and trace is not None else layer and layer.picks
    )
    pinned = evaluation.pinned if shot.layer is None else None
    pin = None if pinned is None else evaluation.positions[pinned.point]
    for spots in (picks, None if pin is None else pin[None]):
        placer.keep_clear(() if spots is None else camera.to_pixels(spots[:12]).tolist(), 12)
    marks = list(link_marks(world, camera, placer, "names" in shot.overlays))
    if "chokepoints" in shot.overlays:
        marks += overlay.chokepoint_marks(
            getattr(world.graph, "narrows", world.gaps), world.graph.radius, camera, placer
        )
    marks += overlay.overlay_notes(_overlay_words(shot), camera)
    strokes = [guide.xy for guide in evaluation.guides if isinstance(guide, Stroke)]
    marks += [line(camera.to_pixels(xy), colours.ACCENT) for xy in strokes[:200]]
    if picks is not None:
        marks += overlay.pick_marks(picks, evaluation.path, camera, placer)
    if shot.stage.kind == "change" and shot.frozen is not None:
        marks += overlay.frozen_marks(shot.frozen.points.positions[shot.frozen.picked], camera, placer)
    if pinned is not None and pin is not None:
        marks += overlay.pinned_marks(pinned, pin, camera, placer)
    if "names" in shot.overlays and not camera.in_3d:
        # Names give way to all else. In a simulation they vanish instead, so as not to hop about.
        marks[:0] = _names(evaluation, camera, placer, may_move=not moment)
    raster = painted(world, camera, layer, shot.overlays, list(underlays_of(request.project)))
    return Picture(shot, layer, raster.image, placer, marks, raster.depth)


def _overlay_words(shot: Shot) -> Iterator[str]:
    world = shot.evaluation.world
    if "islands" in shot.overlays:
        yield f"{counted(world.graph.island_count, 'island')}; the largest is light blue"
    if "chokepoints" in shot.overlays:
        widest = amount(world.level.navigation.chokepoint_width, "m")
        yield f"{counted(len(world.gaps), 'chokepoint')} up to {widest} wide"


def _names(evaluation: Evaluation, camera: Camera, placer: LabelPlacer, may_move: bool) -> list[Mark]:
    level, edges = evaluation.world.level, evaluation.world.geometry.obstacles.outlines
    firsts = np.searchsorted(edges.owners, np.arange(len(level.obstacles)))
    corners = edges.edges[:, :2]
    boxes = np.hstack([np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)])
    grounds = [*level.platforms, *level.areas]
    boxes = np.vstack([boxes, *(shape.outline().bounds for shape in grounds)])
    shapes = [*level.obstacles, *grounds]
    if camera.cut is not None:
        shown = [place for place, one in enumerate(shapes) if camera.cut.showing_of(one) == Showing.SHOWN]
        shapes, boxes = [shapes[place] for place in shown], boxes[shown]
    return list(overlay.shape_names(shapes, boxes, camera, placer, may_move))
