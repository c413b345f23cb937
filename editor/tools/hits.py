"""What is under the pointer on the canvas."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from ...model.arrays import lengths, rows, segment_distances
from ...model.debugger.pinning import point_near
from ...model.declare.errors import JsonPath
from ...model.declare.tree import value_at
from ...model.level import shapes
from ...model.level.level import SHAPE_LISTS, Area, Platform
from ...model.level.navgraphs import Link
from ...model.picture.cuts import Showing
from ...model.picture.entities import ENTITY_RADIUS
from ...model.picture.layers import mark_size
from ...model.world.entities import Entity
from ...model.world.units import XY
from ..state.session import Session
from .linking import waypoint_at
from .noting import note_at

REACH_PIXELS = 7


def point_under(session: Session, pixel: XY) -> int | None:
    evaluation, camera = session.results.evaluation, session.viewport.camera
    if evaluation is None or evaluation.trace is None or session.heatmap.map is not None:
        return None
    reach = max(mark_size(evaluation.trace, evaluation.world.level) * 0.75, REACH_PIXELS / camera.scale)
    positions = np.where(camera.keeps(evaluation.positions)[:, None], evaluation.positions, np.inf)
    point = point_near(evaluation.trace, positions, tuple(camera.to_level(pixel)), reach)
    if point is None or evaluation.trace.ranked.placed()[point]:
        return point
    # It is drawn as a dot.
    return point if math.dist(camera.to_pixels(evaluation.positions[point]), pixel) <= 3 else None


def entity_under(session: Session, pixel: XY) -> Entity | None:
    entities = session.results.entities[::-1]
    away = lengths(session.viewport.camera.to_pixels(rows([entity.xy for entity in entities], 2)) - pixel)
    found = session.viewport.nearest_seen(entities, away, ENTITY_RADIUS + 4)
    return None if found is None else entities[found]


def entity_at(session: Session, pixel: XY) -> JsonPath:
    """A recording's entities are not the project's, so they have no path."""
    entity = None if session.shown.recording else entity_under(session, pixel)
    return () if entity is None else ("entities", session.project.entity_index(entity.id))


def pin_point(session: Session, point: int | None) -> None:
    evaluation = session.results.evaluation
    session.heatmap.pin_at(None if point is None or evaluation is None else tuple(evaluation.positions[point].tolist()))
    if (pin := session.heatmap.pin) is not None and session.viewport.showing(pin) == Showing.ABOVE:
        session.viewport.show_storey_of(pin)


def things_at(session: Session, pixel: XY) -> Iterator[JsonPath]:
    """They come from the top down: an entity, a note, a link, a waypoint, obstacles, areas and platforms."""
    if entity := entity_at(session, pixel):
        yield entity
    if note := note_at(session, pixel):
        yield note
    if session.view.level_locked:
        return
    spot, reach = session.viewport.camera.to_level(pixel), 4 / session.viewport.camera.scale
    links = session.project.level.links
    ends = rows([(*one.from_[:2], *one.to[:2]) for one in links], 4)
    away = segment_distances(spot, ends[:, :2], ends[:, 2:])
    if (link := session.viewport.nearest_seen(links, away, REACH_PIXELS / session.viewport.camera.scale)) is not None:
        yield "level", "links", link
    if waypoint := waypoint_at(session, pixel):
        yield waypoint
    under = [
        (session.viewport.showing(shape), ("level", kind, index))
        for kind in reversed(SHAPE_LISTS)
        for index, shape in reversed(list(enumerate(getattr(session.project.level, kind))))
        if shapes.box_is_near(shape, spot, reach) and shapely.dwithin(shape.outline(), shapely.Point(spot), reach)
    ]
    yield from (path for showing, path in sorted(under, key=lambda one: one[0]) if showing != Showing.ABOVE)


def thing_at(session: Session, pixel: XY) -> JsonPath:
    """The topmost thing wins, but a point comes before a link, or the inside of an unselected area or platform."""
    spot = shapely.Point(session.viewport.camera.to_level(pixel))
    for path in things_at(session, pixel):
        thing = value_at(session.project, path)
        is_ground = isinstance(thing, Area | Platform) and not shapely.dwithin(
            thing.outline().boundary, spot, 4 / session.viewport.camera.scale
        )
        if (
            path in session.selection.paths
            or not (is_ground or isinstance(thing, Link))
            or point_under(session, pixel) is None
        ):
            return path
    return ()
